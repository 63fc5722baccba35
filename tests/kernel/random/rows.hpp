#pragma once

#include <string>
#include <vector>

#include "kernel/random/vocabulary.hpp"

namespace random_kernels {

/// Rows that depend only on the seed. A third have only small numbers, and a third many at the edges of their types.
[[nodiscard]] std::vector<Data> random_rows(u64 seed, std::size_t count, bool with_subnormals);

/// A line for each number whose bits differ; empty if none does.
[[nodiscard]] std::string differences(const Data& expected, const Data& actual, bool nans_are_alike);

}  // namespace random_kernels
