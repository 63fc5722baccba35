#pragma once

#include "throng/kernel/kernel.hpp"

#include "kernel/random/vocabulary.hpp"

namespace random_kernels {

THRONG_FIELDS(Data, longs, wide, doubles, ints, word, cells, real, floats, point, tile, turn, shorts, half, bytes, tiny,
              flags, trace);

/// What a kernel only reads of one row.
struct Given {
  Data data;
};
THRONG_FIELDS(Given, data);

}  // namespace random_kernels
