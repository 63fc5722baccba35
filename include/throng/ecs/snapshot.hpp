#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "throng/core/bytes.hpp"

namespace throng {

/// Where a CPU-only component's `save` puts its value.
class SnapshotWriter {
 public:
  explicit SnapshotWriter(std::vector<std::byte>& bytes) noexcept : bytes_(&bytes) {}

  void write_bytes(std::span<const std::byte> bytes);
  /// With its length.
  void write_text(std::string_view text);

  /// For numbers, entities and other values that are nothing but their bytes.
  template <class T>
    requires std::is_trivially_copyable_v<T> && (!std::is_pointer_v<T>)
  void write(const T& value) {
    write_bytes(bytes_of(value));
  }

 private:
  std::vector<std::byte>* bytes_;
};

/// What a CPU-only component's `load` reads: exactly what `save` wrote for that value. Reading past it throws.
class SnapshotReader {
 public:
  explicit SnapshotReader(std::span<const std::byte> bytes) noexcept : rest_(bytes) {}

  [[nodiscard]] std::size_t remaining() const noexcept { return rest_.size(); }
  /// Valid until `load` returns.
  [[nodiscard]] std::span<const std::byte> read_bytes(std::size_t count);
  [[nodiscard]] std::string read_text();

  template <class T>
    requires std::is_trivially_copyable_v<T> && (!std::is_pointer_v<T>)
  [[nodiscard]] T read() {
    T value{};
    read_into(writable_bytes_of(value));
    return value;
  }

 private:
  void read_into(std::span<std::byte> target);

  std::span<const std::byte> rest_;
};

}  // namespace throng
