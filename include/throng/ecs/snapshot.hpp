#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "throng/core/bytes.hpp"
#include "throng/core/fields.hpp"
#include "throng/core/function_ref.hpp"

namespace throng {

/// What a program has changed since a snapshot was saved. A load that needs an entry is refused with the words to
/// write, and entries that a snapshot does not need are ignored, so one set of options can serve all old snapshots.
///
/// A name is as it was saved: a component's, "Purse"; a field's or an enumerator's, after the type that declares it,
/// "Purse.gold"; or "array 'flow'", "table 'towns'", "the crowd", "rig 'knight'", "clip 'walk'" or "mask 'arms'".
struct LoadOptions {
  struct Rename {
    std::string from{};
    std::string to{};  ///< Of a field or an enumerator, with no type before it. Flags can be joined: "sword|shield".
  };

  std::vector<Rename> rename{};
  /// Their saved values are thrown away.
  std::vector<std::string> drop{};
  /// Arrays, tables or the crowd that stay as they are.
  std::vector<std::string> keep{};
};

namespace detail {

/// Rewrites the ids in values that pass into or out of a snapshot, such as those of rigs.
using IdTranslator = FunctionRef<void(const Schema& type, std::span<std::byte> values)>;

template <class T>
concept MayHoldIds = std::is_class_v<T> && Described<T>;

}  // namespace detail

/// Where a CPU-only component's `save` puts its value.
class SnapshotWriter {
 public:
  explicit SnapshotWriter(std::vector<std::byte>& bytes, const detail::IdTranslator* ids = nullptr) noexcept
      : bytes_(&bytes), ids_(ids) {}

  void write_bytes(std::span<const std::byte> bytes);
  /// With its length.
  void write_text(std::string_view text);

  /// For numbers, entities and other values that are nothing but their bytes.
  template <class T>
    requires std::is_trivially_copyable_v<T> && (!std::is_pointer_v<T>)
  void write(const T& value) {
    write_bytes(bytes_of(value));
    if constexpr (detail::MayHoldIds<T>) {
      if (ids_ != nullptr) (*ids_)(schema_of<T>(), std::span(*bytes_).last(sizeof(T)));
    }
  }

 private:
  std::vector<std::byte>* bytes_;
  const detail::IdTranslator* ids_;
};

/// What a CPU-only component's `load` reads: exactly what `save` wrote for that value. Reading past it throws.
class SnapshotReader {
 public:
  explicit SnapshotReader(std::span<const std::byte> bytes, const detail::IdTranslator* ids = nullptr) noexcept
      : rest_(bytes), ids_(ids) {}

  [[nodiscard]] std::size_t remaining() const noexcept { return rest_.size(); }
  /// Valid until `load` returns.
  [[nodiscard]] std::span<const std::byte> read_bytes(std::size_t count);
  [[nodiscard]] std::string read_text();

  /// A `RigId`, or a described type that holds one, comes back naming the rig that it named.
  template <class T>
    requires std::is_trivially_copyable_v<T> && (!std::is_pointer_v<T>)
  [[nodiscard]] T read() {
    T value{};
    read_into(writable_bytes_of(value));
    if constexpr (detail::MayHoldIds<T>) {
      if (ids_ != nullptr) (*ids_)(schema_of<T>(), writable_bytes_of(value));
    }
    return value;
  }

 private:
  void read_into(std::span<std::byte> target);

  std::span<const std::byte> rest_;
  const detail::IdTranslator* ids_;
};

}  // namespace throng
