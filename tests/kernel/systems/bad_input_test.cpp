// Handles, indices and options that no sound program gives.

#include <limits>

#include "throng/db/database.hpp"
#include "throng/kernel/glsl_kernel.hpp"

#include "kernel/systems/fixture.hpp"

namespace game {
namespace {

// Index 0 lives with generation 1. Those with the top bit set look provisional.
constexpr std::pair<std::uint32_t, std::uint32_t> forged_handles[] = {
    {0, 0},        {0, 2},        {0, 3},          {63, 0},       {63, 1},  {65'535, 0},
    {1u << 27, 1}, {1u << 31, 0}, {1u << 31, ~0u}, {~0u - 1, 1u}, {~0u, 0}, {~0u, ~0u}};

TEST_P(OnEitherSide, ForgedEntitiesAreDeadToLookupsAndCommands) {
  const Entity bystander = world.spawn(Health{7}, Shield{});
  for (const auto& [index, generation] : forged_handles) world.spawn(Depth{}, Target{{index, generation}});
  world.run(kernels::scout, side);
  world.run(kernels::freeze_target, side);
  world.each([](const Depth& depth) { EXPECT_EQ(depth.total, -1); });
  world.run(kernels::fire, side);
  EXPECT_EQ(world.get<Health>(bystander).points, 7);
  EXPECT_EQ(world.count<Frozen>(), 0u);
  EXPECT_EQ(world.count<Shield>(), 1 + std::size(forged_handles));
}

TEST_F(OnTheGpu, ForgedRowsAndIndicesAreReportedAndWriteNothing) {
  Database db{gpu};
  auto& towns = db.table<Town>("towns");
  const Row town = towns.add({.tax = 3});
  SharedArray<std::uint32_t> steps(world, "steps", 3, 10);
  for (const auto& [index, generation] : forged_handles) world.spawn(Health{3}, Home{{index, generation}});
  world.run(kernels::pay, on_gpu, towns);
  world.each([](const Health& health) { EXPECT_EQ(health.points, 3); });
  for (const int points : {-1, 1 << 30, std::numeric_limits<int>::min()}) world.spawn(Health{points});

  const auto expect_report = [&](ErrorCode code, std::string_view words, FunctionRef<void()> run) {
    run();
    EXPECT_TRUE(fails([&] { gpu.wait(); }, code, {words}));
  };
  expect_report(ErrorCode::stale_handle, "is dead", [&] { world.run(kernels::enrol, on_gpu, towns); });
  expect_report(ErrorCode::out_of_range, "past the end", [&] { world.run(kernels::tread, on_gpu, steps); });
  const GlslKernel<Array<std::uint32_t&>, GlslParam<std::uint32_t>> stray(
      {"stray", {"steps", "offset"}, "", "throng_atomic_add(steps, 0u, ThrongField_uint(offset), 1u);"});
  for (const std::uint32_t offset : {2u, 4u, 1u << 31, ~3u}) {
    expect_report(ErrorCode::out_of_range, "a field", [&] { world.run(stray, on_gpu, steps, offset); });
  }
  EXPECT_EQ(towns.read_now(town).people, 0u);
  for (std::uint32_t i = 0; i < 3; ++i) EXPECT_EQ(steps.get(i), 10u);
}

TEST_F(OnTheGpu, AnIndexPastAnArrayOrAVectorIsReportedAndWritesNothingMore) {
  for (const int points : {3, 40, -1, 1 << 30, std::numeric_limits<int>::min()}) {
    const Entity entity = world.spawn(Script{}, Health{points}, Place{});
    world.run(kernels::rewrite, on_gpu);
    EXPECT_TRUE(fails([&] { gpu.wait(); }, ErrorCode::out_of_range, {"index " + std::to_string(points)}));
    Script before_the_failure;
    if (points == 3) before_the_failure.moves[3] = 1;
    EXPECT_EQ(world.get<Script>(entity).moves, before_the_failure.moves);
    EXPECT_EQ(world.get<Place>(entity).cell, glm::ivec3(0));
    world.destroy(entity);
  }
}

TEST_P(OnEitherSide, ASystemWhoseTableHasGoneIsRefused) {
  auto db = std::make_unique<Database>(gpu);
  auto& towns = db->table<Town>("towns");
  const Entity entity = world.spawn(Health{10}, Home{towns.add({.tax = 3})});
  world.add_system("pay", kernels::pay, side, towns);
  world.step();
  db.reset();
  EXPECT_TRUE(fails([&] { world.step(); }, ErrorCode::stale_handle, {"system 'pay'", "Town", "database"}));
  EXPECT_EQ(world.get<Health>(entity).points, 7);
}

void annotate(Entity self, Commands commands) {
  commands.add(self, Frozen{});
  commands.set(self, Note{"changed"});
}

// In a kernel's header this fails the build, so the kernel is made by hand.
TEST_F(OnTheGpu, ACommandWithAComponentThatStaysOnTheCpuIsRefusedWithTheRest) {
  const Entity entity = world.spawn(Note{"kept"});
  const detail::kernel::Kernel<annotate, 0> untranslated{{"annotate"}};
  const GlslKernel<Commands> raw({.name = "annotate", .parameters = {"c"}, .components = {world.component<Note>()}});
  const auto refused = [](FunctionRef<void()> run) {
    return fails(run, ErrorCode::invalid_argument, {"annotate", "Note has no THRONG_FIELDS"});
  };
  EXPECT_TRUE(refused([&] { world.run(untranslated, on_cpu); }));
  EXPECT_TRUE(refused([&] { world.run(raw, on_gpu); }));
  world.step();
  EXPECT_EQ(world.get<Note>(entity).text, "kept");
  EXPECT_FALSE(world.has<Frozen>(entity));
}

TEST_P(OnEitherSide, UpIsRefusedOnceItsReferenceAllowsCycles) {
  world.add_reference<Parent>();
  const Entity first = world.spawn(Depth{}, Health{1}, Parent{});
  const Entity second = world.spawn(Depth{}, Health{10}, Parent{first});
  world.add_system("inherit", kernels::inherit, side);
  world.add_reference<Parent>({.allow_cycles = true});
  world.set(first, Parent{second});
  EXPECT_TRUE(fails([&] { world.step(); }, ErrorCode::invalid_argument, {"Parent", "allows cycles"}));
  world.set(first, Parent{});
  world.add_reference<Parent>();
  world.step();
  EXPECT_EQ(world.get<Depth>(second).total, 11);
}

TEST_P(OnEitherSide, OptionsPastTheirLimitsAreRefused) {
  const Entity entity = world.spawn(Health{0});
  const std::pair<KernelOptions, std::string_view> cases[] = {{{.latency = 1025}, "latency"},
                                                              {{.latency = UINT32_MAX}, "latency"},
                                                              {{.output_bytes = (1u << 30) + 1}, "output_bytes"},
                                                              {{.output_bytes = UINT64_MAX}, "output_bytes"}};
  for (const auto& bad : cases) {
    EXPECT_TRUE(fails([&] { world.run(kernels::reap, side, bad.first); }, ErrorCode::limit_exceeded, {bad.second}));
    EXPECT_TRUE(fails([&] { world.add_system("reap", kernels::reap, side, bad.first); }, ErrorCode::limit_exceeded));
  }
  EXPECT_THAT(world.systems(), IsEmpty());
  world.run(kernels::reap, side, KernelOptions{.latency = 1024});
  for (int tick = 0; tick < 1024; ++tick) world.step();
  EXPECT_TRUE(world.contains(entity));
  world.step();
  EXPECT_FALSE(world.contains(entity));
}

}  // namespace
}  // namespace game
