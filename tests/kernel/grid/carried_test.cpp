// Grids that carry components beside their keys.
#include <cstdint>
#include <vector>

#include <gmock/gmock.h>

#include "throng/ecs/world.hpp"
#include "throng/kernel/glsl_kernel.hpp"

#include "carried_kernels.kernels.hpp"
#include "support/errors.hpp"
#include "support/gpu.hpp"

namespace throng::carried_test {
namespace {

struct Runner {
  const char* name;
  Side side;
  bool exact_floats;
};

class CarriedComponents : public test::GpuTest, public testing::WithParamInterface<Runner> {
 protected:
  /// Birds on a line at whole distances, in shuffled rows. The one at `x` is `birds[x]`.
  void spawn_birds(std::uint32_t count) {
    birds.resize(count);
    for (std::uint32_t row = 0; row < count; ++row) {
      const std::uint32_t x = row * 7919 % count;
      birds[x] = world.spawn(Perch{{x, 0, 0}}, Wind{{x, 2 * x, 1}}, Heard{});
    }
  }

  World world{gpu, {.exact_floats = GetParam().exact_floats}};
  Grid<Perch> grid{world, {.cell_size = 1}};
  Side side = GetParam().side;
  std::vector<Entity> birds;
};
INSTANTIATE_TEST_SUITE_P(All, CarriedComponents,
                         testing::Values(Runner{"Cpu", on_cpu, false}, Runner{"Interpreter", on_cpu, true},
                                         Runner{"Gpu", on_gpu, false}),
                         [](const auto& chosen) { return chosen.param.name; });

TEST_P(CarriedComponents, AreThoseFromBeforeTheKernelThatWritesThem) {
  spawn_birds(5000);
  std::vector<vec3> expected;
  expected.reserve(birds.size());
  for (const Entity bird : birds) expected.push_back(world.get<Wind>(bird).value);
  for (int round = 0; round < 3; ++round) {
    // The first leaves a build that is still right when the second begins.
    if (round == 1) world.run(kernels::feel_wind, side, grid);
    world.run(kernels::swap_wind, side, grid);
    const std::vector<vec3> before = expected;
    for (std::size_t x = 0; x < before.size(); ++x)
      expected[x] = (x != 0 ? before[x - 1] : vec3(0)) + (x + 1 != before.size() ? before[x + 1] : vec3(0));
  }
  for (std::size_t x = 0; x < birds.size(); ++x) ASSERT_TRUE(world.get<Wind>(birds[x]).value == expected[x]) << x;
}

TEST_P(CarriedComponents, FollowChangesWhileTheKeysStandStill) {
  spawn_birds(3);
  const auto felt = [&] {
    world.run(kernels::feel_wind, side, grid);
    return world.get<Heard>(birds[1]).sum;
  };
  EXPECT_EQ(felt(), 0u + 1 + 2);
  world.set(birds[0], Wind{{40, 0, 0}});
  EXPECT_EQ(felt(), 40u + 1 + 2);
  world.run(kernels::double_wind, on_gpu);
  EXPECT_EQ(felt(), 86u);
  world.run(kernels::double_wind, on_cpu);
  EXPECT_EQ(felt(), 172u);
}

TEST_P(CarriedComponents, LeaveOutEntitiesThatLackThemOnlyFromSearchesThatNameThem) {
  spawn_birds(3);
  world.remove<Wind>(birds[2]);
  world.run(kernels::feel_wind, side, grid);
  EXPECT_EQ(world.get<Heard>(birds[1]).count, 2u);
  EXPECT_EQ(world.get<Heard>(birds[2]).count, 1u);
  world.run(kernels::count_birds, side, grid);
  EXPECT_EQ(world.get<Heard>(birds[1]).count, 3u);
}

TEST_P(CarriedComponents, CanBeManyAndOfAnySize) {
  spawn_birds(300);
  const auto song_of = [](std::uint32_t x) {
    return Song{x, {x + 1, x + 2, x + 3, x + 4, x + 5, x + 6, x + 7, x + 8}};
  };
  const auto plumage_of = [](std::uint32_t x) {
    return Plumage{static_cast<std::uint8_t>(x), static_cast<std::uint8_t>(x * 3), static_cast<std::uint8_t>(x * 5)};
  };
  for (std::uint32_t x = 0; x < birds.size(); ++x) {
    world.add(birds[x], song_of(x));
    world.add(birds[x], plumage_of(x));
  }
  world.run(kernels::listen_right, side, grid);
  for (std::uint32_t x = 1; x < birds.size(); ++x) {
    const auto [red, green, blue] = plumage_of(x);
    const Heard heard = world.get<Heard>(birds[x - 1]);
    ASSERT_EQ(heard.count, red + green * 256u + blue * 65'536u) << x;
    ASSERT_EQ(heard.sum, song_of(x).notes[x % 8] + 1000 * 2 * x) << x;
  }
}

TEST(CarriedComponentsWithNoDevice, AreGivenToPlainCode) {
  World world;
  const Entity bird = world.spawn(Perch{{1, 2, 0}}, Wind{{3, 4, 5}});
  world.spawn(Perch{{1, 2, 0}});
  const Grid<Perch> grid(world, {.cell_size = 1});
  int found = 0;
  for (const auto [entity, position, wind] : grid.neighbours<Wind>().within(vec2(1, 2), 1)) {
    EXPECT_EQ(entity, bird);
    EXPECT_TRUE(position == vec2(1, 2) && wind.value == vec3(3, 4, 5));
    ++found;
  }
  EXPECT_EQ(found, 1);
}

TEST(CarriedComponentsInRawGlsl, AreRefused) {
  World world(test::shared_context());
  const GlslKernel<Heard&, Neighbours<Perch, Wind>> raw({.name = "raw", .parameters = {"heard", "grid"}, .body = ""});
  EXPECT_TRUE(test::fails([&] { world.run(raw, on_gpu, Grid<Perch>(world, {.cell_size = 1})); },
                          ErrorCode::invalid_argument, {"raw", "Lookup<Wind>"}));
}

}  // namespace
}  // namespace throng::carried_test
