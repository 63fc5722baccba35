#pragma once

#include <optional>

#include "gpu/pipeline_state.hpp"

namespace throng::detail {

/// Dispatches gather.comp, which copies scattered rows from device memory to one packed array in host memory.
class Gather {
 public:
  /// In bytes. One workgroup copies a whole row, so longer rows go by copy commands.
  static constexpr std::uint32_t longest_row = 64 << 10;

  /// The work of one workgroup: rows of one size, which it writes end to end. A zero address gives zeros.
  struct Packet {
    static constexpr std::uint32_t capacity = 62;

    std::uint32_t first_word = 0;
    std::uint32_t row_words = 0;
    std::uint32_t rows = 0;
    DeviceAddress addresses[capacity];
  };
  static_assert(sizeof(Packet) == 512);

  /// The shader's push constants. It writes `stamp` for each packet that it has done.
  struct Push {
    DeviceAddress packets = 0;
    DeviceAddress answers = 0;
    DeviceAddress stamps = 0;
    std::uint32_t count = 0;
    std::uint32_t stamp = 0;
  };

  explicit Gather(Gpu& gpu) : gpu_(gpu) {}

  /// Makes the pipeline, which many programs never need. After this, `record` cannot fail for it.
  void prepare();
  void record(const Push& push) {
    gpu_.commands.dispatch(pipeline_->handle, push.count, bytes_of(push), pipeline_->name);
  }

 private:
  Gpu& gpu_;
  std::optional<PipelineState> pipeline_;
};

}  // namespace throng::detail
