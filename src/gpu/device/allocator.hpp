#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "throng/gpu/buffer.hpp"

#include "core/memory/range_allocator.hpp"
#include "gpu/device/queue.hpp"

namespace throng::detail {

class Allocator;

/// Owns one range of GPU-visible memory from the `Allocator`. Once it is destroyed, the range is reused when the
/// commands recorded so far have finished.
class Allocation {
 public:
  Allocation() = default;
  Allocation(Allocation&& other) noexcept { *this = std::move(other); }
  Allocation& operator=(Allocation&& other) noexcept;
  ~Allocation();

  [[nodiscard]] DeviceAddress address() const noexcept { return address_; }
  [[nodiscard]] std::uint64_t size() const noexcept { return size_; }
  /// Null for device memory.
  [[nodiscard]] std::byte* data() const noexcept { return data_; }
  explicit operator bool() const noexcept { return owner_ != nullptr; }

  /// Lets go of memory that no command after `last_use` touches.
  void release_after(Ticket last_use) noexcept;
  /// Lets go of memory that must never be handed out again.
  void abandon() noexcept { owner_ = nullptr; }

 private:
  friend class Allocator;

  Allocator* owner_ = nullptr;
  DeviceAddress address_ = 0;
  std::uint64_t size_ = 0;
  std::byte* data_ = nullptr;
};

/// Allocates all of a context's GPU-visible memory, within its budget. It cuts pages and buffers from a few large
/// blocks, each of which is one buffer over one allocation of the driver.
class Allocator {
 public:
  /// Sizes are multiples of this, which is the largest `nonCoherentAtomSize` that Vulkan allows.
  static constexpr std::uint64_t granule = 256;

  /// One allocation of the driver, with a buffer over all of it.
  struct Block {
    DeviceAddress address = 0;
    std::uint64_t size = 0;
    VkBuffer buffer = VK_NULL_HANDLE;
    VkDeviceMemory memory = VK_NULL_HANDLE;
    std::byte* data = nullptr;
    MemoryKind kind = MemoryKind::device;
    std::uint32_t heap = 0;
    bool coherent = true;
    bool empty = true;
    bool idle = false;
  };

  Allocator(Device& device, Queue& queue, std::uint64_t budget);
  Allocator(const Allocator&) = delete;
  Allocator& operator=(const Allocator&) = delete;
  ~Allocator();

  /// `owner` starts the error message, as in "table 'lights'". May wait for submitted work, but never submits.
  [[nodiscard]] Allocation allocate(MemoryKind kind, std::uint64_t size, std::string_view owner);
  /// Throws as `allocate` does unless the budget has room for this much more device memory.
  void require_budget(std::uint64_t size, std::string_view owner);
  /// Takes back retired memory whose commands have finished.
  void collect() noexcept;
  /// Returns to the driver the blocks that were empty at the previous call too, and have been ever since.
  void trim() noexcept;
  /// Returns every block to the driver. The queue must be closed; allocations can then only be let go of.
  void close() noexcept;
  /// Retired memory that cannot be reused until the commands recorded so far are submitted.
  [[nodiscard]] std::uint64_t bytes_awaiting_submission() const noexcept {
    return awaiting_submission_.ticket > queue_.submitted() ? awaiting_submission_.size : 0;
  }

  /// How many allocations have ever been let go of.
  [[nodiscard]] std::uint64_t retirements() const noexcept { return retirements_; }

  /// The block that holds `address`, or null.
  [[nodiscard]] const Block* block_of(DeviceAddress address) const noexcept;

  /// Host writes need `flush` before the device reads them, and device writes `invalidate` before the host does.
  void flush(DeviceAddress address, std::uint64_t size) {
    make_visible(device_.vkFlushMappedMemoryRanges, address, size);
  }
  void invalidate(DeviceAddress address, std::uint64_t size) {
    make_visible(device_.vkInvalidateMappedMemoryRanges, address, size);
  }
  /// Writes host memory that no unfinished command uses, and flushes it. If it fails, the memory is as it was.
  void write(DeviceAddress address, std::span<const std::byte> bytes);

  [[nodiscard]] MemoryUse use() const noexcept;
  /// Of the budget for device memory.
  [[nodiscard]] std::uint64_t bytes_left() const noexcept;

 private:
  friend class Allocation;

  struct Pool {
    RangeAllocator ranges;
    std::uint64_t used = 0;
    std::uint64_t reserved = 0;
  };
  /// A freed range that waits for the submission `ticket` to finish.
  struct Retired {
    DeviceAddress address;
    std::uint64_t size;
    Ticket ticket;
  };

  Pool& pool_of(MemoryKind kind) noexcept { return pools_[static_cast<std::size_t>(kind)]; }
  Block& owning_block(DeviceAddress address) noexcept { return const_cast<Block&>(*block_of(address)); }
  void retire(const Allocation& allocation, Ticket last_use) noexcept;
  void reclaim_everything();
  DeviceAddress find_room(MemoryKind kind, std::uint64_t size, std::string_view owner);
  VkResult add_block(MemoryKind kind, std::uint64_t size);
  VkResult create_block(Block& block) const noexcept;
  VkResult allocate_memory(Block& block) const noexcept;
  [[nodiscard]] std::uint64_t reserved_in(std::uint32_t heap) const noexcept;
  void destroy_block(const Block& block) const noexcept;
  void make_visible(PFN_vkFlushMappedMemoryRanges call, DeviceAddress address, std::uint64_t size);

  Device& device_;
  Queue& queue_;
  std::uint64_t budget_;
  std::array<Pool, 2> pools_;
  std::vector<Block> blocks_;     // By address.
  std::vector<Retired> retired_;  // By ticket; it always has room for every live allocation.
  std::size_t live_ = 0;
  std::uint64_t retirements_ = 0;
  Retired awaiting_submission_{};
  std::vector<std::byte> overwritten_;  // By the last `write` to memory that is not coherent.
};

}  // namespace throng::detail
