#include "throng/shader/compiler.hpp"

#include <fstream>

#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace throng::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view empty_shader = "#version 460\nvoid main() {}";

/// How many compilations a new compiler needs for `source`.
std::uint64_t compilations_for(const fs::path& folder, const ShaderSource& source) {
  ShaderCompiler compiler({.folder = folder});
  EXPECT_EQ(compiler.compile(source).at(0), 0x07230203) << "SPIR-V's magic number";
  return compiler.compilations();
}

}  // namespace

TEST(ShaderCache, ServesTheSameTextAndStageOnly) {
  const ScratchFolder scratch;
  const fs::path folder = scratch.path() / "not yet" / "there";
  const auto words = ShaderCompiler({.folder = folder}).compile({.text = empty_shader});
  EXPECT_EQ(ShaderCompiler({.folder = folder}).compile({.text = empty_shader}), words);
  EXPECT_EQ(compilations_for(folder, {.name = "another name", .text = empty_shader}), 0);
  EXPECT_EQ(compilations_for(folder, {.text = empty_shader, .stage = ShaderStage::vertex}), 1);
  EXPECT_EQ(compilations_for(folder, {.text = "#version 450\nvoid main() {}"}), 1);
}

TEST(ShaderCache, MendsADamagedEntry) {
  const ScratchFolder scratch;
  compilations_for(scratch.path(), {.text = empty_shader});
  const fs::path entry = fs::directory_iterator(scratch.path())->path();
  std::fstream(entry, std::ios::in | std::ios::out | std::ios::binary).seekp(30).put('\x7F');
  EXPECT_EQ(compilations_for(scratch.path(), {.text = empty_shader}), 1);
  for (const int size : {0, 9, 40}) {
    fs::resize_file(entry, size);
    EXPECT_EQ(compilations_for(scratch.path(), {.text = empty_shader}), 1);
  }
  EXPECT_EQ(compilations_for(scratch.path(), {.text = empty_shader}), 0);
}

TEST(ShaderCache, CanBeOffOrUnwritable) {
  const ScratchFolder scratch;
  std::ofstream(scratch.path() / "file") << "in the way";
  for (const fs::path& folder : {fs::path(), scratch.path() / "file" / "cache"}) {
    EXPECT_EQ(compilations_for(folder, {.text = empty_shader}) + compilations_for(folder, {.text = empty_shader}), 2);
  }
}

TEST(ShaderCompiler, TakesTextAsWindowsSavesIt) {
  ShaderCompiler compiler({.folder = ""});
  const auto saved = compiler.compile({.text = "\xEF\xBB\xBF#version 460\r\nvoid main() {}\r\n"});
  EXPECT_EQ(saved, compiler.compile({.text = empty_shader}));
}

TEST(ShaderCompiler, NamesAndQuotesTheLineOfAnError) {
  ShaderCompiler compiler({.folder = ""});
  EXPECT_TRUE(
      fails([&] { (void)compiler.compile({.name = "blur", .text = "#version 460\nvoid main() {\n  oops = 1;\n}"}); },
            ErrorCode::compile_failed, {"blur:3: error: 'oops'", "\n    oops = 1;"}));
}

}  // namespace throng::test
