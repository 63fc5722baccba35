#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace throng::detail::kernel {

/// The most words of a run's output that one call of each kind takes.
struct OutputWords {
  std::uint32_t command = 0;
  std::uint32_t component = 0;  ///< The largest that a command can name.
  std::uint32_t event = 0;      ///< The largest.
};

/// The most words of commands and events that one call of the GLSL function `entry` can put out. Empty if the text does
/// not tell, as when one is given in a loop.
[[nodiscard]] std::optional<std::uint64_t> output_bound(std::string_view glsl, std::string_view entry,
                                                        const OutputWords& words);

}  // namespace throng::detail::kernel
