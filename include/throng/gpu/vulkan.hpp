#pragma once

// For programs that record Vulkan commands of their own. No other public header includes Vulkan's.

#include <cstdint>
#include <span>

#include <vulkan/vulkan_core.h>

#include "throng/gpu/resource.hpp"

namespace throng {

class Context;

/// The device is Vulkan 1.2 with buffer device addresses, timeline semaphores and scalar block layout. These are on
/// where it has them: 64-bit shader types and buffer atomics, multi-draw indirect with first instance and count, draw
/// parameters, anisotropy, and stores in vertex and fragment shaders.
struct VulkanHandles {
  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  std::uint32_t queue_family = 0;  ///< Can draw, if any family can.
};

[[nodiscard]] VulkanHandles vulkan_handles(Context& context) noexcept;

/// The frame's command buffer, with `uses` flushed and a full barrier before and after what the caller records.
/// It is valid until the next call into Throng, by which time any render pass must have ended.
[[nodiscard]] VkCommandBuffer vulkan_commands(Context& context, std::span<const Use> uses);

/// The buffer serves as storage, uniform, index, vertex, indirect and transfer buffer.
struct VulkanLocation {
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
};

/// Where an address inside one of the context's allocations lies.
[[nodiscard]] VulkanLocation vulkan_location(Context& context, DeviceAddress address);

}  // namespace throng
