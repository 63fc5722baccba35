#pragma once

#include <cstdint>
#include <optional>

namespace throng::detail::kernel {

/// Chooses the size of one buffer that a system's runs on the device get for commands or events, and grows it when a
/// run needs more.
class OutputCapacity {
 public:
  static constexpr std::uint64_t max_bytes = std::uint64_t{1} << 30;

  /// `KernelOptions::output_bytes` and `grow_output`.
  struct Options {
    std::optional<std::uint64_t> asked;
    bool grows = true;
  };
  /// The size for one run, and whether it is sure to do.
  struct Plan {
    std::uint32_t words = 0;
    bool is_enough = true;
  };

  /// `words_a_row` is the most that a row can put out, if that is known. Up to `generous_bytes`, room for the worst
  /// case is cheaper than a trial.
  [[nodiscard]] Plan plan(const Options& options, std::uint32_t rows, std::optional<std::uint64_t> words_a_row,
                          std::uint64_t generous_bytes) const noexcept;
  /// Throws past the limit.
  void grow(std::uint64_t words_needed);

 private:
  std::uint64_t grown_ = 0;
};

}  // namespace throng::detail::kernel
