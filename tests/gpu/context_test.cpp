#include <gmock/gmock.h>

#include "throng/gpu/buffer.hpp"
#include "throng/gpu/vulkan.hpp"

#include "gpu/device/adapter.hpp"
#include "support/errors.hpp"
#include "support/fault_driver.hpp"
#include "support/gpu.hpp"

namespace throng::test {
namespace {

std::vector<detail::Adapter> some_adapters() {
  return {
      {.info = {.index = 0, .name = "llvmpipe (LLVM 15)", .kind = DeviceKind::software, .memory_bytes = 64}},
      {.info =
           {.index = 1, .name = "Old 980", .kind = DeviceKind::discrete, .missing = "Vulkan 1.2", .memory_bytes = 99}},
      {.info = {.index = 2, .name = "Onboard 1", .kind = DeviceKind::integrated, .memory_bytes = 32}},
      {.info = {.index = 3, .name = "Card 4060", .kind = DeviceKind::discrete, .memory_bytes = 8}},
      {.info = {.index = 4, .name = "Card 4090", .kind = DeviceKind::discrete, .memory_bytes = 24}}};
}

std::uint32_t chosen(std::string_view wanted) { return detail::choose_adapter(some_adapters(), wanted).info.index; }

void run_busy_frame(Context& gpu, Buffer& buffer) {
  gpu.begin_frame();
  buffer.fill(0);
  gpu.end_frame();
}

using Frames = GpuTest;

}  // namespace

TEST(DeviceChoice, TakesTheBestUsableDeviceOrTheOneNamed) {
  EXPECT_EQ(chosen(""), 4);
  EXPECT_EQ(chosen("2"), 2);
  EXPECT_EQ(chosen("0"), 0);
  EXPECT_EQ(chosen("LLVMPIPE"), 0);
  EXPECT_EQ(chosen("4060"), 3);
  EXPECT_TRUE(fails([] { chosen("1"); }, ErrorCode::unsupported, {"Old 980", "Vulkan 1.2"}));
  EXPECT_TRUE(fails([] { chosen("9"); }, ErrorCode::not_found, {"'9'", "4 (Card 4090)"}));
}

TEST(DeviceChoice, NamesAMissingFeature) {
  FaultDriver driver;
  driver.no_scalar_layout = true;
  const auto result = Context::try_create(driver.options());
  ASSERT_FALSE(result);
  EXPECT_THAT(result.error().what(), ::testing::HasSubstr("lacks scalarBlockLayout"));
}

TEST_F(Frames, TheContextsDeviceIsAmongThoseListed) {
  EXPECT_EQ(list_devices().at(gpu.device().index).name, gpu.device().name);
}

TEST_F(Frames, MustBeginAndEndInTurn) {
  EXPECT_TRUE(fails([&] { gpu.end_frame(); }, ErrorCode::invalid_state, {"begin_frame first"}));
  EXPECT_TRUE(gpu.try_begin_frame());
  EXPECT_EQ(gpu.try_begin_frame().error().code(), ErrorCode::invalid_state);
  EXPECT_TRUE(gpu.try_end_frame());
  EXPECT_TRUE(fails([] { Context({.frames_in_flight = 0}); }, ErrorCode::invalid_argument, {"frames_in_flight"}));
  EXPECT_TRUE(fails([] { Context({.staging_bytes = 100}); }, ErrorCode::invalid_argument, {"staging_bytes", "2048"}));
}

TEST_F(Frames, AreOneSubmissionOrNone) {
  Buffer buffer(gpu, {.size = 4});
  gpu.begin_frame();
  for (int i = 0; i < 5; ++i) buffer.fill(i);
  gpu.end_frame();
  EXPECT_EQ(gpu.frame_statistics(), (Statistics{.frames = 1, .submissions = 1, .barriers = 4}));
  gpu.begin_frame();
  gpu.end_frame();
  EXPECT_EQ(gpu.frame_statistics(), Statistics{.frames = 1});
}

TEST_F(Frames, GiveBackBlocksThatStayEmpty) {
  {
    Buffer large(gpu, {.size = 32 << 20});
    run_busy_frame(gpu, large);
    EXPECT_GE(gpu.memory().reserved_bytes, 32 << 20);
  }
  gpu.begin_frame();
  for (int i = 0; i < 600; ++i) next_frame();
  EXPECT_EQ(gpu.memory().used_bytes, 0);
  EXPECT_EQ(gpu.memory().reserved_bytes, 0);
}

TEST(FramesInFlight, AreLimited) {
  FaultDriver driver;
  driver.hold = true;
  Context gpu(driver.options({.frames_in_flight = 3}));
  Buffer buffer(gpu, {.size = 4});
  for (int i = 0; i < 3; ++i) run_busy_frame(gpu, buffer);
  EXPECT_EQ(gpu.statistics().waits, 0);
  run_busy_frame(gpu, buffer);
  EXPECT_EQ(gpu.statistics().waits, 1);
  EXPECT_EQ(driver.released(), 1);
}

TEST(MemoryBudget, IsNamedInTheErrorAndFreedMemoryCountsAgain) {
  Context gpu(for_tests({.memory_budget = 16 << 20}));
  std::optional<Buffer> first(std::in_place, gpu, BufferOptions{.size = 12 << 20});
  EXPECT_TRUE(fails([&] { Buffer(gpu, {.name = "big", .size = 8 << 20}); }, ErrorCode::out_of_memory,
                    {"buffer 'big' needs 8 MiB more, and 4 MiB of the 16 MiB budget is left", "memory_budget"}));
  run_busy_frame(gpu, *first);
  first.reset();
  EXPECT_EQ(Buffer(gpu, {.size = 16 << 20}).size(), 16 << 20);
}

TEST(Validation, ReportsASynchronisationHazardToTheLog) {
  std::string log;
  const ContextOptions options = for_tests({.log = [&](std::string_view message) { log += message; }});
  if (!options.validation) GTEST_SKIP() << "THRONG_TEST_VALIDATION=0";
  Context gpu(options);
  const Buffer buffer(gpu, {.size = 4});
  const VulkanHandles vulkan = vulkan_handles(gpu);
  const auto fill =
      reinterpret_cast<PFN_vkCmdFillBuffer>(vulkan.get_instance_proc_addr(vulkan.instance, "vkCmdFillBuffer"));
  const VulkanLocation place = vulkan_location(gpu, buffer.address());
  VkCommandBuffer commands = vulkan_commands(gpu, {});
  for (const std::uint32_t word : {1, 2}) fill(commands, place.buffer, place.offset, 4, word);
  EXPECT_THAT(log, ::testing::ContainsRegex("WRITE.AFTER.WRITE"));
}

}  // namespace throng::test
