#include <malloc.h>

#include "ecs/fixture.hpp"
#include "support/heap.hpp"

namespace throng::test {
namespace {

std::size_t heap_in_use() { return mallinfo2().uordblks + mallinfo2().hblkhd; }

void declare_busy_frame(World& world) {
  world.add_reference<Parent>({OnTargetDestroyed::destroy_holder});
  world.add_rule("sum", [](const A& a) { return Sum{a.value}; });
  const auto by_a = world.add_index<A>("by a");
  world.add_finalizer<A, Parent>("watch", [](const Changes&) {});
  world.add_system("age",
                   [by_a](A& a, Up<Parent, A>) { a.value = (a.value + 1) % 4 + (by_a.find({9}).empty() ? 0 : 1); },
                   {.indexes = {by_a}});
  world.add_system("renew the oldest of them all", [](Entity self, const A& a, Commands commands, Without<Parent>) {
    if (a.value != 0) return;
    commands.destroy(self);
    commands.spawn(A{}, Parent{commands.spawn(A{})});
  });
}

}  // namespace

TEST(Memory, ASteadyFrameAllocatesNothing) {
  World world = world_with(0);
  declare_busy_frame(world);
  for (int i = 0; i < 5000; ++i) world.spawn(A{i % 4});
  const auto frames = [&] {
    for (int frame = 0; frame < 12; ++frame) {
      const Entity entity = world.spawn(B{});
      world.add(entity, Frozen{});
      world.each([&](Entity self, B&, Commands commands) { commands.destroy(self); });
      world.step();
      EXPECT_EQ((world.count<A, Without<Parent>>()), 5000u);
    }
  };
  frames();
  EXPECT_EQ(count_allocations(frames), 0u);
}

TEST(Memory, BatchesOfDestroysThatCreepUpDoNotEachAllocate) {
  World world = world_with(0);
  std::vector<Entity> entities(30'000);
  world.spawn_many(entities, A{});
  world.destroy(entities.back());
  std::span<const Entity> left = entities;
  const auto destroy = [&](std::size_t count) {
    world.destroy(left.first(count));
    left = left.subspan(count);
  };
  destroy(130);
  destroy(131);
  const auto creep = [&] {
    for (std::size_t count = 132; count < 150; ++count) destroy(count);
  };
  EXPECT_EQ(count_allocations(creep), 0u);
}

TEST(Memory, ASyncThatRunsOutOfMemoryLosesNothing) {
  const auto hash_with_failure = [](std::uint64_t nth, bool& failed) {
    World world = world_with(0);
    declare_busy_frame(world);
    const Entity root = world.spawn(A{1});
    const Entity first = world.spawn(A{2}, Parent{root});
    const Entity second = world.spawn(Parent{root}, Name::of(1));
    for (int i = 0; i < 9; ++i) world.commands().spawn(A{i}, Parent{i % 2 == 0 ? root : second}, Name::of(i));
    world.commands().set(first, Parent{second});
    world.commands().destroy(second);
    failed = !detail::attempt([&] { fail_allocation(nth, [&] { world.sync(); }); });
    world.sync();
    return world.hash();
  };
  bool failed = true;
  const std::uint64_t expected = hash_with_failure(UINT64_MAX, failed);
  std::uint64_t nth = 0;
  do {
    ASSERT_EQ(hash_with_failure(nth, failed), expected) << nth;
    ++nth;
  } while (failed);
  EXPECT_GT(nth, 20u);
}

TEST(Memory, AnArchetypeWithOneEntityCostsKilobytes) {
  World world;
  std::vector<ComponentId> tags(10);
  for (int i = 0; i < 10; ++i) tags[i] = world.tag(std::to_string(i));
  const std::size_t before = heap_in_use();
  for (int bits = 0; bits < 1024; ++bits) {
    const Entity entity = world.spawn(A{}, B{});
    for (int i = 0; i < 10; ++i) {
      if ((bits >> i & 1) != 0) world.add_bytes(entity, tags[i], {});
    }
  }
  ASSERT_EQ(world.archetypes().size(), 1024u);
  RecordProperty("bytes", std::to_string((heap_in_use() - before) / 1024));
  EXPECT_LT((heap_in_use() - before) / 1024, 6000u);
}

TEST(Memory, GrowsLinearlyFromOneMillionToTenAndIsGivenBack) {
  // Values take 8 bytes an entity, the entity column 8, and its slot 12. The last slab of 32 MiB may be unused.
  for (const std::size_t count : {1'000'000, 10'000'000}) {
    const std::size_t before = heap_in_use();
    World world;
    world.spawn_many(count, A{}, B{});
    RecordProperty(std::to_string(count), std::to_string(heap_in_use() - before));
    EXPECT_LT(heap_in_use() - before, count * 29 + (32 << 20));
    world.destroy_all();
    world.trim();
    EXPECT_THAT(world.archetypes(), IsEmpty());
  }
}

}  // namespace throng::test
