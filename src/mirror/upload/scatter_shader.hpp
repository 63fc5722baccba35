#pragma once

#include "core/bits.hpp"
#include "gpu/pipeline_state.hpp"

namespace throng::detail {

/// The scatter shader's unit of work: any of the 32 words from one address, and their place in a packed array.
struct Window {
  static constexpr std::uint32_t words = 32;

  DeviceAddress address = 0;
  std::uint32_t packed = 0;  ///< In words.
  std::uint32_t mask = 0;    ///< Bit `i` selects the word at `address + 4 * i`.

  /// The mask of the first `count` words, or of all if there are more.
  static constexpr std::uint32_t leading(std::uint64_t count) {
    return static_cast<std::uint32_t>(low_bits(static_cast<std::uint32_t>(std::min<std::uint64_t>(count, words))));
  }
};

/// Dispatches scatter_shader.comp, which copies words between a packed array and scattered addresses, in either
/// direction. It serves scattered uploads and row moves. Pass times and traces call it "shuttle".
class ScatterShader {
 public:
  /// Each workgroup takes this many windows.
  static constexpr std::uint32_t group_windows = 16;

  enum class Direction : std::uint32_t { scatter, gather };

  /// The shader's push constants.
  struct Push {
    DeviceAddress windows = 0;
    DeviceAddress packed = 0;
    std::uint32_t count = 0;
    Direction direction = Direction::scatter;
  };

  explicit ScatterShader(Gpu& gpu);

  void record(const Push& push) {
    if (push.count == 0) return;
    pipeline_.gpu.commands.dispatch(pipeline_.handle, divide_up(push.count, group_windows), bytes_of(push),
                                    pipeline_.name);
  }

 private:
  PipelineState pipeline_;
};

}  // namespace throng::detail
