// An index, a finalizer and a snapshot: walkers who meet are out, and the game is played twice from one save.
#include <cstdio>

#include <throng/ecs/world.hpp>

struct Square {
  int number;
};
THRONG_FIELDS(Square, number);

struct Stride {
  int squares;
};
THRONG_FIELDS(Stride, squares);

int main() {
  using namespace throng;
  World world;
  const auto by_square = world.add_index<Square>("by square");
  world.add_system("walk", [](Square& at, const Stride& stride) { at.number += stride.squares; });
  const auto collide = [by_square](Entity self, const Square& at, Commands commands) {
    if (by_square.find(at).size() > 1) commands.destroy(self);
  };
  world.add_system("collide", collide, {.indexes = {by_square}});
  world.add_finalizer<Square>("announce", [](const Changes& changes) {
    if (!changes.destroyed()) return;
    const int square = changes.removed_value<Square>(changes.entities().front()).number;
    std::printf("%zu out on square %d; ", changes.entities().size(), square);
  });

  world.spawn(Square{0}, Stride{2});
  world.spawn(Square{9}, Stride{-1});
  world.spawn(Square{20}, Stride{1});
  world.sync();
  const std::vector<std::byte> start = world.save();

  const auto play = [&] {
    world.load(start);
    for (int turn = 0; turn < 5; ++turn) world.step();
    return world.hash();
  };
  const std::uint64_t first = play();
  const bool same = play() == first;
  std::puts(same ? "the same both times" : "different");
  return same && world.size() == 1 ? 0 : 1;
}
