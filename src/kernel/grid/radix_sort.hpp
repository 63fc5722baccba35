#pragma once

#include <cstdint>

#include "gpu/pipeline_state.hpp"

namespace throng::detail::grid {

/// A stable sort on the GPU of pairs of words, by the first. No step depends on the order in which invocations run.
class RadixSort {
 public:
  struct Job {
    DeviceAddress pairs = 0;
    DeviceAddress spare = 0;    ///< As large as the pairs.
    DeviceAddress scratch = 0;  ///< Of `scratch_bytes`.
    std::uint32_t count = 0;
    std::uint32_t key_bits = 0;
  };

  explicit RadixSort(Gpu& gpu);

  [[nodiscard]] static std::uint64_t scratch_bytes(std::uint32_t count) noexcept;

  /// Records the sort of one pair or more, with a barrier before each step and none after the last. Returns which of
  /// `pairs` and `spare` will hold the result.
  DeviceAddress record(const Job& job);

 private:
  PipelineState count_;
  PipelineState scan_;
  PipelineState scatter_;
};

}  // namespace throng::detail::grid
