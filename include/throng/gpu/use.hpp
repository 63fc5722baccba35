#pragma once

#include <cstdint>

namespace throng {

/// An address in memory that shaders can reach. In GLSL it is a `uvec2`.
using DeviceAddress = std::uint64_t;

/// What a command does to the memory that it uses. `write` allows reading too.
enum class Access { read, write };

namespace detail {

/// Tracks the commands that use one buffer or one mirror, so that barriers and waits can be placed. All of its memory
/// counts as one unit.
struct Resource {
  const void* owner = nullptr;   ///< The context that it belongs to.
  std::uint64_t read_epoch = 0;  ///< An epoch lasts from one barrier to the next.
  std::uint64_t write_epoch = 0;
  std::uint64_t ticket = 0;       ///< The last submission that uses it.
  std::uint64_t user_writes = 0;  ///< Commands that may have changed it, other than uploads.
  bool needs_flush = false;
  bool on_host = false;
};

}  // namespace detail

/// Declares that a command reads or writes a table or a buffer. From these Throng knows which uploads and barriers must
/// come before the command. Get one from that object's `use`.
struct Use {
  detail::Resource* resource = nullptr;
  Access access = Access::read;
};

}  // namespace throng
