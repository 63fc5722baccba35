#pragma once

#include <cstdint>

namespace throng::apps {

/// Numbers that look random and are the same on every platform, so that a crowd is too.
class RandomSequence {
 public:
  explicit RandomSequence(std::uint64_t seed) noexcept : state_(seed) {}

  /// From 0 up to, but not including, 1.
  float unit() noexcept { return static_cast<float>(next() >> 8) / (1 << 24); }
  /// From -`most` to `most`.
  float within(float most) noexcept { return most * (2 * unit() - 1); }
  std::size_t below(std::size_t count) noexcept { return next() % count; }

 private:
  std::uint32_t next() noexcept {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<std::uint32_t>(state_ >> 32);
  }

  std::uint64_t state_;
};

}  // namespace throng::apps
