#pragma once

#include "throng/ecs/any_changes.hpp"
#include "throng/ecs/commands.hpp"

namespace throng {

/// What a finalizer is given. `AnyChanges` gives the contracts, and what needs no type.
class Changes : public AnyChanges {
 public:
  using AnyChanges::added;
  using AnyChanges::changed;
  using AnyChanges::removed;

  explicit Changes(const AnyChanges& changes) noexcept : AnyChanges(changes) {}

  template <class T>
  [[nodiscard]] bool added() const {
    return added(id_of(detail::ecs::type_of<T>));
  }
  template <class T>
  [[nodiscard]] bool removed() const {
    return removed(id_of(detail::ecs::type_of<T>));
  }
  template <class T>
  [[nodiscard]] bool changed() const {
    return changed(id_of(detail::ecs::type_of<T>));
  }

  /// The value that one of these entities had when the component was removed.
  template <class T>
  [[nodiscard]] const T& removed_value(Entity entity) const {
    static_assert(!detail::ecs::is_tag<T>, "a tag has no value");
    return *reinterpret_cast<const T*>(removed_bytes(entity, id_of(detail::ecs::type_of<T>)).data());
  }

  /// These are applied, and finalizers run again, before the sync point ends.
  [[nodiscard]] Commands commands() const noexcept { return Commands(buffer()); }
};

}  // namespace throng
