#include <random>

#include "db/fixture.hpp"
#include "support/heap.hpp"

namespace throng::test {
namespace {

struct Branch {
  std::uint32_t id = 0;
  RowRun children;
};
THRONG_FIELDS(Branch, id, children);

using Runs = DbTest;

}  // namespace

TEST_F(Runs, TakeTheFirstGapThatFitsAcrossPages) {
  const RowRun a = lights.add_run(10);
  lights.add_run(40);
  const RowRun c = lights.add_run(150);
  lights.add({});
  EXPECT_EQ(c.first.index, 50);
  lights.remove(a);
  lights.remove(c);
  next_frame();
  EXPECT_EQ(lights.add_run(151).first.index, 201);
  EXPECT_EQ(lights.add_run(11).first.index, 50);
  EXPECT_EQ(lights.add_run(139).first.index, 61);
  EXPECT_EQ(lights.add_run(10).first.index, 0);
  EXPECT_FALSE(lights.contains(a));
}

TEST_F(Runs, HoldValuesAndGoOnlyAsAWhole) {
  const RowRun run = lights.add_run(std::vector<Light>(70, {.radius = 1}));
  const RowRun next = lights.add_run(5);
  lights.set(next, std::vector<Light>(5, {.age = 2}));
  EXPECT_EQ(lights.read_now(lights.row_at(run, 69)).radius, 1);
  EXPECT_EQ(lights.read_now(lights.row_at(next, 4)).age, 2);
  EXPECT_TRUE(fails([&] { (void)lights.row_at(run, 70); }, ErrorCode::out_of_range));
  EXPECT_TRUE(fails([&] { lights.remove(lights.row_at(run, 3)); }, ErrorCode::invalid_argument, {"part of a run"}));
  EXPECT_TRUE(fails([&] { lights.remove(RowRun{run.first, 75}); }, ErrorCode::stale_handle));
  EXPECT_TRUE(fails([&] { lights.add_run(0); }, ErrorCode::invalid_argument));
  lights.remove(run);
  EXPECT_TRUE(fails([&] { lights.remove(run); }, ErrorCode::stale_handle));
  EXPECT_EQ(lights.size(), 5);
}

TEST_F(Runs, GoWithTheRowThatOwnsThem) {
  auto& owners = db.table<Branch>("owners");
  owners.own_runs(&Branch::children, lights);
  const Row removed = owners.add({.children = lights.add_run(1)});
  const Row replaced = owners.add({.children = lights.add_run(10)});
  const Row kept = owners.add({.children = lights.add_run(100)});
  owners.remove(removed);
  EXPECT_EQ(lights.size(), 110);
  owners.patch(replaced, &Branch::children, lights.add_run(1000));
  EXPECT_EQ(lights.size(), 1100);
  owners.set(kept, {7, owners.get(kept).children});
  EXPECT_EQ(lights.size(), 1100);
  owners.clear();
  EXPECT_EQ(lights.size(), 0);
  EXPECT_TRUE(fails([&] { owners.own_runs_at(0, lights); }, ErrorCode::invalid_argument, {"no RowRun at byte 0"}));
  EXPECT_TRUE(fails([&] { owners.own_runs(&Branch::children, owners); }, ErrorCode::invalid_state, {"'lights'"}));
}

TEST_F(Runs, OwnershipChainsDeepAndInCircles) {
  auto& tree = db.table<Branch>("tree");
  tree.own_runs(&Branch::children, tree);
  const RowRun last = tree.add_run(1);
  RowRun head = last;
  for (int i = 0; i < 200'000; ++i) head = tree.add_run(std::array{Branch{.children = head}});
  tree.patch(last.first, &Branch::children, head);
  tree.remove(head);
  EXPECT_EQ(tree.size(), 0);
}

TEST_F(Runs, AChainThatTheHeapInterruptsIsFinishedByTheNextRemoval) {
  std::uint64_t allocation = 0;
  for (bool failed = true; failed; ++allocation) {
    Database own(gpu);
    auto& trunks = own.table<Branch>("trunks");
    auto& branches = own.table<Branch>("branches");
    auto& leaves = own.table<Light>("leaves");
    trunks.own_runs(&Branch::children, branches);
    branches.own_runs(&Branch::children, leaves);
    std::vector<Branch> boughs(10);
    for (Branch& bough : boughs) bough.children = leaves.add_run(2);
    const Row trunk = trunks.add({.children = branches.add_run(boughs)});
    failed = !detail::attempt([&] { fail_allocation(allocation, [&] { trunks.remove(trunk); }); });
    trunks.clear();
    EXPECT_EQ(branches.size() + leaves.size(), 0) << "allocation " << allocation;
  }
  EXPECT_GT(allocation, 2);
}

TEST_F(Runs, ASpawnAndDestroyLoopReachesASteadySize) {
  auto& owners = db.table<Branch>("owners");
  owners.own_runs(&Branch::children, lights);
  std::mt19937 random(5);
  std::vector<Row> alive(200);
  std::uint32_t early_peak = 0;
  std::uint32_t late_peak = 0;
  for (int frame = 0; frame < 400; ++frame) {
    for (int i = 0; i < 50; ++i) {
      Row& row = alive[random() % alive.size()];
      if (row) owners.remove(row);
      row = owners.add({.children = lights.add_run(1 + random() % 40)});
    }
    next_frame();
    std::uint32_t& peak = frame < 200 ? early_peak : late_peak;
    peak = std::max(peak, lights.memory().pages);
  }
  EXPECT_EQ(owners.rows().back().index, 199);
  EXPECT_LE(late_peak, early_peak + early_peak / 10);
  EXPECT_LE(late_peak, 200 * 20 * 3 / 2 / 64) << "half as much again as the live rows need";
}

}  // namespace throng::test
