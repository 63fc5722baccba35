#pragma once

#include <cstddef>
#include <span>

#include "throng/ecs/any_commands.hpp"
#include "throng/ecs/component.hpp"

namespace throng {

/// Changes to make at the next sync point. `AnyCommands` gives the contracts, and what needs no type.
class Commands : public AnyCommands {
 public:
  using AnyCommands::AnyCommands;
  using AnyCommands::remove;

  /// In a system whose rows are split across workers, the result is provisional: commands can use it at once, and the
  /// sync point replaces it in the `Entity` fields of described values. Elsewhere it is the entity, alive from then.
  template <class... Parts>
  THRONG_DETAIL_ON_DEVICE(command)
  Entity spawn(Parts... parts) const {
    return record_spawn(detail::ecs::list_of<Parts...>, detail::ecs::addresses_of(parts...).data());
  }

  /// Adds the components, or overwrites those that the entity has by then.
  template <class... Parts>
  THRONG_DETAIL_ON_DEVICE(command)
  void add(Entity entity, Parts... parts) const {
    record(Verb::add, entity, detail::ecs::list_of<Parts...>, detail::ecs::addresses_of(parts...).data());
  }

  /// Overwrites those of the components that the entity has by then.
  template <class... Parts>
  THRONG_DETAIL_ON_DEVICE(command)
  void set(Entity entity, Parts... parts) const {
    record(Verb::set, entity, detail::ecs::list_of<Parts...>, detail::ecs::addresses_of(parts...).data());
  }

  template <class... Parts>
  THRONG_DETAIL_ON_DEVICE(command)
  void remove(Entity entity) const {
    record(Verb::remove, entity, detail::ecs::list_of<Parts...>, nullptr);
  }
};

}  // namespace throng
