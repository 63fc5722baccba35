#include "gpu/lanes/lanes.hpp"

#include <gmock/gmock.h>

#include "throng/gpu/pipeline.hpp"
#include "throng/mirror/transfer.hpp"

#include "support/fault_driver.hpp"
#include "support/gpu.hpp"

namespace throng::test {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

constexpr std::uint32_t lane_add_spirv[] =
#include "add.comp.inc"
    ;
constexpr std::uint32_t echo_spirv[] =
#include "echo.comp.inc"
    ;

class Lanes : public ::testing::Test {
 protected:
  Lanes() { lanes.reset(4); }

  Buffer words(std::uint32_t count, std::uint32_t value = 0) {
    Buffer made(gpu, {.size = count * 4ull});
    made.fill(value);
    return made;
  }
  std::vector<Buffer> one_each(std::uint32_t count) {
    std::vector<Buffer> all;
    all.reserve(count);
    for (std::uint32_t lane = 0; lane < count; ++lane) all.push_back(words(3 + lane * 2, lane * 1000));
    return all;
  }

  void add(const Buffer& from, Buffer& to, std::uint32_t amount) {
    const auto count = static_cast<std::uint32_t>(to.size() / 4);
    const std::uint64_t push[] = {from.address(), to.address(), std::uint64_t{amount} << 32 | count};
    const Use uses[] = {from.use(Access::read), to.use(Access::write)};
    adder.dispatch({.groups = count, .push = bytes_of(push), .uses = uses});
  }
  /// Adds the tick, which it says is a word that varies.
  void add_tick(Buffer& to, std::uint32_t tick) {
    add(to, to, tick);
    detail::TickWords amount = detail::TickWords::counting(4, tick, 1);
    amount.offset = 20;
    detail::gpu_of(gpu).commands.vary({&amount, 1});
  }

  /// Returns the commands that were recorded.
  template <class Work>
  std::string round(std::uint32_t count, Work work) {
    driver.commands.clear();
    for (std::uint32_t lane = 0; lane < count; ++lane) {
      lanes.enter(lane);
      work(lane);
    }
    lanes.end_round();
    return driver.commands;
  }

  static std::vector<std::uint32_t> read(const Buffer& buffer) {
    std::vector<std::uint32_t> values(buffer.size() / 4);
    read_now(buffer, std::as_writable_bytes(std::span(values)));
    return values;
  }

  FaultDriver driver;
  Context gpu{driver.options()};
  Pipeline adder{gpu, {.name = "add", .spirv = lane_add_spirv}};
  detail::Lanes& lanes = detail::Lanes::of(detail::gpu_of(gpu));
};

}  // namespace

TEST_F(Lanes, EachStepIsOneDispatchAfterOneBarrier) {
  std::vector<Buffer> a = one_each(3);
  std::vector<Buffer> b = one_each(3);
  const std::string commands = round(3, [&](std::uint32_t lane) {
    a[lane].fill(lane);
    add(a[lane], a[lane], 10);
    b[lane].copy_from(a[lane]);
  });
  EXPECT_EQ(commands, "CBDBDBD");
  // The planner has lost track, so even what conflicts with nothing waits.
  add(b[0], b[0], 5);
  EXPECT_EQ(driver.commands, "CBDBDBDBD");
  EXPECT_THAT(read(b[0]), Each(15));
  EXPECT_THAT(read(b[1]), Each(11));
  EXPECT_THAT(read(b[2]), Each(12));
}

TEST_F(Lanes, OneLaneIsRecordedAsItWouldBeAlone) {
  Buffer a = words(4);
  EXPECT_EQ(round(1, [&](std::uint32_t) { a.fill(1), add(a, a, 2); }), "BFBD");
  EXPECT_THAT(read(a), Each(3));
}

TEST_F(Lanes, AMergedShaderSeesItsOwnConstantsAndTheSizeOfItsOwnDispatch) {
  const Pipeline echo(gpu, {.name = "echo", .spirv = echo_spirv});
  constexpr std::array<std::uint32_t, 3> sizes[] = {{4, 1, 1}, {2, 3, 2}, {0, 1, 1}};
  std::vector<Buffer> out;
  std::vector<Buffer> counts;
  for (const auto& size : sizes) {
    out.push_back(words(16 * 8, 7));
    upload(counts.emplace_back(words(3)), bytes_of(size));
  }
  const std::string commands = round(3, [&](std::uint32_t lane) {
    const struct {
      DeviceAddress to;
      float matrix[4];
      struct {
        std::int32_t whole;
        float real;
      } pairs[3];
      std::uint32_t vector[4];
    } push{out[lane].address(), {1, 2, 3, 4}, {{-1, 11}, {-2, 22}, {-3, 33}}, {5, 6, lane * 1000}};
    const Use uses[] = {out[lane].use(Access::write), counts[lane].use(Access::read)};
    echo.dispatch({.groups = lane == 0 ? 4u : 16u,
                   .push = bytes_of(push),
                   .uses = uses,
                   .groups_at = lane == 0 ? 0 : counts[lane].address()});
  });
  EXPECT_EQ(commands, "CBD");
  for (std::uint32_t lane = 0; lane < 3; ++lane) {
    const auto [x, y, z] = sizes[lane];
    std::vector<std::uint32_t> expected;
    for (std::uint32_t i = 0; i < x * y * z * 2; ++i) {
      expected.insert(expected.end(), {i % (2 * x) + i / (2 * x) % y * 100 + i / (2 * x * y) * 10000,
                                       x + y * 100 + z * 10000, (i / 2 % 3 + 1) * 10, 42 + lane * 1000});
    }
    expected.resize(16 * 8, 7);
    EXPECT_EQ(read(out[lane]), expected) << "lane " << lane;
  }
}

TEST_F(Lanes, ALaneThatConflictsWithAnEarlierOneComesAfterIt) {
  Buffer shared = words(3, 1);
  std::vector<Buffer> own = one_each(2);
  const auto after_two_steps = [&](const Buffer& from, Buffer& to) {
    add(own[0], own[0], 0);
    add(own[0], own[0], 0);
    add(from, to, 10);
  };
  Buffer seen = words(3);
  round(2, [&](std::uint32_t lane) { lane == 0 ? after_two_steps(shared, shared) : add(shared, seen, 0); });
  EXPECT_THAT(read(seen), Each(11));

  // Its own read must not hide the other lane's.
  Buffer other = words(3);
  round(2, [&](std::uint32_t lane) {
    if (lane == 0) return after_two_steps(shared, other);
    add(shared, seen, 0);
    shared.fill(99);
  });
  EXPECT_THAT(read(other), Each(21));

  round(2, [&](std::uint32_t lane) {
    if (lane == 0) return after_two_steps(shared, shared);
    EXPECT_THAT(read(shared), Each(109));
  });
}

TEST_F(Lanes, ReadingTheSameMemoryIsNoConflict) {
  const Buffer shared = words(7, 5);
  std::vector<Buffer> own = one_each(3);
  EXPECT_EQ(round(3, [&](std::uint32_t lane) { add(shared, own[lane], lane); }), "CBD");
  EXPECT_THAT(read(own[2]), Each(7));
}

TEST_F(Lanes, AWaitInALanePlaysWhatHasBeenCaptured) {
  std::vector<Buffer> a = one_each(3);
  round(3, [&](std::uint32_t lane) {
    add(a[lane], a[lane], 1);
    if (lane == 1) {
      EXPECT_THAT(read(a[1]), Each(1001));
    }
    add(a[lane], a[lane], 1);
  });
  for (std::uint32_t lane = 0; lane < 3; ++lane) EXPECT_THAT(read(a[lane]), Each(lane * 1000 + 2));
}

TEST_F(Lanes, WithNoMemoryForATableTheyRunOneByOne) {
  std::vector<Buffer> a = one_each(2);
  driver.no_memory = true;
  const std::string commands = round(2, [&](std::uint32_t lane) { a[lane].fill(lane), add(a[lane], a[lane], 5); });
  driver.no_memory = false;
  EXPECT_EQ(commands, "BFBDBFBD");
  EXPECT_THAT(read(a[1]), Each(6));
}

TEST_F(Lanes, ALaneIsSteadyWhenItDoesTheSameTwiceWithoutTheHost) {
  std::vector<Buffer> a = one_each(4);
  const auto steadiness = [&](std::uint32_t tick) {
    round(4, [&](std::uint32_t lane) {
      if (lane == 0) add_tick(a[0], tick);
      if (lane == 1) add(a[1], a[1], tick);
      if (lane == 2) upload(a[2], bytes_of(tick));
      if (lane == 3) (void)words(1);
    });
    gpu.wait();
    return std::array{lanes.is_steady(0), lanes.is_steady(1), lanes.is_steady(2), lanes.is_steady(3)};
  };
  EXPECT_THAT(steadiness(1), Each(false));
  for (std::uint32_t tick = 2; tick < 5; ++tick) EXPECT_THAT(steadiness(tick), ElementsAre(true, false, false, false));
}

TEST_F(Lanes, RepeatedRoundsAdvanceTheWordsThatDependOnTheTick) {
  for (const std::uint32_t count : {1u, 3u}) {
    std::vector<Buffer> a = one_each(count);
    round(count, [&](std::uint32_t lane) { add_tick(a[lane], 1); });
    const detail::Lanes::Repeated all[] = {{0}, {1}, {2}};
    driver.commands.clear();
    EXPECT_EQ(lanes.repeat({all, count}, 1, 3), 3u);
    EXPECT_EQ(driver.commands, count == 1 ? "BDBDBD" : "CBDBDBD");
    EXPECT_EQ(lanes.repeat({all, count}, 4, 6), 6u);
    for (std::uint32_t lane = 0; lane < count; ++lane) EXPECT_THAT(read(a[lane]), Each(lane * 1000 + 55));
  }
}

TEST_F(Lanes, HostMemoryIsReadAfterTheLastRepeat) {
  Buffer on_host(gpu, {.size = 8, .memory = MemoryKind::host});
  on_host.fill(0);
  round(1, [&](std::uint32_t) { add(on_host, on_host, 1); });
  gpu.wait();
  const detail::Lanes::Repeated only[] = {{0}};
  EXPECT_EQ(lanes.repeat(only, 1, 5), 5u);
  EXPECT_THAT(read(on_host), Each(6));
  EXPECT_THAT(driver.commands, ::testing::EndsWith("DH"));
}

TEST_F(Lanes, ASwitchedOffLaneDoesNothing) {
  std::vector<Buffer> a = one_each(2);
  std::vector<Buffer> b = one_each(2);
  round(2, [&](std::uint32_t lane) { b[lane].copy_from(a[lane]), add(a[lane], a[lane], 1); });
  const Buffer on = words(1, 0);
  const Buffer off = words(1, 1);
  const detail::Lanes::Repeated both[] = {{0, off.address()}, {1, on.address()}};
  EXPECT_EQ(lanes.repeat(both, 1, 4), 4u);
  EXPECT_THAT(read(a[0]), Each(1));
  EXPECT_THAT(read(b[0]), Each(0));
  EXPECT_THAT(read(a[1]), Each(1005));
  EXPECT_THAT(read(b[1]), Each(1004));
}

}  // namespace throng::test
