#pragma once

#include "gpu/gpu.hpp"

namespace throng::detail {

/// The sizes at which transfers switch between copy commands and shaders: those of `ContextOptions`, or defaults for
/// the device. A GPU pays microseconds for each copy region, in which the bus could carry 100 KB; a software device
/// pays little for a region and much for a dispatch.
struct Thresholds {
  explicit Thresholds(const Gpu& gpu) {
    const bool software = gpu.device.adapter.info.kind == DeviceKind::software;
    min_copy_bytes = gpu.options.min_copy_bytes.value_or(software ? 1024 : 64 << 10);
    min_gather_rows = gpu.options.min_gather_rows.value_or(software ? 100 : 2);
  }

  std::uint32_t min_copy_bytes;
  std::uint32_t min_gather_rows;
};

}  // namespace throng::detail
