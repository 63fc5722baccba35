#pragma once

#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "throng/ecs/reference.hpp"
#include "throng/ecs/system.hpp"

#include "ecs/components/journal.hpp"
#include "ecs/components/touched_entities.hpp"

namespace throng::detail::ecs {

/// Says that exactly the entities that pass a filter have one component. Rules act where edges are made, so an entity
/// goes straight to the archetype with its derived components.
struct Rule {
  std::string name;
  ComponentState* derived = nullptr;
  Filter filter;
  std::vector<ComponentId> inputs;  ///< All that its presence and value depend on.
  std::vector<std::byte> initial;   ///< Empty for the type's default.
  bool computed = false;            ///< A system of the same name keeps the value.
};

/// An id's low half. The high half says which world it is from.
constexpr std::uint32_t number_of(ComponentId id) noexcept { return static_cast<std::uint32_t>(id); }

/// The `Entity` field at `offset` in a value.
inline Entity entity_in(const void* value, std::uint32_t offset) noexcept {
  Entity entity;
  std::memcpy(&entity, static_cast<const std::byte*>(value) + offset, sizeof(entity));
  return entity;
}

/// All that a world knows about one component type: its layout, the code that moves its values, and the roles that it
/// has been given. It stays at one address for as long as the world lives.
struct ComponentState {
  /// A loaded library that has used the type, and its code for it.
  struct Provider {
    Library* library = nullptr;
    Hooks hooks;
    std::string unit;  ///< As `ComponentType::unit`.
  };
  /// Reserves the component's values, in the entities that have `by`, for a layer above: no call, command or system may
  /// write them.
  struct Lock {
    ComponentId by{};
    std::string advice;  ///< Completes "cannot write the value of".
  };

  ComponentId id{};
  std::string name;
  std::optional<std::string> scope;  ///< Of its C++ type, once one has been used.
  ComponentKind kind = ComponentKind::tag;
  std::uint32_t size = 0;
  std::uint32_t alignment = 1;
  std::optional<Schema> schema;
  std::vector<std::uint32_t> entity_offsets;  ///< Of the `Entity` fields.

  bool trivial = true;             ///< Its values are their bytes.
  std::vector<std::byte> initial;  ///< A default value, for a trivial type that has one.
  /// The loaded libraries that have used a CPU-only or file-local type, and the hooks of the latest. No other code
  /// pointer is kept.
  std::vector<Provider> providers;
  Hooks hooks;

  std::optional<ReferenceOptions> reference;
  Rule* rule = nullptr;  ///< The one that derives it.
  std::optional<Lock> lock;
  std::vector<TouchedEntities*> indexes;  ///< Of those that depend on it.
  std::unique_ptr<Journal> journal;       ///< While a finalizer watches it.
  std::size_t pages_ahead = 0;            ///< In all its columns.
  bool lost = false;                      ///< A column or its resource was ahead when the device failed.

  [[nodiscard]] bool has_code() const noexcept { return trivial || hooks.move != nullptr; }
  [[nodiscard]] bool observed() const noexcept { return journal || !indexes.empty(); }
  /// Whether copying bytes is all there is to adding, moving and removing it.
  [[nodiscard]] bool plain() const noexcept { return trivial && !reference && !observed(); }

  /// Throws unless `has_code`.
  void require_code() const;
  /// Throws if a rule derives it. `action` completes "cannot be".
  void require_by_hand(std::string_view action) const;
  /// Throws unless values can be given as bytes, and `count` of them are one value.
  void require_bytes(std::size_t count) const;

  /// For a reference.
  [[nodiscard]] Entity target_in(const void* value) const noexcept { return entity_in(value, entity_offsets.front()); }

  void move(void* to, void* from) const noexcept {
    if (!trivial) {
      hooks.move(to, from);
    } else if (size != 0) {
      std::memmove(to, from, size);
    }
  }
  /// A value whose library is gone is abandoned.
  void destroy(void* value) const noexcept {
    if (hooks.destroy != nullptr) hooks.destroy(value);
  }
  void relocate(std::byte* to, std::byte* from, std::size_t count) const noexcept;
  /// Makes the value that its rule starts it with.
  void construct_derived(void* to) const noexcept;
};

/// One component's value that is to be moved into an entity.
struct Value {
  ComponentState* component = nullptr;
  void* data = nullptr;        ///< Null for a derived component, which starts as its rule has it.
  bool after_removal = false;  ///< The old value counts as removed, rather than as changed.
};

/// Sorted by name, so that nothing depends on the order in which components were registered.
using ComponentSet = std::vector<ComponentState*>;

inline bool named_before(const ComponentState* a, const ComponentState* b) noexcept { return a->name < b->name; }

/// Adds the component to the set, or takes it out.
void include(ComponentSet& set, ComponentState& component, bool present);

}  // namespace throng::detail::ecs
