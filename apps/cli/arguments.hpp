#pragma once

#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "throng/anim/rig.hpp"

namespace throng::apps {

inline constexpr std::uint32_t max_crowd = 10'000'000;
inline constexpr std::uint32_t max_frames = 10'000'000;
inline constexpr std::uint32_t max_picture_side = 8192;
inline constexpr std::uint32_t max_picture_pixels = 8192 * 4096;

/// Reports a mistake on the command line, for which the program ends with status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct PictureSize {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
};

/// Each of these reads the same in any locale, and throws a `UsageError` that says what it takes.
[[nodiscard]] std::uint32_t parse_count(std::string_view option, std::string_view text, std::uint32_t most);
[[nodiscard]] double parse_seconds(std::string_view option, std::string_view text);
[[nodiscard]] PictureSize parse_size(std::string_view option, std::string_view text);
/// An index if it can be one, and else a name.
[[nodiscard]] std::uint32_t parse_clip(const Rig& rig, std::string_view text);

/// Whether a file's name ends in `extension`, such as ".glb", in any letter case.
[[nodiscard]] bool has_extension(std::string_view name, std::string_view extension);

}  // namespace throng::apps
