#pragma once

#include <array>
#include <map>
#include <ranges>
#include <string>
#include <unordered_map>
#include <vector>

#include "ecs/components/component_state.hpp"

namespace throng::detail::ecs {

/// A world's component types, found by id, by name or by C++ type, and what is declared about them: references, rules
/// and watchers. It holds no values, and so outlasts a load.
class Registry {
 public:
  /// The component that `Locator::known` has at the same position.
  struct Cached {
    std::uint64_t key = 0;
    ComponentState* component = nullptr;
  };

  /// `world` is told when a library that it depends on is unloaded.
  explicit Registry(LibraryUser& world);

  [[nodiscard]] std::size_t size() const noexcept { return components_.size(); }
  [[nodiscard]] ComponentState& operator[](std::size_t number) const noexcept { return *components_[number]; }
  /// Each `ComponentState`, in the order of their numbers.
  [[nodiscard]] auto all() const noexcept {
    return std::views::transform(components_, [](const auto& component) -> ComponentState& { return *component; });
  }
  /// Throws for an id that this world did not give out.
  [[nodiscard]] ComponentState& at(ComponentId id) const {
    if (static_cast<std::uint64_t>(id) - first_id_ >= size()) [[unlikely]] {
      raise_foreign(id);
    }
    return *components_[number_of(id)];
  }
  [[nodiscard]] ComponentState* find(std::string_view name) const noexcept;
  /// Null unless the type has been given to `define` since its library was loaded.
  [[nodiscard]] ComponentState* find_known(const ComponentType& type) const noexcept {
    const Cached& entry = cached_[Locator::known_at(type.fingerprint)];
    return entry.key == type.key() ? entry.component : find_key(type.key());
  }
  /// Null if no component has the type's name. Throws if one does, and is another type. Changes nothing.
  [[nodiscard]] ComponentState* find(const ComponentType& type) const;
  [[nodiscard]] const std::array<Cached, Locator::known_count>& cached() const noexcept { return cached_; }
  /// Stands for the column of entities that every archetype starts with.
  [[nodiscard]] ComponentState& entity_column() noexcept { return entity_column_; }

  /// Each gives the component of that name, which is made if there is none and must otherwise have this layout.
  ComponentState& define(const ComponentType& type);
  ComponentState& define(const Schema& schema);
  ComponentState& define_tag(std::string_view name);

  /// Undoes the definitions by schema or tag name that came after there were `count` components.
  void truncate(std::size_t count) noexcept;
  /// Throws for ids that are not this world's.
  void check(const Filter& filter) const;

  /// To be called before the world keeps a pointer into the library, which may be null.
  void depend_on(Library* library);
  /// Lets go of the library's hooks, and depends on it no longer.
  void forget(Library& library) noexcept;

  std::vector<Library*> libraries;           ///< That the world depends on.
  ComponentSet references;                   ///< The components that are references.
  ComponentSet watched;                      ///< By finalizers. Each has a journal.
  std::vector<std::unique_ptr<Rule>> rules;  ///< Each after those that derive its inputs.

  /// What the world that saved the last loaded snapshot knew. Later snapshots pass it on.
  std::vector<std::string> inherited_names;

 private:
  [[nodiscard]] ComponentState* find_key(std::uint64_t key) const noexcept;
  ComponentState& find_or_add(ComponentState wanted);
  [[noreturn]] static void raise_foreign(ComponentId id);

  LibraryUser& world_;
  std::uint64_t first_id_;
  std::vector<std::unique_ptr<ComponentState>> components_;
  std::map<std::string_view, ComponentState*> by_name_;
  std::unordered_map<std::uint64_t, ComponentState*> by_key_;
  std::array<Cached, Locator::known_count> cached_{};
  ComponentState entity_column_;
  /// A schema holds a pointer to the code that frees it, and a plugin may link a copy of Throng of its own. So schemas
  /// are rebuilt by the copy that made the world.
  Schema (*rebuild_)(const Schema&);
};

}  // namespace throng::detail::ecs
