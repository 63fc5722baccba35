#include <array>
#include <vector>

#include <throng/db/database.hpp>
#include <throng/ecs/coherence.hpp>
#include <throng/ecs/event.hpp>
#include <throng/kernel/array.hpp>
#include <throng/kernel/before.hpp>
#include <throng/kernel/events.hpp>
#include <throng/kernel/grid.hpp>
#include <throng/kernel/math.hpp>
#include <throng/kernel/neighbours.hpp>
#include <throng/kernel/options.hpp>
#include <throng/kernel/random.hpp>
#include <throng/kernel/reductions.hpp>
#include <throng/kernel/reload.hpp>
#include <throng/kernel/rows.hpp>

#include "compat.hpp"
#include "rules.kernels.hpp"

namespace compat::rules {
using namespace throng;

struct Kernels : testing::TestWithParam<Side> {
  [[nodiscard]] int score(Entity entity) const { return world.get<Score>(entity).value; }

  Context gpu{options()};
  Database db{gpu};
  World world{gpu};
  Side side = GetParam();
};
INSTANTIATE_TEST_SUITE_P(, Kernels, testing::Values(on_cpu, on_gpu),
                         [](const auto& test) { return test.param == on_cpu ? "cpu" : "gpu"; });

TEST_P(Kernels, RunNowOrInASchedule) {
  const Entity worker = world.spawn(Score{}, Bonus{100});
  const Entity sleeper = world.spawn(Score{}, Bonus{}, Asleep{});
  world.set_resource(Bonus{10});
  world.run(kernels::earn, side, 1);
  world.add_system("wake", kernels::wake, side,
                   KernelOptions{.schedule = "dawn", .sync_before = true, .filter = world.filter<Score>()});
  world.step("dawn");
  world.step("dawn");
  EXPECT_EQ(score(worker), 111);
  EXPECT_EQ(score(sleeper), 1);
  EXPECT_EQ(reload_kernels(world), 0u);
  EXPECT_EQ(try_reload_kernels(world).value(), 0u);
}

TEST_P(Kernels, ReadOtherEntities) {
  world.add_reference<Boss>();
  const Entity king = world.spawn(Score{1}, Bonus{10});
  const Entity duke = world.spawn(Score{1}, Boss{king});
  const Entity page = world.spawn(Score{1}, Boss{duke});
  world.run(kernels::inherit, side);
  EXPECT_EQ(score(page), 13);
  world.run(kernels::envy, side);
  EXPECT_EQ(score(duke), 11);
  EXPECT_EQ(score(page), 12);
}

TEST_P(Kernels, ShareArraysAndTables) {
  Table<Bonus>& bonuses = db.table<Bonus>("bonuses");
  const Row row = bonuses.add({2});
  const Entity lucky = world.spawn(Score{}, Ticket{row, true});
  world.spawn(Score{}, Ticket{row, false});
  SharedArray<int> numbers(world, "numbers", 5, 9);
  numbers.fill(4);
  world.run(kernels::redeem, side, numbers, bonuses);
  EXPECT_EQ(score(lucky), 6);

  numbers.set(0, std::array{0, 99, 0, 1});
  numbers.set(4, 7);
  world.run(kernels::tally, side, numbers, bonuses);
  std::vector<int> totals(numbers.size());
  for (std::uint32_t i = 0; i < numbers.size(); ++i) totals[i] = numbers.get(i);
  EXPECT_EQ(totals, (std::vector{10, 4, 6, 7, 4}));
  EXPECT_EQ(bonuses.read_now(row).value, 4);

  SharedArray<Bonus> parts(world, "parts", 1);
  parts.patch(0, &Bonus::value, 3);
  EXPECT_EQ(parts.get(0).value, 3);
}

TEST_P(Kernels, PutOutReductionsEventsAndCommands) {
  const Entity first = world.spawn(Score{1});
  const Entity second = world.spawn(Score{2}, Place{});
  world.spawn(Score{5});
  world.run(kernels::survey, side, KernelOptions{.latency = 1, .output_bytes = 4096});
  world.run(kernels::reorganise, side, KernelOptions{.latency = 1});
  EXPECT_EQ(world.resource<Bonus>().value, 8);
  EXPECT_EQ(world.resource<Least>().value, 1);
  EXPECT_EQ(world.resource<Most>().value, 5);
  EXPECT_EQ(world.resource<Bins>().counts, (std::array{10u, 20u}));
  world.step();
  EXPECT_TRUE(world.contains(first));
  world.step();
  ASSERT_EQ(world.events<Place>().size(), 1u);
  const Event<Place>& event = world.events<Place>()[0];
  EXPECT_TRUE(event.tick == 0 && event.value.value == vec3(1, 2, 3));
  EXPECT_FALSE(world.contains(first) || world.has<Place>(second));
  EXPECT_EQ(score(second) * world.get<Bonus>(second).value, 12);
  EXPECT_EQ(score(world.select<Asleep>().at(0)), 50);
}

TEST_P(Kernels, DrawTheSameNumbersAsTheCpu) {
  World other;
  const Entity player = world.spawn(Place{}, Score{});
  other.spawn(Place{}, Score{});
  world.run(kernels::gamble, side);
  other.run(kernels::gamble, on_cpu);
  EXPECT_EQ(score(player), other.get<Score>(player).value);
  const vec3 drawn = world.get<Place>(player).value;
  EXPECT_TRUE(is_at(drawn, other.get<Place>(player).value));
  EXPECT_TRUE(drawn != vec3(0) && all(greaterThanEqual(drawn, vec3(0))) && all(lessThan(drawn, vec3(1))));
}

TEST_P(Kernels, FindNeighbours) {
  const Entity first = world.spawn(Place{{1, 0, 0}}, Score{});
  world.spawn(Place{{2, 0, 0}}, Score{});
  const Entity far = world.spawn(Place{{9, 0, 0}}, Score{});
  const Entity sleeper = world.spawn(Place{{0, 0, 0}}, Asleep{});
  world.run(kernels::mingle, side, Grid<Place>(world, GridOptions{.cell_size = 2, .filter = world.filter<Score>()}));
  EXPECT_EQ(score(first), 932);

  const Grid<Place> everyone(world, &Place::value, {.cell_size = 1});
  const Neighbour in_space = *everyone.neighbours().within(vec3(0), 0.5f).begin();
  const Neighbour2 in_plane = *everyone.neighbours().within(vec2(9, 0), 0.5f).begin();
  EXPECT_TRUE(in_space.entity == sleeper && static_cast<Entity>(in_space) == sleeper);
  EXPECT_TRUE(in_plane.entity == far && static_cast<Entity>(in_plane) == far);
}

TEST_P(Kernels, Calculate) {
  const Entity pupil = world.spawn(Score{});
  world.run(kernels::calculate, side, 0.5f);
  EXPECT_EQ(score(pupil), 0xffff);
}

TEST(Coherence, CountsWaitsAndOffersWaysRoundThem) {
  Context gpu(options());
  World world(gpu);
  const Entity worker = world.spawn(Score{});
  world.set_resource(Bonus{10});
  const WorldStatistics before = world.statistics();
  world.run(kernels::earn, on_gpu, 1);
  const ColumnInfo column = world.archetypes().back().columns.at(0);
  EXPECT_TRUE(column.gpu_bytes > 0 && column.gpu_ahead == 1 && column.cpu_ahead == 0 && !column.lost);
  EXPECT_EQ(world.get<Score>(worker).value, 11);
  const WorldStatistics cost = world.statistics() - before;
  EXPECT_TRUE(cost.waits == 1 && cost.bytes_uploaded >= 8 && cost.bytes_read_back >= 4);
  EXPECT_LT(cost.bookkeeping_bytes, 1u << 20);
  EXPECT_FALSE(cost == before);
  const WaitInfo wait = world.waits().at(0);
  EXPECT_TRUE(!wait.who.empty() && wait.what == "Score" && wait.count == 1 && wait.bytes >= 4);
  EXPECT_FALSE(wait == WaitInfo{});

  world.set_strict(true);
  world.run(kernels::earn, on_gpu, 1);
  EXPECT_THROW((void)world.get<Score>(worker), Error);
  Score score{};
  int bonus = 0;
  Reader reader(gpu);
  const Values<Score> scores = world.values<Score>();
  reader.request(scores, worker, &score);
  reader.request_bytes(world.values(world.component<Bonus>()), AnyValues::resource, {0, 4}, writable_bytes_of(bonus));
  world.prefetch<Score>();
  world.prefetch(world.component<Bonus>());
  deliver(gpu);
  EXPECT_TRUE(score.value == 22 && bonus == 10);
  EXPECT_EQ(world.get<Score>(worker).value, 22);
  EXPECT_TRUE(world.lost_components().empty());
}

}  // namespace compat::rules
