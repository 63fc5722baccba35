#pragma once

#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "throng/ecs/component_type.hpp"
#include "throng/ecs/reference.hpp"

#include "ecs/journal.hpp"

namespace throng::detail::ecs {

class IndexCore;
struct Archetype;
struct Rule;

/// An id's low half. The high half says which world it is from.
constexpr std::uint32_t number_of(ComponentId id) noexcept { return static_cast<std::uint32_t>(id); }

/// All that a world knows about one component.
struct ComponentState {
  struct Provider {
    Library* library = nullptr;
    Hooks hooks;
    std::string unit;  ///< As `ComponentType::unit`.
  };
  /// A layer above keeps the values of the entities that have `by`: no call, command or system may write them.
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
  std::vector<IndexCore*> indexes;
  std::unique_ptr<Journal> journal;  ///< While a finalizer watches it.
  std::size_t pages_ahead = 0;       ///< In all its columns.
  bool lost = false;                 ///< A column or its resource was ahead when the device failed.

  [[nodiscard]] bool has_code() const noexcept { return trivial || hooks.move != nullptr; }
  [[nodiscard]] bool observed() const noexcept { return journal || !indexes.empty(); }
  /// Whether copying bytes is all there is to adding, moving and removing it.
  [[nodiscard]] bool plain() const noexcept { return trivial && !reference && !observed(); }

  /// Throws unless `has_code`.
  void require_code() const;
  /// Throws if a rule derives it. `action` completes "cannot be".
  void require_by_hand(std::string_view action) const;
  /// Throws if it is locked in that archetype. `writer` is the subject of "cannot write".
  void require_unlocked(const Archetype& archetype, std::string_view writer) const;
  /// Throws unless values can be given as bytes, and `count` of them are one value.
  void require_bytes(std::size_t count) const;

  /// For a reference.
  [[nodiscard]] Entity target_in(const void* value) const noexcept {
    Entity target;
    std::memcpy(&target, static_cast<const std::byte*>(value) + entity_offsets.front(), sizeof(target));
    return target;
  }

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

/// A value on its way into an entity. It is moved from.
struct Value {
  ComponentState* component = nullptr;
  void* data = nullptr;        ///< Null for a derived component, which starts as its rule has it.
  bool after_removal = false;  ///< The old value counts as removed, rather than as changed.
};

}  // namespace throng::detail::ecs
