#pragma once

#include <cstdint>
#include <string_view>

#include "core/text.hpp"
#include "gltf/json/element.hpp"

namespace throng::detail::gltf {

inline constexpr std::uint64_t max_file_bytes = (std::uint64_t{1} << 31) - 1;
inline constexpr std::uint64_t max_json_depth = 256;
inline constexpr std::uint64_t max_list_length = 1 << 22;
inline constexpr std::uint64_t max_nodes = 1 << 20;
inline constexpr std::uint64_t max_vertices = 1 << 25;  ///< Of one primitive.
inline constexpr std::uint64_t max_indices = 1 << 27;   ///< Of one primitive.
inline constexpr std::uint64_t max_keys = 1 << 24;      ///< Of one sampler.
inline constexpr std::uint64_t max_draco_attributes = 256;
inline constexpr std::uint64_t max_image_side = 1 << 14;

inline void check_limit(const Element& where, std::uint64_t count, std::uint64_t limit, std::string_view what) {
  if (count > limit) where.fail(ErrorCode::limit_exceeded, "{} {} are more than the limit of {}", count, what, limit);
}

/// Holds one load to `GltfOptions::memory_budget`, by counting memory before it is allocated. A small file can ask for
/// any amount, through compression, accessors without data or many uses of one accessor. Nothing is given back, so this
/// bounds the time of a load too.
class Budget {
 public:
  explicit Budget(std::uint64_t bytes) : limit_(bytes), left_(bytes) {}

  [[nodiscard]] std::uint64_t left() const { return left_; }

  void require(const Element& where, std::uint64_t bytes) const {
    if (bytes <= left_) return;
    where.fail(ErrorCode::limit_exceeded,
               "it needs {}, and {} of the {} budget is left; simplify the model, or raise GltfOptions::memory_budget",
               byte_text(bytes), byte_text(left_), byte_text(limit_));
  }

  void spend(const Element& where, std::uint64_t bytes) {
    require(where, bytes);
    left_ -= bytes;
  }

 private:
  std::uint64_t limit_;
  std::uint64_t left_;
};

}  // namespace throng::detail::gltf
