// The interpreter, which runs the kernels of an exact world, against the compiled kernels of a default one.

#include <array>
#include <numeric>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "tangles.kernels.hpp"

namespace tangles {
namespace {

using namespace throng;

class Interpreter : public ::testing::Test {
 protected:
  template <class... Parts>
  void populate(uint count, Parts... parts) {
    for (World* world : {&compiled, &interpreted}) {
      for (uint i = 0; i < count; ++i) world->spawn(Cell{i}, parts...);
    }
  }

  template <class Kernel>
  ::testing::AssertionResult agrees(const Kernel& kernel) {
    const std::uint64_t before = compiled.hash();
    compiled.run(kernel, on_cpu);
    interpreted.run(kernel, on_cpu);
    if (compiled.hash() == before) return ::testing::AssertionFailure() << "the kernel did nothing";
    if (notes_in(compiled) != notes_in(interpreted)) return ::testing::AssertionFailure() << "the events differ";
    return ::testing::AssertionResult(compiled.hash() == interpreted.hash());
  }

  static std::vector<std::array<uint, 3>> notes_in(const World& world) {
    std::vector<std::array<uint, 3>> notes;
    for (const auto& [tick, note] : world.events<Note>()) notes.push_back({note.seed, note.turn, note.provisional});
    return notes;
  }

  World compiled;
  World interpreted{{.executor = make_executor(2), .exact_floats = true}};
};

TEST_F(Interpreter, CalculatesAsCppDoesInEveryType) {
  populate(200);
  EXPECT_TRUE(agrees(kernels::calculate));
}

TEST_F(Interpreter, KeepsEachRowsValuesThroughLoopsThatOthersStayIn) {
  populate(300);
  EXPECT_TRUE(agrees(kernels::wander));
  EXPECT_TRUE(agrees(kernels::hoard));
}

TEST_F(Interpreter, PutsOutCommandsEventsAndProvisionalEntitiesInTheOrderOfRows) {
  populate(4200, Link{});
  EXPECT_TRUE(agrees(kernels::spawn_once));
  EXPECT_TRUE(agrees(kernels::spawn_often));
  EXPECT_TRUE(agrees(kernels::spawn_unseen));
}

TEST_F(Interpreter, RunsTargetsBeforeTheirHoldersInOneChunk) {
  populate(200, Link{});
  for (World* world : {&compiled, &interpreted}) {
    world->add_reference<Link>();
    const std::vector<Entity> all = world->select<Cell>();
    for (std::size_t i = 1; i < all.size(); ++i) world->set(all[i], Link{all[i / 3]});
  }
  EXPECT_TRUE(agrees(kernels::descend));
}

TEST_F(Interpreter, GivesTheErrorOfTheFirstRowThatFailsAndStopsThere) {
  populate(200, Link{{3, 1}});
  const auto stumble_in = [](World& world) {
    world.run(kernels::stumble, on_cpu, SharedArray<uint>(world, "values", 4));
  };
  const std::string_view text = "entity 3:1 has no Ledger; add it, or ask has first";
  EXPECT_TRUE(test::fails([&] { stumble_in(compiled); }, ErrorCode::not_found, {"at entity 70:1, ", text}));
  EXPECT_TRUE(
      test::fails([&] { stumble_in(interpreted); }, ErrorCode::not_found, {"at entity 70:1, ", "tangles.hpp:", text}));
  EXPECT_EQ(interpreted.hash(), compiled.hash());
}

TEST_F(Interpreter, LeavesNoOtherRowHalfDoneWhenOneFails) {
  populate(30, Ledger{});
  EXPECT_TRUE(test::fails([&] { interpreted.run(kernels::stumble_after_writing, on_cpu); }, ErrorCode::out_of_range,
                          {"at entity 5:1, ", "it divided an integer by zero"}));
  interpreted.each([](const Cell& cell, const Ledger& ledger) {
    EXPECT_EQ(std::accumulate(ledger.entries.begin(), ledger.entries.end(), 0), cell.seed == 5 ? 1 : 2) << cell.seed;
  });
}

}  // namespace
}  // namespace tangles
