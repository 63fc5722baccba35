#include <algorithm>
#include <fstream>
#include <list>
#include <map>
#include <utility>

#include "gpu/cache/disk_cache.hpp"
#include "interop/child.hpp"
#include "interop/coins.hpp"
#include "render_kernels.kernels.hpp"
#include "support/fault_driver.hpp"

namespace throng::test {
namespace {

namespace fs = std::filesystem;

struct Startup {
  std::uint64_t compilations = 0;
  int warm_pipelines = 0;

  friend bool operator==(const Startup&, const Startup&) = default;
};

class Shipping : public ::testing::Test {
 protected:
  /// A run of a program with one compute pass. With the upload and the readback, it makes three pipelines.
  static Startup start(const ContextOptions& options) {
    FaultDriver driver;
    ContextOptions all = driver.options(options);
    all.min_gather_rows = 1;
    Context gpu(all);
    Purse purse(gpu);
    purse.db.compute(purse.coins, "row.value += 5u;").run();
    Coin last;
    Reader reader(gpu);
    gpu.begin_frame();
    reader.request(purse.coins, purse.rows.back(), &last);
    gpu.end_frame();
    gpu.wait();
    gpu.begin_frame();
    EXPECT_EQ(last.value, 205);
    return {shader_compiler(gpu).compilations(), driver.warm_pipeline_caches};
  }

  std::map<fs::path, std::uintmax_t> entries() const {
    std::map<fs::path, std::uintmax_t> sizes;
    for (const auto& entry : fs::directory_iterator(folder.path())) sizes[entry.path()] = entry.file_size();
    return sizes;
  }

  static constexpr Startup cold{1, 0};
  static constexpr Startup warm{0, 3};
  ScratchFolder folder;
  ContextOptions writing{.cache = {.folder = folder.path()}};
  ContextOptions reading{.cache = {.folder = folder.path(), .read_only = true}};
};

}  // namespace

TEST_F(Shipping, AWarmCacheCompilesNoGlslAndServesEveryPipeline) {
  EXPECT_EQ(start(reading), cold);
  EXPECT_THAT(entries(), ::testing::IsEmpty());
  EXPECT_EQ(start(writing), cold);
  EXPECT_EQ(start(writing), warm);
  EXPECT_EQ(start(reading), warm);
  EXPECT_EQ(start({.cache = {.folder = ""}}), cold);
}

TEST_F(Shipping, KernelsUseTheSameCache) {
  for (const int compilations : {1, 0}) {
    Context gpu(for_tests(writing));
    World world(gpu);
    const Entity entity = world.spawn(Serial{1});
    world.run(kernels::raise_serial, on_gpu, 2);
    EXPECT_EQ(world.get<Serial>(entity).value, 3);
    EXPECT_EQ(shader_compiler(gpu).compilations(), compilations);
  }
}

TEST_F(Shipping, DamageNeverReachesTheDriverAndIsMended) {
  start(writing);
  for (const auto& [path, size] : entries()) {
    std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
    const int byte = file.seekg(20).get();
    file.seekp(20).put(static_cast<char>(~byte));
  }
  EXPECT_EQ(start(reading), cold);
  EXPECT_EQ(start(writing), cold);
  EXPECT_EQ(start(writing), warm);
  for (const auto& [path, size] : entries()) fs::resize_file(path, size / 2);
  EXPECT_EQ(start(writing), cold);
  for (const auto& [path, size] : entries()) {
    fs::remove(path);
    fs::create_directory(path);
  }
  EXPECT_EQ(start(reading), cold);
}

TEST_F(Shipping, AFolderThatCannotBeWrittenIsToldToTheLogAndNothingIsPrinted) {
  std::ofstream(folder.path() / "file") << "in the way";
  std::vector<std::string> log;
  (void)for_tests();  // Drivers may greet the first context.
  ::testing::internal::CaptureStdout();
  ::testing::internal::CaptureStderr();
  const Startup startup = start({.cache = {.folder = folder.path() / "file" / "cache"},
                                 .log = [&](std::string_view message) { log.emplace_back(message); }});
  const std::string printed = ::testing::internal::GetCapturedStdout() + ::testing::internal::GetCapturedStderr();
  EXPECT_EQ(startup, cold);
  EXPECT_EQ(printed, "");
  EXPECT_THAT(log, ::testing::AllOf(::testing::SizeIs(2), ::testing::Each(::testing::HasSubstr("file/cache"))))
      << "once for pipelines and once for shaders";
}

TEST_F(Shipping, TheFolderStaysWithinItsBoundAndKeepsWhatWasUsedLast) {
  const CacheOptions bounded{.folder = folder.path(), .max_bytes = 640 << 10};
  detail::DiskCache shaders(bounded, ".spv");
  detail::DiskCache pipelines(bounded, ".pipeline");
  const std::vector<std::byte> value(8192 - 8);
  shaders.store("favourite", value);
  for (int i = 0; i < 100; ++i) {
    shaders.store(std::to_string(i), value);
    pipelines.store(std::to_string(i), value);
    ASSERT_TRUE(shaders.load("favourite"));
    ASSERT_LE(entries().size(), 80);
  }
  for (int i = 70; i < 100; ++i) EXPECT_TRUE(shaders.load(std::to_string(i)) && pipelines.load(std::to_string(i)));
  EXPECT_FALSE(shaders.load("50"));
}

TEST_F(Shipping, EvictionTakesAbandonedDraftsAndNoFileOfAnybodyElses) {
  const std::string hash(32, 'a');
  const auto put = [&](const std::string& name, int hours_old) {
    std::ofstream(folder.path() / name) << "text";
    fs::last_write_time(folder.path() / name, fs::file_time_type::clock::now() - std::chrono::hours(hours_old));
    return folder.path() / name;
  };
  const std::array kept{put("mine.spv", 9), put(hash + ".png", 9), put(hash + ".spv.2.tmp", 0)};
  put(hash + ".spv.1.tmp", 9);
  put(hash + ".pipeline", 9);
  const std::vector<std::byte> value(8);
  detail::DiskCache({.folder = folder.path(), .read_only = true, .max_bytes = 0}, ".spv").store("key", value);
  EXPECT_EQ(entries().size(), 5);
  detail::DiskCache({.folder = folder.path(), .max_bytes = 0}, ".spv").store("key", value);
  EXPECT_EQ(entries().size(), 3);
  for (const fs::path& file : kept) EXPECT_TRUE(fs::exists(file)) << file;
}

TEST_F(Shipping, AReaderAlwaysFindsAWholeEntryWhileOtherProcessesReplaceItAndAreKilled) {
  const auto value_of = [](int writer) { return std::vector<std::byte>(50'000 * writer, std::byte(writer)); };
  detail::DiskCache cache(writing.cache, ".bin");
  const auto writer_of_entry = [&] {
    const auto found = cache.load("key");
    const int writer = found ? static_cast<int>(found->front()) : 0;
    return found == value_of(writer) ? writer : 0;
  };
  cache.store("key", value_of(1));
  for (int round = 0; round < 5; ++round) {
    std::list<Child> writers;
    for (const int writer : {1, 2, 3}) {
      writers.emplace_back([&] {
        bool failed = false;
        detail::DiskCache own(writing.cache, ".bin", [&](std::string_view /*message*/) { failed = true; });
        while (!failed) own.store("key", value_of(writer));
        return false;
      });
    }
    for (int seen = 0, changes = 0; changes < 8;) {
      const int writer = writer_of_entry();
      ASSERT_NE(writer, 0);
      ASSERT_TRUE(std::ranges::all_of(writers, &Child::is_running)) << "a write failed";
      changes += std::exchange(seen, writer) != writer ? 1 : 0;
    }
    writers.clear();
    ASSERT_NE(writer_of_entry(), 0);
  }
}

TEST_F(Shipping, ProcessesThatStartColdTogetherLeaveOneWarmCache) {
  const CacheOptions shared{.folder = folder.path() / "not" / "yet" / "made"};
  const auto compile_all = [](ShaderCompiler& compiler) {
    std::vector<std::vector<std::uint32_t>> programs;
    for (const std::string size : {"1", "2", "3"}) {
      programs.push_back(
          compiler.compile({.text = "#version 460\nlayout(local_size_x = " + size + ") in;void main(){}"}));
    }
    return programs;
  };
  ShaderCompiler uncached({.folder = ""});
  const auto expected = compile_all(uncached);
  std::list<Child> children;
  for (int i = 0; i < 4; ++i) {
    children.emplace_back([&] {
      ShaderCompiler own(shared);
      return compile_all(own) == expected;
    });
  }
  for (Child& child : children) EXPECT_TRUE(child.succeeds());

  ShaderCompiler later(shared);
  EXPECT_EQ(compile_all(later), expected);
  EXPECT_EQ(later.compilations(), 0);
  EXPECT_EQ(std::distance(fs::directory_iterator(*shared.folder), fs::directory_iterator()), 3) << "no draft is left";
}

}  // namespace throng::test
