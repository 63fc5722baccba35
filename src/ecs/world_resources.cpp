// A world's resources.
#include "throng/ecs/any_world.hpp"

#include "core/fail.hpp"
#include "ecs/coherence.hpp"
#include "ecs/fetch.hpp"

namespace throng {

using namespace detail::ecs;
using detail::fail;

namespace {

/// Null if there is no such resource.
const std::byte* resource_if_any(WorldState& world, const ComponentState* component, std::string_view action) {
  if (component == nullptr || !world.storage->of(*component).resource) return nullptr;
  ResourceValue& resource = *world.storage->of(*component).resource;
  fetch_resource(world, resource, action);
  return resource.read();
}

[[noreturn]] void raise_unset(std::string_view resource) {
  fail(ErrorCode::not_found, "the resource {} is not set; call set_resource first", resource);
}

void put_resource(WorldState& world, ComponentState& component, void* value) {
  std::unique_ptr<ResourceValue>& resource = world.storage->of(component).resource;
  if (resource) {
    component.destroy(resource->write());
    component.move(resource->write(), value);
    if (resource->cell.ahead) world.coherence->catch_up(ColumnSlice::of(*resource));
  } else {
    resource =
        std::make_unique<ResourceValue>(component, world.arena, [&](std::byte* to) { component.move(to, value); });
  }
}

}  // namespace

void AnyWorld::set_resource_value(const Type& type, void* value) {
  state_->require_own_thread("set a resource");
  put_resource(*state_, state_->intern(type), value);
}

void AnyWorld::set_resource_bytes(ComponentId component, std::span<const std::byte> value) {
  state_->require_own_thread("set a resource");
  ComponentState& known = state_->registry.at(component);
  if (known.size == 0) fail(ErrorCode::invalid_argument, "{} is a tag, and a resource needs a value", known.name);
  known.require_bytes(value.size());
  put_resource(*state_, known, const_cast<std::byte*>(value.data()));
}

const void* AnyWorld::find_resource_value(const Type& type) const {
  return resource_if_any(*state_, state_->find(type), "resource");
}

const void* AnyWorld::get_resource(const Type& type) const {
  const void* value = find_resource_value(type);
  if (value == nullptr) raise_unset(type.name);
  return value;
}

void* AnyWorld::edit_resource_value(const Type& type) {
  state_->require_own_thread("edit a resource");
  if (resource_if_any(*state_, state_->find(type), "edit_resource") == nullptr) raise_unset(type.name);
  return state_->storage->of(state_->intern(type)).resource->write();
}

std::span<const std::byte> AnyWorld::resource_bytes(ComponentId component) const {
  const ComponentState& known = state_->registry.at(component);
  known.require_bytes(known.size);
  const std::byte* value = resource_if_any(*state_, &known, "resource");
  return {value, value != nullptr ? known.size : 0};
}

void AnyWorld::remove_resource(ComponentId component) {
  state_->require_no_iteration("remove a resource");
  const ComponentState& known = state_->registry.at(component);
  std::unique_ptr<ResourceValue>& resource = state_->storage->of(known).resource;
  if (!resource) return;
  known.require_code();
  if (state_->coherence) state_->coherence->forget_resource(*resource);
  resource.reset();
}

}  // namespace throng
