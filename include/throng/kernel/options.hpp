#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "throng/core/side.hpp"
#include "throng/ecs/system.hpp"

namespace throng {

/// Options for one kernel system or run, given after the kernel's arguments.
struct KernelOptions {
  /// As in `SystemOptions`.
  std::string schedule{};
  bool sync_before = false;
  Filter filter{};

  /// By default its commands are applied at the next sync point, which waits for the GPU, and its events can be read at
  /// once. Otherwise both land at the start of the tick that is this many after the one that it runs in, on either
  /// side.
  std::uint32_t latency = 0;
  /// The room that one run's commands and events start with on the GPU, up to 1 GiB. By default 128 bytes a row,
  /// rounded up to a power of two from 1 to 64 MiB.
  std::optional<std::uint64_t> output_bytes{};
  /// A run whose output may not fit is waited for, and made again with more room if need be. False spares the wait, and
  /// makes output that does not fit an error where it lands.
  bool grow_output = true;
};

}  // namespace throng
