#include "ecs/storage/entity_table.hpp"

#include <algorithm>

#include "throng/ecs/parameters.hpp"

#include "core/fail.hpp"
#include "core/platform.hpp"

namespace throng::detail::ecs {

void EntityTable::grow(std::size_t room_wanted) {
  if (room_wanted > free_count_ + (max_entities - used_)) {
    fail(ErrorCode::limit_exceeded, "a world holds at most {} entities: {} ids are left, and {} were asked for",
         max_entities, free_count_ + (max_entities - used_), room_wanted);
  }
  const std::size_t needed = capacity() + room_wanted - room();
  const std::size_t size = std::min(std::max({needed, capacity() * 2, std::size_t{64}}), max_entities);
  free_.resize(size);
  slots_.resize(size);
}

void EntityTable::take(std::span<Entity> entities, std::uint32_t place) noexcept {
  const std::size_t reused = std::min(entities.size(), free_count_);
  Slot* const slots = slots_.data();
  const Entity* const end = entities.data() + entities.size();
  constexpr std::ptrdiff_t look_ahead = 256;
  const std::uint32_t* const bottom = free_.data();
  const std::uint32_t* top = bottom + free_count_;
  for (Entity& entity : entities.first(reused)) {
    const std::uint32_t index = *--top;
    if (top - bottom > look_ahead) platform::prefetch(&slots[top[-look_ahead]]);
    platform::prefetch(&entity + std::min(look_ahead, end - &entity));
    entity = {index, slots[index].generation};
    slots[index].place = place++;
  }
  auto index = static_cast<std::uint32_t>(used_);
  for (Entity& entity : entities.subspan(reused)) {
    entity = {index, 1};
    slots[index++] = {1, place++};
  }
  free_count_ -= reused;
  lowest_free = std::min(lowest_free, free_count_);
  used_ = index;
}

void EntityTable::restore(std::span<const std::uint32_t> generations, std::span<const std::uint32_t> free_list) {
  grow(generations.size());
  for (const std::uint32_t generation : generations) slots_[used_++].generation = generation;
  for (const std::uint32_t index : free_list) free_[free_count_++] = index;
  may_be_worn_ = true;
}

bool EntityTable::has_worn_slot() noexcept {
  if (!may_be_worn_) return false;
  const auto is_worn = [](const Slot& slot) { return slot.generation > worn_generation; };
  if (last_worn_ < used_ && is_worn(slots_[last_worn_])) return true;
  last_worn_ = static_cast<std::size_t>(std::ranges::find_if(used(), is_worn) - used().begin());
  return may_be_worn_ = last_worn_ != used_;
}

std::string entity_text(Entity entity) { return fmt::format("entity {}:{}", entity.index, entity.generation); }

void raise_stale(const Locator& locator, Entity entity, std::string_view action) {
  if (!entity) fail(ErrorCode::stale_handle, "cannot {} the null entity", action);
  if (is_provisional(entity)) {
    fail(ErrorCode::stale_handle, "cannot {} a provisional entity: only commands know it, until the next sync point",
         action);
  }
  const bool awaited = entity.index < locator.slot_count && locator.slots[entity.index].generation == entity.generation;
  fail(ErrorCode::stale_handle, "cannot {} {}: {}", action, entity_text(entity),
       awaited ? "it is not alive yet; what commands spawn appears at the next sync point"
               : "it has been destroyed, or is from another world");
}

void raise_missing(const Locator& locator, Entity entity, std::string_view component) {
  if (locator.place_of(entity) == nowhere) raise_stale(locator, entity, fmt::format("reach {} of", component));
  fail(ErrorCode::not_found, "{} has no {}; add it, or ask has first", entity_text(entity), component);
}

void raise_absent(std::string_view component) {
  fail(ErrorCode::not_found, "there is no {} for this row; ask has() first", component);
}

}  // namespace throng::detail::ecs
