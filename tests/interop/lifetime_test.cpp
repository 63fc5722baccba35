#include <cstdio>
#include <memory>
#include <optional>

#include "throng/gpu/timer.hpp"
#include "throng/gpu/trace.hpp"

#include "interop/application.hpp"
#include "interop/coins.hpp"
#include "render_kernels.kernels.hpp"

namespace throng::test {
namespace {

class ContextGoesFirst : public ::testing::Test {
 protected:
  FaultDriver driver;
  std::unique_ptr<Context> gpu = std::make_unique<Context>(driver.options());
};

class ExitWithWorkInFlight : public ::testing::TestWithParam<std::string> {};

}  // namespace

TEST_F(ContextGoesFirst, AWorldKeepsItsUnsubmittedWorkAndGoesOn) {
  World world(*gpu);
  const Entity entity = world.spawn(Serial{1});
  world.run(kernels::raise_serial, on_gpu, 2);
  gpu.reset();
  EXPECT_EQ(world.get<Serial>(entity).value, 3);
  world.spawn(Serial{}, Coin{});
  world.run(kernels::raise_serial, on_gpu, 4);
  EXPECT_EQ(world.get<Serial>(entity).value, 7);
}

TEST_F(ContextGoesFirst, AnArrayOnTheDeviceCanBeDestroyedAfterItsWorldToo) {
  std::optional<World> world(std::in_place, *gpu);
  std::optional<SharedArray<int>> steps(std::in_place, *world, "steps", 2, 5);
  const Entity entity = world->spawn(Serial{1});
  world->run(kernels::step_serial, on_gpu, *steps);
  gpu.reset();
  EXPECT_EQ(world->get<Serial>(entity).value, 6);
  world.reset();
  EXPECT_FALSE(driver.device_destroyed);
  steps.reset();
  EXPECT_TRUE(driver.device_destroyed);
}

TEST_F(ContextGoesFirst, ADatabaseMakesTablesAndPasses) {
  Database db(*gpu);
  gpu.reset();
  auto& coins = db.table<Coin>("coins");
  const Row row = coins.add({4});
  db.compute(coins, "row.value *= 3u;").run();
  EXPECT_EQ(coins.read_now(row).value, 12);
}

TEST_F(ContextGoesFirst, EachKindOfObjectKeepsTheDeviceUntilItGoes) {
  const ScratchFolder folder;
  const auto spirv = ShaderCompiler({.folder = ""}).compile({.text = "#version 460\nvoid main() {}"});
  const std::function<std::shared_ptr<void>()> makers[] = {
      [&] { return std::make_shared<Buffer>(*gpu, BufferOptions{.size = 4}); },
      [&] { return std::make_shared<Pipeline>(*gpu, PipelineOptions{.spirv = spirv}); },
      [&] { return std::make_shared<Timer>(*gpu); },
      [&] { return std::make_shared<Reader>(*gpu); },
      [&] { return std::make_shared<Trace>(*gpu, folder.path() / "trace.json"); },
      [&] { return std::make_shared<Purse>(*gpu); },
      [&] { return std::make_shared<World>(*gpu); }};
  for (const auto& make : makers) {
    if (!gpu) gpu = std::make_unique<Context>(driver.options());
    driver.device_destroyed = false;
    std::shared_ptr<void> object = make();
    gpu.reset();
    EXPECT_FALSE(driver.device_destroyed) << &make - makers;
    object.reset();
    EXPECT_TRUE(driver.device_destroyed) << &make - makers;
  }
}

TEST(ContextsLog, IsNotCalledOnceTheContextHasGone) {
  const ScratchFolder folder;
  std::fclose(std::fopen((folder.path() / "file").c_str(), "w"));
  std::vector<std::string> log;
  std::optional<Context> gpu(std::in_place,
                             for_tests({.cache = {.folder = folder.path() / "file" / "cache"},
                                        .log = [&](std::string_view message) { log.emplace_back(message); }}));
  Purse purse(*gpu);
  ASSERT_EQ(log.size(), 1) << "a pipeline that could not be stored";
  gpu.reset();
  purse.db.compute(purse.coins, "row.value += 1u;").run();
  EXPECT_EQ(log.size(), 1) << "and not the shader that could not";
}

// The application's validation layer reports any object that is left when its device is destroyed.
TEST(AdoptedDevice, IsGivenBackWithTheContextAndWhatNeedsItThenThrows) {
  std::optional<Application> app(std::in_place);
  std::optional<Context> gpu(std::in_place, app->options());
  gpu->set_pass_timing(true);
  Purse purse(*gpu);
  World world(*gpu);
  Timer timer(*gpu);
  const Entity entity = world.spawn(Serial{1}, Coin{9});
  auto pass = purse.db.compute(purse.coins, "for (uint i = row.value; i < 9u; ++i) row.value += i;");
  timer.start();
  pass.run();
  timer.stop();
  gpu->wait();
  world.run(kernels::raise_serial, on_gpu, 2);
  gpu.reset();
  app.reset();

  const auto is_refused = [](FunctionRef<void()> call) {
    return fails(call, ErrorCode::invalid_state, {"adopted", "destroy that context last"});
  };
  EXPECT_TRUE(is_refused([&] { (void)world.get<Serial>(entity); }));
  EXPECT_TRUE(is_refused([&] { world.run(kernels::raise_serial, on_gpu, 2); }));
  EXPECT_TRUE(is_refused([&] { pass.run(); }));
  EXPECT_TRUE(is_refused([&] { (void)purse.read_answer(); }));
  EXPECT_TRUE(is_refused([&] { upload(purse.answer, bytes_of(1)); }));
  EXPECT_TRUE(is_refused([&] { (void)purse.db.table<Coin>("more"); }));
  EXPECT_TRUE(is_refused([&] { timer.start(); }));
  EXPECT_FALSE(timer.elapsed());
  EXPECT_EQ(world.get<Coin>(entity).value, 9);
}

TEST_P(ExitWithWorkInFlight, NeitherHangsNorCrashes) {
  const bool validated = GetParam() == "validated";
  if (validated && !for_tests().validation) GTEST_SKIP() << "THRONG_TEST_VALIDATION=0";
  const std::string command = "MESA_SHADER_CACHE_DISABLE=true THRONG_TEST_EXIT=" + GetParam() +
                              " timeout 120 '" THRONG_TEST_EXITING_PROGRAM "'";
  std::FILE* output = popen(command.c_str(), "r");
  ASSERT_NE(output, nullptr);
  std::string printed(4096, '\0');
  printed.resize(std::fread(printed.data(), 1, printed.size(), output));
  EXPECT_EQ(pclose(output), 0);
  EXPECT_EQ(printed, validated ? "" : "serial 3\n");
}

INSTANTIATE_TEST_SUITE_P(Context, ExitWithWorkInFlight,
                         ::testing::Values("static", "global", "optional", "validated", "thread", "local"),
                         [](const auto& way) { return way.param; });

}  // namespace throng::test
