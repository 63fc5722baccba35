#include "ecs/indexes/index_list.hpp"

#include "core/containers.hpp"
#include "core/fail.hpp"

namespace throng::detail::ecs {

std::uint32_t IndexList::number_of(std::string_view name) const noexcept {
  const auto found = std::ranges::find_if(indexes_, [&](const auto& index) { return index && index->name() == name; });
  return static_cast<std::uint32_t>(found - indexes_.begin());
}

void IndexList::erase(std::uint32_t number) noexcept {
  const std::unique_ptr<EntityIndex> index = std::move(indexes_[number]);
  for (ComponentState* component : index->observed()) std::erase(component->indexes, &index->touched);
}

AnyIndex IndexList::add(std::string_view name, std::span<const ComponentId> keys, const Filter& filter) {
  storage_.activity.require_idle("add an index");
  if (name.empty()) fail(ErrorCode::invalid_argument, "an index needs a name");
  std::vector<ComponentState*> components;
  for (const ComponentId key : keys) components.push_back(&storage_.registry.at(key));
  auto index = std::make_unique<EntityIndex>(storage_, coherence_, executor_, name, std::move(components), filter);
  for (ComponentState* component : index->observed()) reserve_more(component->indexes);

  const std::uint32_t number = number_of(name);
  if (number == indexes_.size()) {
    indexes_.emplace_back();
  } else if (indexes_[number]->keys() == index->keys()) {
    erase(number);
  } else {
    fail(ErrorCode::invalid_argument, "index '{}' has other keys; remove it first, or use another name", name);
  }
  for (ComponentState* component : index->observed()) component->indexes.push_back(&index->touched);
  indexes_[number] = std::move(index);
  storage_.roles_changed();
  return {*this, number};
}

void IndexList::remove(std::string_view name) {
  storage_.activity.require_idle("remove an index");
  const std::uint32_t number = number_of(name);
  if (number == indexes_.size()) fail(ErrorCode::not_found, "there is no index '{}'", name);
  erase(number);
  storage_.roles_changed();
}

EntityIndex& IndexList::at(const AnyIndex& index) const {
  if (index.list_ != this) fail(ErrorCode::invalid_argument, "the index belongs to another world");
  if (!indexes_[index.number_]) fail(ErrorCode::stale_handle, "the index has been removed");
  return *indexes_[index.number_];
}

}  // namespace throng::detail::ecs

namespace throng {

std::span<const Entity> AnyIndex::find_bytes(std::span<const std::span<const std::byte>> keys) const {
  detail::ecs::EntityIndex& index = list_->at(*this);
  if (list_->storage_.activity.parallel == 0) {
    index.refresh();
  } else if (!index.declared) {
    detail::fail(ErrorCode::invalid_state, "index '{}' is not declared; list it in SystemOptions::indexes",
                 index.name());
  }
  return index.find(keys);
}

}  // namespace throng
