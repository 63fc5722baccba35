#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "throng/core/schema.hpp"
#include "throng/ecs/detail/library.hpp"

namespace throng {

class SnapshotReader;
class SnapshotWriter;

/// One world's short form of a component's name. It lasts as long as that world, and any other refuses it.
enum class ComponentId : std::uint64_t {};

enum class ComponentKind {
  tag,        ///< It has no value.
  described,  ///< It has a schema, so tools, snapshots and the GPU can read it.
  cpu_only,   ///< Any other type.
};

namespace detail::ecs {

/// The functions through which the compiled core moves, destroys, makes and saves values of a C++ type. Each is null
/// where the type has no such thing, or where bytes will do.
struct Hooks {
  void (*move)(void* to, void* from) noexcept = nullptr;
  void (*destroy)(void* value) noexcept = nullptr;
  void (*construct)(void* to) = nullptr;
  void (*save)(const void* value, SnapshotWriter& writer) = nullptr;
  void (*load)(void* to, SnapshotReader& reader) = nullptr;
};

/// A C++ type as the compiled core sees it. A world copies what it needs, and keeps no pointer to this.
struct ComponentType {
  std::string_view name;
  std::uint64_t fingerprint = 0;  ///< Of the name, the layout and where it is declared.
  std::uint32_t size = 0;
  std::uint32_t alignment = 1;
  Schema (*schema)() = nullptr;
  Hooks hooks{};
  Library* library = nullptr;  ///< For CPU-only types, whose hooks a world keeps, and for those that have a `unit`.
  std::string_view scope{};    ///< The namespaces and classes around it, as the compiler spells them.
  std::string_view unit{};     ///< If one of those is unnamed, the source file that has this type to itself.

  /// What caches go by. Each library has its own key for a CPU-only type, so that each gets to offer its hooks.
  [[nodiscard]] std::uint64_t key() const noexcept { return fingerprint ^ reinterpret_cast<std::uintptr_t>(library); }
};

/// The components that one call names: by type, or by id.
struct ComponentList {
  std::uint64_t fingerprint = 0;
  std::span<const ComponentType* const> types;
  std::span<const ComponentId> ids;
  Library* library = nullptr;

  [[nodiscard]] std::uint64_t key() const noexcept { return fingerprint ^ reinterpret_cast<std::uintptr_t>(library); }
};

/// One component's values for a bulk spawn. `fill` makes those from `first` on, or throws having made none.
struct ValueSource {
  static constexpr std::size_t endless = SIZE_MAX;

  const void* values = nullptr;
  std::size_t count = endless;
  void (*fill)(void* to, const void* values, std::size_t first, std::size_t count) = nullptr;
};

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word) noexcept {
  hash = (hash ^ (word + 0x9e3779b97f4a7c15)) * 0xbf58476d1ce4e5b9;
  hash = (hash ^ hash >> 29) * 0x94d049bb133111eb;
  return hash ^ hash >> 32;
}

constexpr std::uint64_t mix(std::uint64_t hash, std::string_view text) noexcept {
  for (const char letter : text) hash = mix(hash, static_cast<unsigned char>(letter));
  return mix(hash, text.size());
}

}  // namespace detail::ecs
}  // namespace throng
