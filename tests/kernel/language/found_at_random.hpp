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

/// Choices between -1 and 0, and between 1 and -0, as floats and as integers with their bits.
THRONG_KERNEL void chosen_zeros(Numbers& row) {
  const bool first = row.words[0] == 0;
  row.floats = {first ? -1.0f : 0.0f, first ? 1.0f : -0.0f};
  row.words = {first ? 0xbf800000u : 0u, first ? 0x3f800000u : 0x80000000u};
}

}  // namespace found_at_random
