#include "throng/kernel/glsl_kernel.hpp"

#include "throng/db/database.hpp"

#include "kernel/systems/fixture.hpp"

namespace game {
namespace {

TEST_F(OnTheGpu, RawGlslCanUseSharedMemoryAndBarriers) {
  const GlslKernel<Depth&, Has<Frozen>, const Health&, GlslParam<int>> sum_of_group({
      .name = "sum of group",
      .parameters = {"depth", "health", "extra"},
      .helpers = "shared int total;",
      .body = R"(
        if (gl_LocalInvocationIndex == 0u) total = extra;
        barrier();
        if (throng_active) atomicAdd(total, health.points);
        barrier();
        depth.total = total;)",
  });
  const auto entities = populate(130, [](int i) { return Components{Depth{}, Health{i}, Frozen{}}; });
  world.run(sum_of_group, on_gpu, 1000);
  for (int i = 0; i < 130; ++i) EXPECT_EQ(world.get<Depth>(entities[i]).total, 1000 + (i < 128 ? 127 * 64 : 257)) << i;
  EXPECT_TRUE(
      fails([&] { world.run(sum_of_group, on_cpu, 0); }, ErrorCode::invalid_argument, {"sum of group", "on_gpu"}));
}

TEST_F(OnTheGpu, RawGlslHasTheSameAccessorsAndIdleInvocationsSendNothing) {
  const Entity other = world.spawn(Health{40});
  const Entity self = world.spawn(Target{other}, Shield{2});
  SharedArray<std::uint32_t> counts(world, "counts", 1);
  world.add_system("raw",
                   GlslKernel<Entity, const Target&, Optional<Shield>, Lookup<Health>, Commands, Events<Hit>,
                              Sum<Census>, Array<std::uint32_t&>>({
                       .name = "everything",
                       .parameters = {"self", "target", "shield", "health", "commands", "hits", "sum", "counts"},
                       .body = R"(
        const int points = throng_get(health, target.entity).points + shield.throng_value.charge;
        throng_send(hits, Hit(self, points));
        throng_add(sum, Census(1u, points, 0.0));
        throng_atomic_add(counts, 0u, 1u);
        throng_begin_add(commands, self);
        throng_put(commands, Depth(points));
        throng_put(commands, Frozen(0u));)",
                       .components = {world.component<Depth>(), world.component<Frozen>()},
                   }),
                   on_gpu, counts);
  world.step();
  EXPECT_THAT(hits<Hit>(), ElementsAre(std::pair(self, 42)));
  EXPECT_EQ(world.resource<Census>().count, 1u);
  EXPECT_EQ(counts.get(0), 1u);
  EXPECT_EQ(world.get<Depth>(self).total, 42);
  EXPECT_TRUE(world.has<Frozen>(self));
}

TEST_F(OnTheGpu, ASystemOutlivesItsRawGlslWhileOthersComeAndGo) {
  const Entity entity = world.spawn(Health{1});
  world.add_system("double", GlslKernel<Health&>({"double", {"health"}, "", "health.points *= 2;"}), on_gpu);
  world.run(GlslKernel<Health&>({"heal", {"health"}, "", "health.points += 3;"}), on_gpu);
  world.run(GlslKernel<Health&>({"hurt", {"health"}, "", "health.points -= 1;"}), on_gpu);
  world.step();
  EXPECT_EQ(world.get<Health>(entity).points, 6);
}

TEST_F(OnTheGpu, RawGlslMayBeAsWindowsSavesIt) {
  const Entity entity = world.spawn(Health{3});
  world.run(GlslKernel<Health&>({.name = "double",
                                 .parameters = {"health"},
                                 .helpers = "\xEF\xBB\xBF#define two 2\r\n",
                                 .body = "\xEF\xBB\xBFhealth.points *= two;\r\n"}),
            on_gpu);
  EXPECT_EQ(world.get<Health>(entity).points, 6);
}

TEST_F(OnTheGpu, EachRowPicksItsOwnElementOfAParameter) {
  const auto entities = populate(12, [](int i) { return Components{Health{i % 4}}; });
  const GlslKernel<Health&, GlslParam<std::array<int, 4>>> pick(
      {.name = "pick", .parameters = {"health", "points"}, .body = "health.points = points[health.points];"});
  world.run(pick, on_gpu, std::array{5, 15, 25, 35});
  for (int i = 0; i < 12; ++i) EXPECT_EQ(world.get<Health>(entities[i]).points, 5 + i % 4 * 10);
}

/// Current lavapipe would make such a load whatever test stood round it.
TEST_F(OnTheGpu, ABadKeyThatAllRowsShareIsAnErrorAndNoLoad) {
  const Entity entity = world.spawn(Health{});
  const auto health = [&] { (void)world.get<Health>(entity); };
  Database db{gpu};
  auto& towns = db.table<Town>("towns");
  towns.add({});
  const GlslKernel<Health&, Rows<Town>, GlslParam<Row>> tax({.name = "tax",
                                                             .parameters = {"health", "towns", "town"},
                                                             .body = "health.points = throng_get(towns, town).tax;"});
  world.run(tax, on_gpu, towns, db.table<Town>("villages").add({}));
  EXPECT_TRUE(fails(health, ErrorCode::stale_handle, {"tax", "row 0"}));

  SharedArray<int> prices(world, "prices", 3);
  const GlslKernel<Health&, Array<int>, GlslParam<std::uint32_t>> buy(
      {.name = "buy", .parameters = {"health", "prices", "at"}, .body = "health.points = throng_get(prices, at);"});
  world.run(buy, on_gpu, prices, 4'000'000'000u);
  EXPECT_TRUE(fails(health, ErrorCode::out_of_range, {"buy"}));
}

TEST_F(OnTheGpu, RawGlslThatCannotWorkIsRefusedWhenItIsAdded) {
  const auto add = [&](const auto& kernel) { return [&] { world.add_system("steer", kernel, on_gpu); }; };
  EXPECT_TRUE(fails(add(GlslKernel<Health&>({"typo", {"health"}, "", "health.points = 1;\nhealth.pints = 2;"})),
                    ErrorCode::compile_failed, {"system 'steer'", "typo:2", "pints"}));
  EXPECT_TRUE(fails(add(GlslKernel<const Health&>({"constant", {"health"}, "", "health.points = 1;"})),
                    ErrorCode::compile_failed));
  EXPECT_TRUE(fails(add(GlslKernel<Health&>({"unnamed"})), ErrorCode::invalid_argument, {"0 parameters", "has 1"}));
  EXPECT_TRUE(fails(add(GlslKernel<Note&>({"notes", {"note"}})), ErrorCode::invalid_argument,
                    {"system 'steer'", "Note has no THRONG_FIELDS"}));
  EXPECT_THAT(world.systems(), IsEmpty());
}

}  // namespace
}  // namespace game
