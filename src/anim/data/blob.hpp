#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include <glm/mat3x4.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>

namespace throng::detail {

using Quad = glm::uvec4;

/// Data that both processors read as it is. It refers to its own parts by offsets, so equal data has equal bytes.
using Quads = std::vector<Quad>;

[[nodiscard]] inline std::uint64_t bytes_in(const Quads& blob) noexcept { return blob.size() * sizeof(Quad); }

template <class T>
[[nodiscard]] std::uint32_t count_of(const T& items) noexcept {
  return static_cast<std::uint32_t>(items.size());
}

/// Appends the bytes of `items`, padded with zeros to whole quads, and returns the index of their first quad.
template <class T>
std::uint32_t append(Quads& blob, const std::vector<T>& items) {
  const std::uint32_t first = count_of(blob);
  const std::size_t bytes = items.size() * sizeof(T);
  blob.resize(first + (bytes + sizeof(Quad) - 1) / sizeof(Quad), Quad(0));
  if (bytes > 0) std::memcpy(static_cast<void*>(&blob[first]), items.data(), bytes);
  return first;
}

/// Pads to the start of a 128-byte cache line.
inline void align_to_line(Quads& blob) { blob.resize((blob.size() + 7) / 8 * 8, Quad(0)); }

/// An affine matrix is stored as its first three rows.
[[nodiscard]] inline glm::mat3x4 rows_of(const glm::mat4& matrix) noexcept {
  return glm::mat3x4(glm::transpose(matrix));
}

[[nodiscard]] inline glm::mat4 matrix_of(const glm::mat3x4& rows) noexcept { return glm::transpose(glm::mat4(rows)); }

}  // namespace throng::detail
