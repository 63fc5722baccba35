#include "ecs/structure/resources.hpp"

#include "ecs/device/fetch.hpp"

namespace throng::detail::ecs {

const std::byte* resource_if_any(Storage& storage, Coherence* coherence, const ComponentState* component,
                                 std::string_view action) {
  if (component == nullptr || !storage.of(*component).resource) return nullptr;
  ResourceValue& resource = *storage.of(*component).resource;
  fetch_resource(coherence, resource, action);
  return resource.read();
}

void put_resource(Storage& storage, Coherence* coherence, ComponentState& component, void* value) {
  std::unique_ptr<ResourceValue>& resource = storage.of(component).resource;
  if (resource) {
    component.destroy(resource->write());
    component.move(resource->write(), value);
    if (resource->cell.ahead) coherence->catch_up(ColumnSlice::of(*resource));
  } else {
    resource =
        std::make_unique<ResourceValue>(component, storage.memory, [&](std::byte* to) { component.move(to, value); });
  }
}

void erase_resource(Storage& storage, Coherence* coherence, const ComponentState& component) noexcept {
  std::unique_ptr<ResourceValue>& resource = storage.of(component).resource;
  if (coherence != nullptr) coherence->forget_resource(*resource);
  resource.reset();
}

}  // namespace throng::detail::ecs
