#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "throng/core/detail/device_operation.hpp"
#include "throng/ecs/component_type.hpp"
#include "throng/ecs/entity.hpp"

namespace throng {

namespace detail::ecs {
class CommandBuffer;
enum class Verb : std::uint8_t { spawn, add, set, remove, destroy };
}  // namespace detail::ecs

/// Records changes for the next sync point. They take effect in the order of their systems, then of their rows, except
/// that destroys come last. One aimed at a dead entity does nothing. One that the world refuses is left out, and the
/// sync point throws its error after applying the rest.
///
/// It is a view, passed by value. One given to a system or finalizer is valid during that call.
class THRONG_DETAIL_ON_DEVICE(parameter) AnyCommands {
 public:
  explicit AnyCommands(detail::ecs::CommandBuffer& buffer) noexcept : buffer_(&buffer) {}

  THRONG_DETAIL_ON_DEVICE(ordered) void destroy(Entity entity) const;

  /// For described components and tags.
  void add_bytes(Entity entity, ComponentId component, std::span<const std::byte> value) const;
  void set_bytes(Entity entity, ComponentId component, std::span<const std::byte> value) const;
  void remove(Entity entity, ComponentId component) const;

 protected:
  using Verb = detail::ecs::Verb;

  Entity record_spawn(const detail::ecs::ComponentList& list, void* const* values) const;
  void record(Verb verb, Entity entity, const detail::ecs::ComponentList& list, void* const* values) const;

 private:
  detail::ecs::CommandBuffer* buffer_;
};

}  // namespace throng
