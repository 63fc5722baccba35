#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "throng/core/function_ref.hpp"

#include "ecs/common/activity.hpp"
#include "ecs/components/registry.hpp"
#include "ecs/storage/archetype.hpp"
#include "ecs/storage/device_slots.hpp"
#include "ecs/storage/links.hpp"

namespace throng::detail::ecs {

/// The value of a resource, held as a column of one row so that it reaches the device as any column does.
struct ResourceValue {
  /// `construct` makes the value in the memory it is given.
  ResourceValue(ComponentState& component, std::pmr::memory_resource& memory, FunctionRef<void(std::byte*)> construct)
      : column(component, 1, memory), cell{column.provide(0, 1, 0), component.size} {
    construct(cell.data);
  }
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

/// Whatever can bring a world's rows back while they are ahead on the device.
class RowKeeper {
 public:
  virtual ~RowKeeper() = default;

  /// A counted wait. `action` stands for who waits, unless a system or finalizer is running.
  virtual void catch_up(std::string_view action) = 0;
};

/// Owns a world's data, which is what a snapshot replaces: entities, archetypes, links and resources, with the counters
/// that stamp their changes. It finds things and makes room for them; the `structure` folder changes rows. It is also
/// the `Locator` through which inline code reads values, and keeps that current.
class Storage : public Locator {
 public:
  /// Where one component's data is.
  struct PerComponent {
    std::vector<const std::byte*> addresses;  ///< See `Addresses`. Empty while no archetype has the component.
    std::vector<Archetype*> archetypes;       ///< In the order of `archetypes()`.
    Links links;
    std::unique_ptr<ResourceValue> resource;
  };

  Storage(Registry& components, Activity& current, std::pmr::memory_resource& pages);

  /// To be called before anything is asked of entities or rows, other than by a dispatch that can do with bounds.
  void catch_up(std::string_view action) const {
    if (rows_ahead) [[unlikely]] {
      keeper->catch_up(action);
    }
  }

  /// Exchanges entities, archetypes and resources with a storage that a snapshot was loaded into.
  void swap_content(Storage& loaded) noexcept;

  /// The type's component, registered if this is its first use.
  ComponentState& intern(const ComponentType& type) {
    ComponentState* component = registry.find_known(type);
    return component != nullptr ? *component : define(type);
  }
  ComponentState& intern(const Schema& schema) {
    expect_component();
    return registry.define(schema);
  }
  ComponentState& intern_tag(std::string_view name) {
    expect_component();
    return registry.define_tag(name);
  }
  /// Null for a term that names none.
  ComponentState* component_of(const Term& term) {
    if (term.type != nullptr) return &intern(*term.type);
    return term.id != ComponentId{} ? &registry.at(term.id) : nullptr;
  }
  /// Null if the world has no component of that name. Safe inside systems.
  ComponentState* find_component(const ComponentType& type);
  /// To be called before the registry is given a new component.
  void expect_component();
  /// For when a component has gained or lost a role, such as being watched. Edges are made anew.
  void roles_changed() noexcept;
  /// Brings the `Locator` up to date.
  void publish() noexcept;

  [[nodiscard]] const PerComponent& of(const ComponentState& component) const noexcept {
    return per_component_[number_of(component.id)];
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
  /// The same for each of their chunks that has entities.
  template <class Visit>
  void for_each_chunk(std::span<const ComponentId> with, std::span<const ComponentId> without, Visit&& visit) const {
    for_each_match(with, without, [&](const Archetype& match) {
      for (const auto& chunk : match.used_chunks()) visit(*chunk);
    });
  }
  [[nodiscard]] std::uint32_t count(std::span<const ComponentId> with, std::span<const ComponentId> without) const;
  void select(std::span<const ComponentId> with, std::span<const ComponentId> without, std::vector<Entity>& into) const;

  /// By number.
  [[nodiscard]] Chunk* const* chunks() const noexcept { return chunks_.data(); }
  /// One more than the highest number that a chunk has had.
  [[nodiscard]] std::uint32_t chunk_number_end() const noexcept { return number_end_; }
  /// For a place that is somewhere.
  [[nodiscard]] RowAt at(std::uint32_t place) const noexcept { return {chunks_[chunk_of(place)], row_of(place)}; }
  /// Throws for an entity that is not alive. `action` completes "cannot".
  [[nodiscard]] RowAt locate(Entity entity, std::string_view action) const {
    const std::uint32_t place = place_of(entity);
    if (place == nowhere) [[unlikely]] {
      raise_stale(*this, entity, action);
    }
    return at(place);
  }
  /// For a live entity.
  [[nodiscard]] RowAt row_of_entity(std::uint32_t index) const noexcept { return at(entities[index].place); }
  [[nodiscard]] Entity entity_at(std::uint32_t index) const noexcept { return {index, entities[index].generation}; }

  /// Starts an operation that makes room for all of its steps before it takes the first.
  void begin_plan() noexcept { ++plan; }
  /// Makes room, within the plan, for finalizers and indexes to hear of `count` changes to the component, of which
  /// `removals` take a value away.
  void expect_writes(const ComponentState& component, std::size_t count, std::size_t removals = 0);
  void reserve_entities(std::size_t count) {
    if (entities.room() < count) [[unlikely]] {
      entities.grow(count);
      publish();
    }
  }
  /// Makes room for `rows` rows in all.
  void reserve_rows(Archetype& archetype, std::size_t rows);
  /// The same for the device alone: the chunks that it adds get their CPU memory from a later `reserve_rows`.
  void reserve_chunks(Archetype& archetype, std::size_t rows);
  /// Gives back the chunks that hold no entities.
  void trim();

  /// To be called for each slot whose place changes.
  void mark_slot(std::uint32_t index) const noexcept {
    if (device_slots) device_slots->mark(index);
  }

  Registry& registry;
  Activity& activity;
  std::pmr::memory_resource& memory;
  /// Direct writes are stamped with this. A system's run takes its value, and moves it on.
  std::uint64_t clock = 1;
  std::uint64_t revision = 1;  ///< Rises with every structural change.
  std::uint64_t loads = 0;     ///< Of snapshots, each of which can set the clock and all stamps back.
  std::uint64_t plan = 0;      ///< Tells one operation's `Demand`s from the next one's.
  /// Set by whoever caches addresses of rows or edges between calls. It is cleared when memory moves, when edges are
  /// made anew, and when a column is attached or detached.
  bool addresses_cached = false;
  EntityTable entities;
  RowKeeper* keeper = nullptr;
  std::unique_ptr<DeviceSlots> device_slots;  ///< While there is one, every archetype is mirrored.

 private:
  [[nodiscard]] std::span<Archetype* const> candidates(std::span<const ComponentId> with) const noexcept;
  ComponentState& define(const ComponentType& type);
  void grow_chunk(Archetype& archetype, std::uint32_t page, std::uint32_t capacity);
  void add_chunk(Archetype& archetype, std::uint32_t capacity);
  void add_chunk_numbers();
  void set_addresses(const Chunk& chunk, bool present) noexcept;

  std::vector<Chunk*> chunks_;  // By number.
  std::vector<std::uint32_t> free_numbers_;
  std::uint32_t number_end_ = 1;
  std::vector<const std::byte*> no_addresses_;
  std::deque<PerComponent> per_component_;
  std::vector<std::unique_ptr<Archetype>> owned_;
  std::vector<Archetype*> archetypes_;
};

}  // namespace throng::detail::ecs
