#include "ecs/components/journal.hpp"

#include <algorithm>
#include <new>
#include <tuple>

#include "core/containers.hpp"

namespace throng::detail::ecs {

Journal::~Journal() {
  clear_removed_values();
  ::operator delete(removed_, std::align_val_t{component_.alignment});
}

void Journal::expect(std::uint64_t plan, std::size_t entities, std::size_t removals, std::size_t slot_count) {
  if (written_.size() < slot_count) written_.resize(slot_count);
  reserve_more(events_, event_demand_.add(plan, entities + removals));
  const std::size_t needed = removed_count_ + removed_demand_.add(plan, removals);
  if (needed > removed_capacity_) grow_removed(std::max(needed, removed_capacity_ * 2));
}

void Journal::grow_removed(std::size_t capacity) {
  const std::align_val_t alignment{component_.alignment};
  auto* larger =
      static_cast<std::byte*>(::operator new(std::max<std::size_t>(capacity * component_.size, 1), alignment));
  component_.relocate(larger, removed_, removed_count_);
  ::operator delete(removed_, alignment);
  removed_ = larger;
  removed_capacity_ = capacity;
}

void Journal::note_written(Entity entity) noexcept {
  if (written_[entity.index]) return;
  written_[entity.index] = true;
  note(entity, Kind::written);
}

void Journal::note_removed(Entity entity, void* value) noexcept {
  note(entity, Kind::removed);
  component_.move(removed_ + std::size_t{removed_count_++} * component_.size, value);
}

void Journal::settle() {
  changes_.clear();
  std::ranges::sort(events_, {}, [](const Event& event) { return std::tie(event.entity, event.order); });
  for (auto event = events_.begin(); event != events_.end();) {
    Change change{event->entity};
    const bool had = event->kind != Kind::added;
    bool has = had;
    for (; event != events_.end() && event->entity == change.entity; ++event) {
      has = event->kind != Kind::removed;
      if (has || !had || change.removed) continue;
      change.removed = true;
      change.removed_at = event->removed_at;
    }
    change.added = has && (!had || change.removed);
    change.changed = has && !change.added;
    if (had || has) changes_.push_back(change);
  }
}

const Journal::Change* Journal::find_removal(Entity entity) const noexcept {
  const auto change = std::ranges::lower_bound(changes_, entity, {}, &Change::entity);
  return change != changes_.end() && change->entity == entity && change->removed ? &*change : nullptr;
}

std::span<const std::byte> Journal::removed_value(const Change& change) const noexcept {
  return {removed_ + std::size_t{change.removed_at} * component_.size, component_.size};
}

void Journal::clear_notes() noexcept {
  for (const Event& event : events_) written_[event.entity.index] = false;
  events_.clear();
}

void Journal::clear_removed_values() noexcept {
  for (std::size_t i = 0; i < removed_count_; ++i) component_.destroy(removed_ + i * component_.size);
  removed_count_ = 0;
}

}  // namespace throng::detail::ecs
