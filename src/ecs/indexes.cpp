#include "throng/ecs/any_world.hpp"

#include "core/containers.hpp"
#include "core/fail.hpp"
#include "ecs/index_core.hpp"

namespace throng {

using namespace detail::ecs;
using detail::fail;

namespace {

auto index_named(WorldState& world, std::string_view name) {
  return std::ranges::find_if(world.indexes, [&](const auto& index) { return index && index->name() == name; });
}

void withdraw_index(std::unique_ptr<IndexCore>& index) noexcept {
  if (!index) return;
  for (ComponentState* component : index->observed()) std::erase(component->indexes, index.get());
  index.reset();
}

}  // namespace

AnyIndex AnyWorld::add_index(std::string_view name, std::span<const ComponentId> keys, const Filter& filter) {
  WorldState& world = *state_;
  world.require_idle("add an index");
  if (name.empty()) fail(ErrorCode::invalid_argument, "an index needs a name");
  std::vector<ComponentState*> components;
  for (const ComponentId key : keys) components.push_back(&world.registry.at(key));
  auto index = std::make_unique<IndexCore>(world, name, std::move(components), filter);
  for (ComponentState* component : index->observed()) detail::reserve_more(component->indexes);

  const auto number = static_cast<std::uint32_t>(index_named(world, name) - world.indexes.begin());
  if (number == world.indexes.size()) {
    world.indexes.emplace_back();
  } else if (world.indexes[number]->keys() != index->keys()) {
    fail(ErrorCode::invalid_argument, "index '{}' has other keys; remove it first, or use another name", name);
  }
  withdraw_index(world.indexes[number]);
  for (ComponentState* component : index->observed()) component->indexes.push_back(index.get());
  world.indexes[number] = std::move(index);
  world.reconsider();
  return {world, number};
}

void AnyWorld::remove_index(std::string_view name) {
  state_->require_idle("remove an index");
  const auto index = index_named(*state_, name);
  if (index == state_->indexes.end()) fail(ErrorCode::not_found, "there is no index '{}'", name);
  withdraw_index(*index);
  state_->reconsider();
}

std::span<const Entity> AnyIndex::find_bytes(std::span<const std::span<const std::byte>> keys) const {
  IndexCore& index = world_->index_at(number_);
  if (world_->parallel == 0) {
    index.refresh();
  } else if (!index.declared) {
    fail(ErrorCode::invalid_state, "index '{}' is not declared; list it in SystemOptions::indexes", index.name());
  }
  return index.find(keys);
}

}  // namespace throng
