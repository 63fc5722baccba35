#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "throng/core/side.hpp"
#include "throng/ecs/system.hpp"

namespace throng {

/// What may follow a kernel's arguments.
struct KernelOptions {
  /// As in `SystemOptions`.
  std::string schedule{};
  bool sync_before = false;
  Filter filter{};

  /// Its commands, events and reductions reach the CPU this many ticks after the one that it runs in, on either side.
  /// Zero waits for the GPU at once.
  std::uint32_t latency = 2;
  /// Room for one run's commands and events on the GPU, up to 1 GiB. By default 128 bytes a row, rounded up to a power
  /// of two from 1 to 64 MiB.
  std::optional<std::uint64_t> output_bytes{};
};

}  // namespace throng
