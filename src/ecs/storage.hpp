#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "throng/core/function_ref.hpp"

#include "ecs/archetype.hpp"
#include "ecs/device_slots.hpp"
#include "ecs/entity_table.hpp"
#include "ecs/links.hpp"
#include "ecs/move_run.hpp"
#include "ecs/registry.hpp"

namespace throng::detail::ecs {

/// A resource's one value.
struct ResourceValue {
  /// `construct` makes the value in the memory it is given.
  ResourceValue(ComponentState& component, std::pmr::memory_resource& memory, FunctionRef<void(std::byte*)> construct)
      : column(component, 1, memory), cell{column.provide(0, 1, 0), component.size} {
    construct(cell.data);
  }
  ResourceValue(const ResourceValue&) = delete;
  ResourceValue& operator=(const ResourceValue&) = delete;
  ~ResourceValue() { column.component().destroy(cell.data); }

  /// It must have been fetched, unless all of it is to be overwritten.
  [[nodiscard]] const std::byte* read() const noexcept { return cell.data; }
  [[nodiscard]] std::byte* write() noexcept {
    column.mark(0, 0, column.component().size);
    return cell.data;
  }

  Column column;
  Cell cell;
};

/// A world's data, apart from what is declared about it: what a snapshot replaces. It makes room and finds things;
/// rows.hpp changes rows.
class Storage {
 public:
  struct PerComponent {
    std::vector<const std::byte*> addresses;  ///< See `Addresses`. Empty while no archetype has the component.
    std::vector<Archetype*> archetypes;       ///< In the order of `archetypes()`.
    Links links;
    std::unique_ptr<ResourceValue> resource;
  };

  Storage(Registry& registry, std::pmr::memory_resource& memory, MoveRun& move_run);

  /// Keeps the locator current from now on.
  void publish_to(Locator& locator) noexcept;
  void publish() noexcept;

  /// Makes room for the components with numbers below `count`.
  void cover(std::size_t count) {
    if (per_component_.size() < count) per_component_.resize(count);
  }
  [[nodiscard]] PerComponent& of(const ComponentState& component) noexcept {
    return per_component_[number_of(component.id)];
  }
  [[nodiscard]] Addresses addresses(const ComponentState& component) noexcept {
    return of(component).addresses.empty() ? no_addresses_.data() : of(component).addresses.data();
  }

  /// The one with no components, from which spawning starts.
  [[nodiscard]] Archetype& root() const noexcept { return *archetypes_.front(); }
  /// Made if there is none.
  Archetype& archetype(const ComponentSet& components);
  /// Sorted by their components' names: an order that does not depend on the world's history.
  [[nodiscard]] std::span<Archetype* const> archetypes() const noexcept { return archetypes_; }

  /// Calls `visit(archetype)` for each that has entities and passes the filter, in order.
  template <class Visit>
  void for_each_match(std::span<const ComponentId> with, std::span<const ComponentId> without, Visit&& visit) const {
    for (Archetype* candidate : candidates(with)) {
      if (candidate->size != 0 && candidate->matches(with, without)) visit(*candidate);
    }
  }
  [[nodiscard]] std::uint32_t count(std::span<const ComponentId> with, std::span<const ComponentId> without) const;
  void select(std::span<const ComponentId> with, std::span<const ComponentId> without, std::vector<Entity>& into) const;

  /// By number.
  [[nodiscard]] Chunk* const* chunks() const noexcept { return chunks_.data(); }
  /// One more than the highest number that a chunk has had.
  [[nodiscard]] std::uint32_t chunk_number_end() const noexcept { return number_end_; }
  /// For a place that is somewhere.
  [[nodiscard]] RowAt at(std::uint32_t place) const noexcept { return {chunks_[chunk_of(place)], row_of(place)}; }
  /// For a live entity.
  [[nodiscard]] RowAt row_of_entity(std::uint32_t index) noexcept { return at(entities[index].place); }
  [[nodiscard]] Entity entity_at(std::uint32_t index) noexcept { return {index, entities[index].generation}; }

  void reserve_entities(std::size_t count) {
    if (entities.room() < count) [[unlikely]] {
      entities.grow(count);
      publish();
    }
  }
  /// Makes room for `rows` rows in all.
  void reserve_rows(Archetype& archetype, std::size_t rows) {
    if (archetype.capacity < rows) [[unlikely]] {
      grow(archetype, rows);
    }
  }
  void trim();

  /// To be called for each slot whose place changes.
  void mark_slot(std::uint32_t index) const noexcept {
    if (device_slots) device_slots->mark(index);
  }

  EntityTable entities;
  std::unique_ptr<DeviceSlots> device_slots;  ///< While there is one, every archetype is mirrored.

 private:
  [[nodiscard]] std::span<Archetype* const> candidates(std::span<const ComponentId> with) const noexcept;
  void grow(Archetype& archetype, std::size_t rows);
  void grow_first_chunk(Archetype& archetype, std::uint32_t capacity);
  void add_chunk(Archetype& archetype, std::uint32_t capacity);
  void add_chunk_numbers();
  void set_addresses(const Chunk& chunk, bool present) noexcept;

  Registry& registry_;
  std::pmr::memory_resource& memory_;
  MoveRun& move_run_;
  Locator* locator_ = nullptr;
  std::vector<Chunk*> chunks_;  // By number.
  std::vector<std::uint32_t> free_numbers_;
  std::uint32_t number_end_ = 1;
  std::vector<const std::byte*> no_addresses_;
  std::deque<PerComponent> per_component_;
  std::vector<std::unique_ptr<Archetype>> owned_;
  std::vector<Archetype*> archetypes_;
};

}  // namespace throng::detail::ecs
