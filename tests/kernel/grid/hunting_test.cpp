// Grids over rows that are born and die on the device, of which the host knows only a bound.
#include <algorithm>
#include <random>
#include <vector>

#include <gmock/gmock.h>

#include "throng/ecs/world.hpp"

#include "hunting_kernels.kernels.hpp"
#include "support/gpu.hpp"

namespace throng::hunting_test {
namespace {

/// With rocks, which the grid holds too, and whose rows stay with the host.
Grid<Den> settle(World& world, Side side, bool hares_roam) {
  std::mt19937 random(4);
  const auto den = [&] { return Den{{float(random() % 4096) / 64, float(random() % 4096) / 64}}; };
  for (uint i = 0; i < 200; ++i) world.spawn(den());
  for (uint i = 0; i < 3900; ++i) world.spawn(den(), Hare{i % 4});
  for (uint i = 0; i < 300; ++i) world.spawn(den(), Fox{3});
  Grid<Den> grid(world, {.cell_size = 1});
  if (hares_roam) world.add_system("roam", kernels::roam, side);
  world.add_system("breed", kernels::breed, side, grid);
  world.add_system("hunt", kernels::hunt, side, grid);
  return grid;
}

std::size_t held_by(const Grid<Den>& grid) {
  std::size_t count = 0;
  for (const Entity entity : grid.neighbours().within(vec2(0), 1e6f)) count += entity ? 1 : 0;
  return count;
}

class GridOfLivingRows : public test::GpuTest, public testing::WithParamInterface<bool> {};
INSTANTIATE_TEST_SUITE_P(Hares, GridOfLivingRows, testing::Bool(),
                         [](const auto& chosen) { return chosen.param ? "Roam" : "Stay"; });

TEST_P(GridOfLivingRows, GivesTheCpusHashWithNoWait) {
  World plain;
  World world(gpu);
  settle(plain, on_cpu, GetParam());
  const Grid<Den> grid = settle(world, on_gpu, GetParam());
  for (int stretch = 0; stretch < 2; ++stretch) {
    const std::vector<Entity> before = plain.select<Hare>();
    world.set_strict(true);
    for (int tick = 0; tick < 7; ++tick) {
      plain.step();
      world.step();
    }
    EXPECT_TRUE(std::ranges::any_of(world.archetypes(), &ArchetypeInfo::rows_ahead));
    world.set_strict(false);
    EXPECT_EQ(held_by(grid), plain.size());
    ASSERT_EQ(world.hash(), plain.hash());

    const auto survivors = std::ranges::count_if(before, [&](Entity hare) { return plain.contains(hare); });
    EXPECT_LT(survivors + 500, std::ssize(before));
    EXPECT_GT(std::ssize(plain.select<Hare>()), survivors + 500);
  }
}

}  // namespace
}  // namespace throng::hunting_test
