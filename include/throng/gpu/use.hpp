#pragma once

#include <cstdint>

namespace throng {

/// Where a shader finds something. In GLSL it is a `uvec2`.
using DeviceAddress = std::uint64_t;

/// `write` allows reading too.
enum class Access { read, write };

namespace detail {

/// Memory whose accesses are kept in program order as one unit.
struct Resource {
  const void* owner = nullptr;   ///< The context that it belongs to.
  std::uint64_t read_epoch = 0;  ///< An epoch lasts from one barrier to the next.
  std::uint64_t write_epoch = 0;
  std::uint64_t ticket = 0;       ///< Once this submission has finished, nothing uses it.
  std::uint64_t user_writes = 0;  ///< Commands that may have changed it, other than uploads.
  bool needs_flush = false;
  bool on_host = false;
};

}  // namespace detail

/// A command's declared access to a table or a buffer, from which flushes and barriers are placed.
/// Get one from that object's `use`.
struct Use {
  detail::Resource* resource = nullptr;
  Access access = Access::read;
};

}  // namespace throng
