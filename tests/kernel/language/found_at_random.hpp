#pragma once

#include "throng/kernel/kernel.hpp"

// What random kernels once got wrong, reduced.
namespace found_at_random {
using namespace throng::kernel;

struct Numbers {
  std::array<float, 4> floats{};
  std::array<uint, 2> words{};
};
THRONG_FIELDS(Numbers, floats, words);

/// Zeros that only a driver's optimiser finds, outside a loop and inside one.
THRONG_KERNEL void late_zeros(Numbers& row) {
  const uint word = row.words[0];
  const auto zero = static_cast<float>(word & ~word);
  row.floats[0] *= zero;
  row.floats[1] += zero;
  for (uint i = 0; i < row.words[1]; ++i) {
    row.floats[2] *= zero;
    row.floats[3] += 0.0f;
  }
}

inline constexpr float steps[] = {-1, 0};

THRONG_KERNEL void chosen_zeros(Numbers& row) {
  const uint which = row.words[0];
  const float local[] = {-1, 0, row.floats[0]};
  row.floats = {which == 0 ? -1.0f : 0.0f, which == 0 ? 1.0f : -0.0f, steps[which], local[which]};
}

}  // namespace found_at_random
