#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "throng/core/schema.hpp"
#include "throng/ecs/snapshot.hpp"

// Writing and reading the names, counts and types in a snapshot. Each read throws for what cannot be true.
namespace throng::detail::ecs {

/// In the form that docs/snapshots.md gives.
void write_schema(SnapshotWriter& writer, const Schema& schema);
[[nodiscard]] Schema read_schema(SnapshotReader& reader);
/// An equal schema that shares nothing with the given one.
[[nodiscard]] Schema rebuild_schema(const Schema& schema);

/// Throws unless a component, or a part of its type, can have this name.
void check_saved_name(std::string_view name);
[[nodiscard]] std::string read_name(SnapshotReader& reader);
/// Reads a size, and gives that many bytes.
[[nodiscard]] std::span<const std::byte> read_block(SnapshotReader& reader);

/// Reads a count of items that take at least `item_bytes` each, and throws if they cannot all be there.
[[nodiscard]] std::uint32_t read_count(SnapshotReader& reader, std::size_t item_bytes);

template <class Enum>
void write_code(SnapshotWriter& writer, Enum value) {
  writer.write(static_cast<std::uint8_t>(value));
}

[[nodiscard]] std::uint8_t read_code_up_to(SnapshotReader& reader, std::uint8_t last);

template <class Enum>
[[nodiscard]] Enum read_code(SnapshotReader& reader, Enum last) {
  return static_cast<Enum>(read_code_up_to(reader, static_cast<std::uint8_t>(last)));
}

inline void write_count(SnapshotWriter& writer, std::size_t count) { writer.write(static_cast<std::uint32_t>(count)); }

}  // namespace throng::detail::ecs
