#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include <gmock/gmock.h>

#include "ecology.kernels.hpp"
#include "support/gpu.hpp"

namespace ecology {

using throng::Context;
using throng::on_cpu;
using throng::on_gpu;
using throng::World;

/// Entities with the seeds `first` and on.
template <class... Parts>
void populate(World& world, uint count, uint first = 0, const Parts&... parts) {
  std::vector<Life> lives(count);
  for (Life& life : lives) life.seed = first++;
  world.spawn_many(count, lives, parts...);
}

/// Asks for nothing that would make the CPU catch up.
inline bool rows_are_ahead(const World& world) {
  return std::ranges::any_of(world.archetypes(), &throng::ArchetypeInfo::rows_ahead);
}

/// A world on the CPU alone, which defines what is right, and one whose kernels can run on the GPU.
struct Twins {
  explicit Twins(Context& gpu = throng::test::shared_context()) : mixed(gpu) {}

  template <class Change>
  void both(const Change& change) {
    change(plain);
    change(mixed);
  }
  template <class Kernel, class... Arguments>
  void add(const std::string& name, const Kernel& kernel, Arguments... arguments) {
    plain.add_system(name, kernel, on_cpu, arguments...);
    mixed.add_system(name, kernel, on_gpu, arguments...);
  }
  template <class Kernel, class... Arguments>
  void run(const Kernel& kernel, Arguments... arguments) {
    plain.run(kernel, on_cpu, arguments...);
    mixed.run(kernel, on_gpu, arguments...);
  }
  void step(int ticks = 1) {
    for (int tick = 0; tick < ticks; ++tick) both([](World& world) { world.step(); });
  }
  void compare() {
    ASSERT_EQ(mixed.size(), plain.size());
    ASSERT_EQ(mixed.select<>(), plain.select<>());
    ASSERT_EQ(mixed.hash(), plain.hash());
  }

  World plain;
  World mixed;
};

}  // namespace ecology
