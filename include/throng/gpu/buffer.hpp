#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "throng/gpu/use.hpp"

namespace throng {

class Buffer;
class Context;

namespace detail {
struct BufferState;
BufferState& state_of(const Buffer& buffer) noexcept;
}  // namespace detail

/// Where a buffer lives: in the device's own memory, or in host memory that the device can reach.
enum class MemoryKind { device, host };

/// The name, size and place of a `Buffer`.
struct BufferOptions {
  std::string name = "buffer";  ///< What errors call it.
  std::uint64_t size = 0;       ///< In bytes, a multiple of 4. Only 1 GiB is sure to work on every device.
  MemoryKind memory = MemoryKind::device;
};

/// A block of memory of fixed size that shaders reach by address. Unlike a table it has no pages and no CPU copy. Its
/// content starts undefined. throng/mirror/transfer.hpp has the calls that write and read it from the CPU.
class Buffer {
 public:
  Buffer(Context& context, const BufferOptions& options);
  Buffer(Buffer&&) noexcept;
  Buffer& operator=(Buffer&&) noexcept;
  /// The memory is reused only after the commands that were issued have finished.
  ~Buffer();

  [[nodiscard]] std::uint64_t size() const noexcept;
  /// A multiple of 16.
  [[nodiscard]] DeviceAddress address() const noexcept;
  [[nodiscard]] Use use(Access access) const noexcept;

  /// Records a command that sets every 32-bit word.
  void fill(std::uint32_t word);
  /// Records a command that copies the whole of `source` to the start of this buffer.
  void copy_from(const Buffer& source);

 private:
  friend detail::BufferState& detail::state_of(const Buffer& buffer) noexcept;

  std::unique_ptr<detail::BufferState> state_;
};

}  // namespace throng
