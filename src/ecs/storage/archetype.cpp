#include "ecs/storage/archetype.hpp"

#include <bit>

#include "core/fail.hpp"

namespace throng::detail::ecs {

Archetype::Archetype(ComponentSet set, ComponentState& entity_column, std::pmr::memory_resource& memory)
    : components(std::move(set)) {
  constexpr std::uint32_t largest_page = 512u << 10;
  std::uint32_t widest = entity_column.size;
  for (const ComponentState* component : components) widest = std::max(widest, component->size);
  shift = static_cast<std::uint32_t>(std::bit_width(std::clamp(largest_page / widest, 1u, max_chunk_rows))) - 1;
  row_mask = chunk_rows() - 1;

  columns.reserve(components.size() + 1);
  columns.emplace_back(entity_column, chunk_rows(), memory);
  for (ComponentState* component : components) {
    const std::size_t number = number_of(component->id);
    if (column_by_id.size() <= number) column_by_id.resize(number + 1, absent);
    column_by_id[number] = component->size != 0 ? static_cast<std::uint32_t>(columns.size()) : 0;
    if (component->size != 0) columns.emplace_back(*component, chunk_rows(), memory);
  }
  roles_changed();
}

Archetype::~Archetype() {
  for (std::size_t column = 1; column < columns.size(); ++column) destroy_values(column, 0, size);
}

bool Archetype::matches(std::span<const ComponentId> with, std::span<const ComponentId> without) const noexcept {
  const auto present = [this](ComponentId id) { return has(id); };
  return std::ranges::all_of(with, present) && std::ranges::none_of(without, present);
}

void Archetype::require_unlocked(const ComponentState& component, std::string_view writer) const {
  if (!component.lock || !has(component.lock->by)) return;
  fail(ErrorCode::invalid_state, "{} cannot write the {} of {}", writer, component.name, component.lock->advice);
}

void Archetype::destroy_values(std::size_t column, std::uint32_t first, std::uint32_t count) noexcept {
  const ComponentState& component = columns[column].component();
  if (component.trivial) return;
  for (std::uint32_t row = first; row < first + count; ++row) component.destroy(at(row).value(column));
}

void Archetype::roles_changed() noexcept {
  plain = std::ranges::all_of(components, &ComponentState::plain);
  last_edge = nullptr;
  edges.clear();
}

}  // namespace throng::detail::ecs
