#pragma once

#include <cstdint>
#include <optional>

#include "throng/kernel/options.hpp"

namespace throng::detail::kernel {

/// Chooses the size of the buffer that one system's runs on the device get for their commands and events, and grows it
/// when a run needs more.
class OutputCapacity {
 public:
  static constexpr std::uint64_t max_bytes = std::uint64_t{1} << 30;

  /// The size for one run, and whether it is sure to do.
  struct Plan {
    std::uint32_t words = 0;
    /// The output may not fit, so the run is waited for, and made again with more room if it must be.
    bool on_trial = false;
  };

  void set_options(const KernelOptions& options) noexcept {
    asked_ = options.output_bytes;
    grows_ = options.grow_output;
  }
  /// `words_a_row` is the most that a row can put out, if that is known.
  [[nodiscard]] Plan plan(std::uint32_t rows, std::optional<std::uint64_t> words_a_row) const noexcept;
  /// Throws past the limit.
  void grow(std::uint64_t words_needed);

 private:
  std::optional<std::uint64_t> asked_;
  std::uint64_t grown_ = 0;
  bool grows_ = true;
};

}  // namespace throng::detail::kernel
