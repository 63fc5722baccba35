#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "throng/ecs/entity.hpp"

namespace throng::detail::ecs {

struct ComponentState;

/// A running total of the room that one operation needs, so that all of it can be reserved before the first change. It
/// starts again from zero whenever it is given a new plan number.
class Demand {
 public:
  /// The total so far for this `plan`, a number that each operation takes anew.
  std::size_t add(std::uint64_t plan, std::size_t count) noexcept {
    if (plan_ != plan) total_ = 0;
    plan_ = plan;
    return total_ += count;
  }

 private:
  std::uint64_t plan_ = 0;
  std::size_t total_ = 0;
};

/// Records which entities have gained, lost or written one watched component since finalizers last ran, and keeps the
/// values that were removed. Noting cannot fail once `expect` has made room.
class Journal {
 public:
  /// The net change for one entity.
  struct Change {
    Entity entity;
    bool added = false;
    bool removed = false;
    bool changed = false;
    std::uint32_t removed_at = 0;
  };

  explicit Journal(const ComponentState& component) noexcept : component_(component) {}
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  /// Makes room for this many more entities to be noted, of which `removals` lose a value.
  void expect(std::uint64_t plan, std::size_t entities, std::size_t removals, std::size_t slot_count);
  void note_added(Entity entity) noexcept { note(entity, Kind::added); }
  void note_written(Entity entity) noexcept;
  /// Moves from `value`.
  void note_removed(Entity entity, void* value) noexcept;
  [[nodiscard]] bool empty() const noexcept { return events_.empty(); }

  /// Works out `changes` from the notes. It can be done again if a later step fails.
  void settle();
  /// By rising entity.
  [[nodiscard]] std::span<const Change> changes() const noexcept { return changes_; }
  /// Null if the entity's value was not removed.
  [[nodiscard]] const Change* find_removal(Entity entity) const noexcept;
  [[nodiscard]] std::span<const std::byte> removed_value(const Change& change) const noexcept;

  void clear_notes() noexcept;
  void clear_removed_values() noexcept;

 private:
  enum class Kind : std::uint8_t { added, written, removed };
  /// One note. `order` keeps an entity's notes in sequence when they are sorted.
  struct Event {
    Entity entity;
    std::size_t order = 0;
    std::uint32_t removed_at = 0;
    Kind kind = Kind::added;
  };

  void note(Entity entity, Kind kind) noexcept { events_.push_back({entity, events_.size(), removed_count_, kind}); }
  void grow_removed(std::size_t capacity);

  const ComponentState& component_;
  std::vector<Event> events_;
  std::vector<bool> written_;  // By entity index: one note of a write is enough.
  std::vector<Change> changes_;
  std::byte* removed_ = nullptr;
  std::uint32_t removed_count_ = 0;
  std::size_t removed_capacity_ = 0;
  Demand event_demand_;
  Demand removed_demand_;
};

}  // namespace throng::detail::ecs
