#pragma once

#include <cstdint>
#include <string_view>

namespace throng {

/// Counts of what a context has done. Subtract two to get what happened between them.
struct Statistics {
  std::uint64_t frames = 0;
  std::uint64_t submissions = 0;
  std::uint64_t dispatches = 0;  ///< The library's own too.
  std::uint64_t copies = 0;      ///< Copy regions.
  std::uint64_t barriers = 0;
  std::uint64_t waits = 0;  ///< Times that the CPU had to wait for the device.

  std::uint64_t bytes_uploaded = 0;     ///< Of rows and buffers.
  std::uint64_t bookkeeping_bytes = 0;  ///< Uploaded besides: occupancy, generations and page directories.
  std::uint64_t rows_uploaded = 0;
  std::uint64_t bytes_read_back = 0;
  std::uint64_t rows_read_back = 0;
  std::uint64_t rows_moved = 0;  ///< From one place on the device to another.

  /// Requests by outcome, counted when their batch settles. A request for several rows counts once for each.
  std::uint64_t requests_delivered = 0;
  std::uint64_t requests_dropped = 0;
  std::uint64_t requests_stalled = 0;
  std::uint64_t requests_cancelled = 0;

  friend bool operator==(const Statistics&, const Statistics&) = default;
};

[[nodiscard]] Statistics operator-(const Statistics& later, const Statistics& earlier) noexcept;

/// The device's time for the passes of one label in one frame.
struct PassTime {
  std::string_view label{};  ///< Lasts as long as the context.
  std::uint32_t count = 0;
  double seconds = 0;
};

/// The device memory that a context holds now.
struct MemoryUse {
  std::uint64_t used_bytes = 0;      ///< Pages and buffers, and freed ones that unfinished work can still see.
  std::uint64_t reserved_bytes = 0;  ///< The blocks that those are cut from.
  std::uint64_t budget_bytes = 0;    ///< The limit on `used_bytes`.
  std::uint64_t staging_bytes = 0;   ///< Host memory that the device can reach.
};

}  // namespace throng
