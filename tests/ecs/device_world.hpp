#pragma once

#include <cstdint>

#include "throng/gpu/pipeline.hpp"

#include "ecs/fixture.hpp"
#include "ecs/world/world_state.hpp"
#include "support/gpu.hpp"

namespace throng::test {

struct Pair {
  int first = 0;
  int second = 0;

  friend bool operator==(const Pair&, const Pair&) = default;
};
THRONG_FIELDS(Pair, first, second);

constexpr std::uint32_t chunk_rows = 4096;

constexpr std::uint32_t add_spirv[] =
#include "add.comp.inc"
    ;

/// A world with a context, and one fixed shader in place of the kernel layer.
struct DeviceWorld {
  explicit DeviceWorld(const ContextOptions& options = for_tests()) : gpu(options) {}

  detail::ecs::Coherence& coherence() const { return *state.coherence; }

  /// Adds to every word of `T` on the GPU, in all matching chunks or in those of one page.
  template <class T>
  void add_on_gpu(int amount, Filter filter = {}, std::optional<std::uint32_t> page = {}) {
    const ComponentId id = world.component<T>();
    filter.with.push_back(id);
    state.storage.begin_plan();
    state.storage.expect_writes(state.registry.at(id), world.count(filter));
    const std::uint64_t tick = state.storage.clock++;
    state.storage.for_each_match(filter.with, filter.without, [&](detail::ecs::Archetype& archetype) {
      const std::uint32_t column = archetype.column_of(id);
      for (const auto& chunk : archetype.used_chunks()) {
        if (page.value_or(chunk->page) != chunk->page) continue;
        const Use use = coherence().use(archetype, column, Access::write);
        dispatch(use, coherence().address(*chunk, column), (chunk->count() * sizeof(T) + 3) / 4, amount);
        coherence().wrote(*chunk, column, tick);
      }
    });
  }

  /// Uploads what a GPU system that reads `T` would.
  template <class T>
  void read_on_gpu() {
    const ComponentId id = world.component<T>();
    state.storage.for_each_match({&id, 1}, {}, [&](detail::ecs::Archetype& archetype) {
      dispatch(coherence().use(archetype, archetype.column_of(id), Access::read), 0, 0, 0);
    });
  }

  template <class T>
  void add_to_resource_on_gpu(int amount) {
    detail::ecs::ComponentState& component = state.registry.at(world.component<T>());
    const Use use = coherence().use_resource(component, Access::write);
    dispatch(use, coherence().resource_address(component), (sizeof(T) + 3) / 4, amount);
  }

  void dispatch(Use use, DeviceAddress page, std::uint32_t words, int amount) const {
    const struct {
      DeviceAddress page;
      std::uint32_t words;
      int amount;
    } push{page, words, amount};
    adder.dispatch({.groups = words / 64 + 1, .push = bytes_of(push), .uses = {&use, 1}});
  }

  /// Entity `i` has `A{i}`, and the other values.
  template <class... Parts>
  std::vector<Entity> spawn_numbered(int count, Parts... parts) {
    std::vector<A> values(count);
    for (int i = 0; i < count; ++i) values[i].value = i;
    std::vector<Entity> entities(count);
    world.spawn_many(entities, values, parts...);
    return entities;
  }

  /// What has moved since the last call.
  WorldStatistics moved() { return world.statistics() - std::exchange(seen, world.statistics()); }

  /// Delivers what the present frame asks for.
  void finish_frame() {
    gpu.end_frame();
    gpu.wait();
    gpu.begin_frame();
  }

  Context gpu;
  Pipeline adder{gpu, {.name = "add", .spirv = add_spirv}};
  World world{gpu};
  detail::ecs::WorldState& state = detail::ecs::state_of(world);
  WorldStatistics seen;
};

}  // namespace throng::test
