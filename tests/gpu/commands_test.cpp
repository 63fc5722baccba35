#include <gmock/gmock.h>

#include "throng/gpu/pipeline.hpp"
#include "throng/gpu/timer.hpp"
#include "throng/gpu/vulkan.hpp"
#include "throng/mirror/transfer.hpp"

#include "gpu/commands/barrier_planner.hpp"
#include "support/errors.hpp"
#include "support/fault_driver.hpp"
#include "support/gpu.hpp"

namespace throng::test {
namespace {

using ::testing::Each;

constexpr std::uint32_t add_spirv[] =
#include "add.comp.inc"
    ;

class Commands : public ::testing::Test {
 protected:
  Buffer words(std::uint32_t count, MemoryKind memory = MemoryKind::device) {
    return {gpu, {.size = count * 4ull, .memory = memory}};
  }

  static void run(const Pipeline& pipeline, const Buffer& from, Buffer& to, std::uint32_t amount) {
    const auto count = static_cast<std::uint32_t>(to.size() / 4);
    const std::uint64_t push[] = {from.address(), to.address(), std::uint64_t{amount} << 32 | count};
    const Use uses[] = {from.use(Access::read), to.use(Access::write)};
    pipeline.dispatch({.groups = count, .push = bytes_of(push), .uses = uses});
  }

  static std::vector<std::uint32_t> read(const Buffer& buffer) {
    std::vector<std::uint32_t> values(buffer.size() / 4);
    read_now(buffer, std::as_writable_bytes(std::span(values)));
    return values;
  }

  FaultDriver driver;
  Context gpu{driver.options()};
  Pipeline add{gpu, {.name = "add", .spirv = add_spirv}};
};

}  // namespace

TEST(BarrierPlanner, AsksForABarrierExactlyWhenAccessesConflict) {
  for (const Access first : {Access::read, Access::write}) {
    for (const Access second : {Access::read, Access::write}) {
      detail::BarrierPlanner planner;
      detail::Resource touched;
      detail::Resource untouched;
      planner.note(std::array{Use{&touched, first}});
      EXPECT_EQ(planner.conflicts(std::array{Use{&untouched, second}, Use{&touched, second}}),
                first == Access::write || second == Access::write);
      EXPECT_FALSE(planner.conflicts(std::array{Use{&untouched, second}}));
      EXPECT_EQ(planner.has_writes(), first == Access::write);
      planner.note_barrier();
      EXPECT_FALSE(planner.conflicts(std::array{Use{&touched, second}}));
      EXPECT_FALSE(planner.has_writes());
    }
  }
}

TEST_F(Commands, BarriersCoverSizesOnTheDeviceOnlyAroundDispatchesThatReadThem) {
  Buffer size = words(3);
  Buffer sums = words(1);
  const auto add_one = [&](DeviceAddress groups_at) {
    const std::uint64_t push[] = {sums.address(), sums.address(), std::uint64_t{1} << 32 | 1};
    const Use uses[] = {size.use(Access::read), sums.use(Access::write)};
    add.dispatch({.groups = 1, .push = bytes_of(push), .uses = uses, .groups_at = groups_at});
  };
  size.fill(1);
  sums.fill(0);
  driver.commands.clear();
  add_one(size.address());
  add_one(size.address());
  EXPECT_EQ(driver.commands, "BsIBsI");
  for (int i = 0; i < 100; ++i) add_one(0);
  driver.commands.clear();
  add_one(0);
  add_one(0);
  add_one(size.address());
  EXPECT_EQ(driver.commands, "BDBDBsI");
  EXPECT_THAT(read(sums), Each(105u));
}

TEST_F(Commands, BarriersStandBetweenDependentCommandsOnly) {
  Buffer a = words(8);
  Buffer b = words(8);
  Buffer c = words(8);
  a.fill(1);
  run(add, a, b, 10);
  run(add, a, c, 100);
  run(add, c, a, 1000);
  gpu.wait();
  b.copy_from(a);
  EXPECT_EQ(driver.commands, "FBDDBDBC") << "the last barrier reaches across submissions";
  EXPECT_THAT(read(b), Each(1101));
}

TEST_F(Commands, WritesToHostMemoryEndWithABarrierToTheHost) {
  Buffer host = words(8, MemoryKind::host);
  host.fill(7);
  EXPECT_THAT(read(host), Each(7));
  EXPECT_EQ(driver.commands, "FH");
}

TEST_F(Commands, TheApplicationsOwnCommandsAreFencedOnBothSides) {
  Buffer a = words(8);
  Buffer b = words(8);
  const VulkanHandles vulkan = vulkan_handles(gpu);
  const auto fill =
      reinterpret_cast<PFN_vkCmdFillBuffer>(vulkan.get_instance_proc_addr(vulkan.instance, "vkCmdFillBuffer"));
  const VulkanLocation place = vulkan_location(gpu, b.address());
  fill(vulkan_commands(gpu, std::array{b.use(Access::write)}), place.buffer, place.offset, b.size(), 5);
  a.fill(0);
  EXPECT_EQ(driver.commands, "AFAF");
  EXPECT_THAT(read(b), Each(5));
  EXPECT_TRUE(fails([&] { (void)vulkan_location(gpu, 16); }, ErrorCode::out_of_range));
}

TEST_F(Commands, TheApplicationsCommandsAreFencedFromWhatItSubmitsAfterTheFrame) {
  gpu.begin_frame();
  (void)vulkan_commands(gpu, {});
  gpu.end_frame();
  EXPECT_EQ(driver.commands, "AA");
  words(8).fill(0);
  EXPECT_EQ(driver.commands, "AAF") << "the barrier is not repeated";
}

TEST_F(Commands, MoreGroupsThanOneAxisHoldsAllRunOnce) {
  Buffer counts = words(140'001);
  counts.fill(1);
  const std::uint32_t factor[] = {3};
  run(Pipeline(gpu, {.spirv = add_spirv, .constants = factor}), counts, counts, 1);
  EXPECT_THAT(read(counts), Each(6));
}

TEST_F(Commands, FreedMemoryIsNotReusedWhileWorkCanSeeIt) {
  driver.hold = true;
  Buffer result = words(64);
  DeviceAddress freed = 0;
  gpu.begin_frame();
  {
    Buffer source = words(64);
    freed = source.address();
    source.fill(9);
    result.copy_from(source);
  }
  gpu.end_frame();
  const Buffer early = words(64);
  EXPECT_NE(early.address(), freed);
  driver.release();
  EXPECT_EQ(words(64).address(), freed);
  EXPECT_THAT(read(result), Each(9));
}

TEST_F(Commands, ATimerReportsFinishedWorkOnly) {
  Buffer few = words(1);
  Buffer many = words(1 << 20);
  Timer timer(gpu);
  const auto measure = [&](Buffer& buffer) {
    timer.start();
    run(add, buffer, buffer, 1);
    timer.stop();
  };
  measure(few);
  EXPECT_EQ(timer.elapsed(), std::nullopt);
  gpu.wait();
  auto shortest = timer.elapsed().value();
  for (int i = 0; i < 20; ++i) {
    measure(few);
    gpu.wait();
    shortest = std::min(shortest, timer.elapsed().value());
  }
  const auto start = std::chrono::steady_clock::now();
  measure(many);
  gpu.wait();
  EXPECT_GT(timer.elapsed(), 4 * shortest);
  EXPECT_LT(timer.elapsed(), std::chrono::steady_clock::now() - start);
  EXPECT_TRUE(fails([&] { timer.stop(); }, ErrorCode::invalid_state));
}

TEST_F(Commands, BadArgumentsAreRefused) {
  const auto invalid = ErrorCode::invalid_argument;
  const std::uint32_t text[8] = {};
  EXPECT_TRUE(fails([&] { Pipeline(gpu, {.name = "junk", .spirv = text}); }, invalid, {"'junk'", "SPIR-V"}));
  EXPECT_TRUE(fails([&] { add.dispatch({.groups = 1, .push = bytes_of(std::array<int, 33>{})}); }, invalid, {"132"}));
  EXPECT_TRUE(fails([&] { Buffer(gpu, {.name = "odd", .size = 6}); }, invalid, {"'odd'"}));
  EXPECT_TRUE(fails([&] { Buffer(gpu, {.size = UINT64_MAX - 3}); }, ErrorCode::limit_exceeded));
  EXPECT_TRUE(fails([&] { words(1).copy_from(words(2)); }, ErrorCode::out_of_range));
  Context other(for_tests());
  const Buffer foreign(other, {.size = 4});
  Buffer ours = words(1);
  EXPECT_TRUE(fails([&] { run(add, foreign, ours, 0); }, invalid, {"'add'", "not of its context"}));
}

}  // namespace throng::test
