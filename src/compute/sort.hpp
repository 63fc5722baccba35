#pragma once

#include "throng/compute/algorithms.hpp"

namespace throng::detail {

/// Records a radix sort, lowest digit first. Each pass counts the digits of each tile, scans those counts, and
/// scatters.
void record_sort(JobResources& resources, const SortJob& job, ElementType type);

}  // namespace throng::detail
