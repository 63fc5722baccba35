#pragma once

#include <cstdint>
#include <optional>

#include "core/bits.hpp"
#include "gpu/pipeline_state.hpp"

namespace throng::detail {

/// Dispatches byte_scatter.comp, which copies runs of bytes from a packed array to addresses of any alignment, and
/// leaves the other bytes of their words as they are. It serves the uploads and row moves that are not whole words.
class ByteScatter {
 public:
  /// The work of one invocation. No two of a dispatch may overlap, though they may share a word.
  struct Run {
    static constexpr std::uint32_t longest = 128;

    DeviceAddress address = 0;
    std::uint32_t packed = 0;  ///< In bytes.
    std::uint32_t bytes = 0;   ///< From 1 to `longest`.
  };

  /// The shader's push constants.
  struct Push {
    DeviceAddress runs = 0;
    DeviceAddress packed = 0;
    std::uint32_t count = 0;
    std::uint32_t unused = 0;
  };

  explicit ByteScatter(Gpu& gpu) : gpu_(gpu) {}

  /// Makes the pipeline, which many programs never need. After this, `record` cannot fail for it.
  void prepare();
  void record(const Push& push) {
    if (push.count == 0) return;
    gpu_.commands.dispatch(pipeline_->handle, divide_up(push.count, group_runs), bytes_of(push), pipeline_->name);
  }

 private:
  static constexpr std::uint32_t group_runs = 64;  // As in the shader.

  Gpu& gpu_;
  std::optional<PipelineState> pipeline_;
};

}  // namespace throng::detail
