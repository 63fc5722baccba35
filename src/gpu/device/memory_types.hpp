#pragma once

#include <array>
#include <cstdint>
#include <span>

#include <vulkan/vulkan_core.h>

#include "throng/gpu/buffer.hpp"
#include "throng/gpu/device_info.hpp"

namespace throng::detail {

/// The memory types to try for a block, best first: of each heap that can serve, its best type.
class MemoryTypes {
 public:
  /// `allowed` has a bit for each type that the buffer accepts.
  MemoryTypes(const VkPhysicalDeviceMemoryProperties& memory, DeviceKind device, MemoryKind kind,
              std::uint32_t allowed) noexcept;

  [[nodiscard]] std::span<std::uint32_t> list() noexcept { return std::span(types_).first(count_); }

 private:
  std::array<std::uint32_t, VK_MAX_MEMORY_HEAPS> types_{};
  std::size_t count_ = 0;
};

/// How much `MemoryKind::device` there is. An integrated GPU's heaps are all the same memory, however they are flagged,
/// and the one that is called device-local can be tiny.
[[nodiscard]] std::uint64_t device_memory_bytes(const VkPhysicalDeviceMemoryProperties& memory,
                                                DeviceKind device) noexcept;

}  // namespace throng::detail
