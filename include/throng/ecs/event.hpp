#pragma once

#include <cstdint>

namespace throng {

/// A value that a kernel sent, or the result of one of its reductions.
template <class T>
struct Event {
  std::uint64_t tick = 0;  ///< At which the kernel ran.
  T value;
};

}  // namespace throng
