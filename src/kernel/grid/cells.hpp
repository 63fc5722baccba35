// How space is cut into cells, and cells are filed in buckets. cells.glsl is the same, operation for operation.
//
// A *line* is the cells that share y and z. Its *tag* chooses where in a ring of buckets it starts, and its cells take
// consecutive buckets from there. So the world has no bounds, a flat world spreads as well as a full one, and a search
// reads one run of points for each line. Lines overlap in the ring, so a point carries its line's tag.
//
// Short cells along a line cost a search nothing and fit its run closer, so a cell here is a slice of the user's.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include <glm/vec3.hpp>

namespace throng::detail::grid {

/// This many points fill the 1 GiB that one allocation is sure to hold.
constexpr std::uint32_t max_points = (1u << 26) - 64;
constexpr std::uint32_t min_bucket_bits = 8;
constexpr std::uint32_t max_bucket_bits = 23;
constexpr float slices_per_cell = 4;

/// The fraction of the golden ratio, and the number found by a search to keep lines furthest apart with it: in any
/// square of up to 160 lines a side, two tags differ by over a fifth of what an even spread would give. No two lines of
/// a box of up to `2^max_bucket_bits` cells have the same tag.
constexpr std::uint32_t tag_per_y = 0x9e3779b9;
constexpr std::uint32_t tag_per_z = 0x6f6d3787;

/// One entity's key as a built grid stores it, with the tag of its line of cells.
struct Point {
  glm::vec3 position;
  std::uint32_t tag;
};

/// Maps positions to cells, and cells to buckets, for one build of a grid.
struct Cells {
  /// At least two buckets for each of `count` keys, up to the limit.
  static std::uint32_t bucket_bits_for(std::uint32_t count) noexcept {
    const auto bits = static_cast<std::uint32_t>(std::bit_width(std::max(count, 1u) - 1)) + 1;
    return std::clamp(bits, min_bucket_bits, max_bucket_bits);
  }
  static Cells of(float cell_size, std::uint32_t dimensions, std::uint32_t count) noexcept {
    return {cell_size / 2, 1 / cell_size, bucket_bits_for(count), dimensions};
  }

  /// In the ring. The keys that are not finite follow it.
  [[nodiscard]] std::uint32_t buckets() const noexcept { return 1u << bucket_bits; }

  /// Never falls as the coordinate rises; the outermost cells reach to infinity. Cells are centred on multiples of
  /// their size, so that a device that takes tiny numbers for zero puts them in the same cell.
  [[nodiscard]] std::uint32_t cell_of(float coordinate, float slices = 1) const noexcept {
    constexpr float outermost = 0x1p30f;
    const float scaled = std::min(std::max((coordinate + half_size) * (inverse_size * slices), -outermost), outermost);
    const auto truncated = static_cast<std::int32_t>(scaled);
    return static_cast<std::uint32_t>(truncated - (static_cast<float>(truncated) > scaled ? 1 : 0));
  }
  [[nodiscard]] glm::uvec3 cell_of(const glm::vec3& p) const noexcept {
    return {cell_of(p.x, slices_per_cell), cell_of(p.y), dimensions == 3 ? cell_of(p.z) : 0};
  }

  [[nodiscard]] std::uint32_t bucket_of(std::uint32_t tag, std::uint32_t x) const noexcept {
    return ((tag >> (32 - bucket_bits)) + x) & (buckets() - 1);
  }

  float half_size = 0;
  float inverse_size = 0;
  std::uint32_t bucket_bits = min_bucket_bits;
  std::uint32_t dimensions = 3;
};

constexpr std::uint32_t tag_of(std::uint32_t y, std::uint32_t z) noexcept { return y * tag_per_y + z * tag_per_z; }

inline bool is_finite(const glm::vec3& p) noexcept {
  return std::isfinite(p.x) && std::isfinite(p.y) && std::isfinite(p.z);
}

}  // namespace throng::detail::grid
