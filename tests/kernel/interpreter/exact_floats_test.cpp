#include <algorithm>
#include <array>
#include <bit>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include <gmock/gmock.h>

#include "support/gpu.hpp"
#include "swarm.kernels.hpp"

namespace swarm {
namespace {

using namespace throng;
using Limits = std::numeric_limits<float>;

std::array<std::uint32_t, 8> bits_of(const Terms& terms) { return std::bit_cast<std::array<std::uint32_t, 8>>(terms); }

constexpr float canonical_nan = std::bit_cast<float>(0x7fc00000);

/// The world's hash after each tick. Each bit of `sides` puts one run on the GPU.
std::vector<std::uint64_t> simulate(World& world, std::uint32_t sides) {
  for (int i = 0; i < 300; ++i) world.spawn(Place{vec2(i % 20, i / 20) * 1.3f}, Drift{});
  world.set_resource(Totals{.count = 1});
  const Grid<Place> grid(world, {.cell_size = 2});
  std::vector<std::uint64_t> hashes;
  for (int tick = 0; tick < 8; ++tick, sides >>= 2) {
    world.run(kernels::steer, (sides & 1) != 0 ? on_gpu : on_cpu, grid);
    world.run(kernels::advance, (sides & 2) != 0 ? on_gpu : on_cpu);
    world.step();
    hashes.push_back(world.hash());
  }
  return hashes;
}

TEST(ExactFloats, ASimulationHasOneHashOnTheCpuOnTheGpuAndInAMix) {
  World cpu({.seed = 5, .exact_floats = true});
  const std::vector<std::uint64_t> expected = simulate(cpu, 0);
  World gpu(test::shared_context(), {.seed = 5, .exact_floats = true});
  EXPECT_EQ(simulate(gpu, 0xffff), expected);
  World mixed(test::shared_context(), {.executor = make_executor(0), .seed = 5, .exact_floats = true});
  EXPECT_EQ(simulate(mixed, 0b1001'0110'1100'0110), expected);

  // It has met all that it is meant to.
  int born = 0;
  int not_numbers = 0;
  int vanished = 0;
  cpu.each([&](Entity entity, const Drift& drift) {
    born += entity.index >= 300 || entity.generation > 1 ? 1 : 0;
    not_numbers += std::isnan(drift.odd) ? 1 : 0;
    vanished += drift.trace == 0 ? 1 : 0;
  });
  EXPECT_GT(std::min({born, not_numbers, vanished}), 10);
}

class Exact : public ::testing::TestWithParam<Side> {
 protected:
  World world{test::shared_context(), {.exact_floats = true}};
};
INSTANTIATE_TEST_SUITE_P(On, Exact, ::testing::Values(on_cpu, on_gpu),
                         [](const auto& test) { return test.param == on_cpu ? "Cpu" : "Gpu"; });

TEST_P(Exact, FlushesSubnormalsHasOneNanAndFusesNothingWhateverTheThreadsRounding) {
  const Entity entity = world.spawn(
      Terms{{-Limits::min(), Limits::min() / 2, 0, std::bit_cast<float>(0x7fc12345), 1 + 0x1p-12f, 1, 1e30f, 41 * 13}});
  world.run(kernels::edge_cases, GetParam(), KernelOptions{.filter = {{world.tag("Nobody")}}});
  // A driver's threads are not this test's to change.
  std::fesetround(GetParam() == on_cpu ? FE_DOWNWARD : FE_TONEAREST);
  world.run(kernels::edge_cases, GetParam());
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(bits_of(world.get<Terms>(entity)),
            bits_of({{-0.0f, 0, canonical_nan, canonical_nan, 0x1p-11f, 0x1.555556p-2f, 0x1p31f, 13}}));
}

TEST_P(Exact, RoundsASumOnce) {
  const float most = Limits::max();
  const float infinity = Limits::infinity();
  world.spawn(Terms{{1e30f, 0x1p24f, 0x1p24f, most, most, infinity, infinity, 1.5f * Limits::min()}});
  world.spawn_many(3000, Terms{{-0.125f, 0, 0, 0, 0, 0, 0, 0}});
  world.spawn(Terms{{0, 1, -0x1p25f - 4, most, most, 1, 0, 0}});
  world.spawn(Terms{{-1e30f, 0x1p-100f, 1, -most, 0, 1, -infinity, -Limits::min()}});
  world.run(kernels::add_up, GetParam());
  // A tie that a tiny term breaks, and a tie that goes to the even number.
  EXPECT_EQ(bits_of(world.resource<Terms>()),
            bits_of({{-375, 0x1p24f + 2, -0x1p24f - 4, most, infinity, infinity, canonical_nan, 0}}));
  EXPECT_EQ(bits_of(world.resource<Echo>().terms), bits_of(world.resource<Terms>()));
  EXPECT_EQ(bits_of(world.events<Terms>().front().value), bits_of(world.resource<Terms>()));
}

}  // namespace
}  // namespace swarm
