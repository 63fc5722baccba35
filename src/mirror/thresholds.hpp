#pragma once

#include "gpu/gpu.hpp"

namespace throng::detail {

/// When a copy command beats a shader. A GPU pays microseconds for each copy region, in which the bus could carry
/// 100 KB; a software device pays little for a region and much for a dispatch.
struct Thresholds {
  explicit Thresholds(const Gpu& gpu) {
    const bool software = gpu.device.adapter.info.kind == DeviceKind::software;
    copy_from_bytes = gpu.options.copy_from_bytes.value_or(software ? 1024 : 64 << 10);
    gather_from_rows = gpu.options.gather_from_rows.value_or(software ? 100 : 2);
  }

  std::uint32_t copy_from_bytes;
  std::uint32_t gather_from_rows;
};

}  // namespace throng::detail
