#include "throng/shader/glsl_file.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "interop/coins.hpp"

namespace throng::test {
namespace {

class OfflineBuild : public ::testing::Test {
 protected:
  std::string read(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(folder.path() / name, std::ios::binary).rdbuf();
    return text.str();
  }

  /// Returns what glslc printed, and leaves `shader.spv`.
  std::string run_glslc(const std::string& source) const {
    std::ofstream(folder.path() / "shader.comp") << source;
    const std::string command = "cd '" + folder.path().string() +
                                "' && '" THRONG_TEST_GLSLC
                                "' --target-env=vulkan1.2 -Werror -O shader.comp -o shader.spv 2> errors";
    return std::system(command.c_str()) == 0 ? "" : "failed: " + read("errors");
  }

  const bool has_glslc = std::filesystem::exists(THRONG_TEST_GLSLC);  // Not where the tests were only copied to.
  ScratchFolder folder;
  std::filesystem::path file = folder.path() / "generated" / "coins.glsl";
  std::string accessors = table_glsl("coins", schema_of<Coin>(), {.address = "push.coins"}, {.page_rows = 64});
};

}  // namespace

TEST_F(OfflineBuild, AFileWrittenWithNoDeviceCompilesAndReadsTheTable) {
  if (!has_glslc) GTEST_SKIP() << "needs " THRONG_TEST_GLSLC;
  write_glsl(file, accessors);
  ASSERT_EQ(run_glslc(Purse::adding_shader("#include \"generated/coins.glsl\"")), "");
  const std::string bytes = read("shader.spv");
  std::vector<std::uint32_t> spirv(bytes.size() / 4);
  bytes.copy(reinterpret_cast<char*>(spirv.data()), bytes.size());

  Context gpu(for_tests());
  const Purse purse(gpu);
  const auto addresses = purse.addresses();
  Pipeline(gpu, {.spirv = spirv}).dispatch({.groups = 1, .push = bytes_of(addresses), .uses = purse.uses()});
  EXPECT_EQ(purse.read_answer(), Purse::total);
  EXPECT_EQ(purse.coins.glsl({.address = "push.coins"}), accessors);
}

TEST_F(OfflineBuild, FilesOfDifferentLayoutVersionsDoNotMix) {
  if (!has_glslc) GTEST_SKIP() << "needs " THRONG_TEST_GLSLC;
  write_glsl(file, accessors);
  EXPECT_THAT(run_glslc(Purse::adding_shader("#define THRONG_LAYOUT_VERSION 0\n#include \"generated/coins.glsl\"")),
              ::testing::HasSubstr("different versions of Throng"));
}

TEST_F(OfflineBuild, AFileFromAnOlderTypeDoesNotMixWithOneFromTheNewer) {
  const Schema older = Schema::structure("Coin", {{"weight", schema_of<float>()}});
  const auto with = [&](const Schema& schema) {
    return run_glslc(Purse::adding_shader(accessors + table_glsl("lost", schema, {.address = "push.coins"})));
  };
  EXPECT_EQ(with(schema_of<Coin>()), "");
  EXPECT_THAT(with(older), ::testing::HasSubstr("Coin was generated from two different types"));
}

TEST_F(OfflineBuild, AFileKeepsItsDateUnlessItChanges) {
  write_glsl(file, accessors);
  const auto long_ago = std::filesystem::last_write_time(file) - std::chrono::hours(24);
  std::filesystem::last_write_time(file, long_ago);
  write_glsl(file, accessors);
  EXPECT_EQ(std::filesystem::last_write_time(file), long_ago);
  write_glsl(file, "// other\n");
  EXPECT_THAT(read("generated/coins.glsl"), ::testing::EndsWith("\n// other\n"));
  EXPECT_TRUE(fails([&] { write_glsl(file / "inside", ""); }, ErrorCode::io, {"coins.glsl/inside"}));
  EXPECT_TRUE(fails([&] { write_glsl(file.parent_path(), ""); }, ErrorCode::io, {"generated"}));
}

}  // namespace throng::test
