// What shows only when births and deaths go on for long.

#include "ecs/world/world_state.hpp"
#include "kernel/population/twins.hpp"
#include "support/heap.hpp"

namespace ecology {
namespace {

using throng::detail::ecs::EntityTable;

/// Gives the world 100 entities, of which three have ids from `generation` on, as if those had been reused so often.
void populate_with_old_ids(World& world, std::uint32_t generation) {
  world.spawn_many(3, Life{});
  world.destroy_all();
  EntityTable& table = throng::detail::ecs::state_of(world).storage.entities;
  for (std::uint32_t index = 0; index < 3; ++index) table[index].generation = generation + index;
  populate(world, 100);
  world.load(world.save());
}

bool has_left_worn_ids_to_the_cpu(const World& world) {
  return std::ranges::any_of(world.waits(), [](const auto& wait) { return wait.what.ends_with("are running out"); });
}

TEST(LongTurnover, IdsThatWearOutOnTheDeviceAreLeftToTheCpu) {
  Twins twins;
  twins.both([](World& world) { populate_with_old_ids(world, EntityTable::worn_generation - 8); });
  twins.add("replace", kernels::replace, 256u);
  // Each id is reused at every other tick.
  twins.step(8);
  EXPECT_TRUE(rows_are_ahead(twins.mixed));
  EXPECT_FALSE(has_left_worn_ids_to_the_cpu(twins.mixed));
  twins.step(16);
  EXPECT_TRUE(has_left_worn_ids_to_the_cpu(twins.mixed));
  twins.step(2);
  EXPECT_FALSE(rows_are_ahead(twins.mixed));
  twins.compare();
}

TEST(LongTurnover, WornIdsAreRetiredAsOnTheCpuAndTheDeviceThenGoesOn) {
  Twins twins;
  twins.both([](World& world) { populate_with_old_ids(world, UINT32_MAX - 3); });
  twins.add("replace", kernels::replace, 256u);
  twins.step(14);
  EXPECT_TRUE(has_left_worn_ids_to_the_cpu(twins.mixed));
  EXPECT_TRUE(rows_are_ahead(twins.mixed));
  twins.compare();
  for (int tick = 0; tick < 2; ++tick, twins.step()) {
    for (const Entity entity : twins.mixed.select<>()) ASSERT_GE(entity.index, 3u);
  }
}

TEST(LongTurnover, AllocatesNothingOnceItIsSteady) {
  Context gpu(throng::test::for_tests());
  Twins twins(gpu);
  twins.both([](World& world) { populate(world, 5000); });
  twins.add("age", kernels::age);
  twins.add("replace", kernels::replace, 50u);
  twins.add("count", kernels::count);
  const auto play = [&] {
    for (int tick = 0; tick < 30; ++tick) twins.mixed.step();
  };
  play();
  const auto& allocator = throng::detail::ecs::state_of(twins.mixed).coherence->transfers.gpu.allocator;
  const std::uint64_t retirements = allocator.retirements();
  const throng::MemoryUse before = gpu.memory();
  EXPECT_EQ(throng::test::count_allocations(play), 0u);
  // With nothing given back, any allocation would add to these.
  EXPECT_EQ(allocator.retirements(), retirements);
  EXPECT_EQ(gpu.memory().used_bytes, before.used_bytes);
  EXPECT_EQ(gpu.memory().staging_bytes, before.staging_bytes);
  EXPECT_TRUE(rows_are_ahead(twins.mixed));
  twins.plain.step(60);
  twins.compare();
}

}  // namespace
}  // namespace ecology
