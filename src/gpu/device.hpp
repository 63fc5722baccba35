#pragma once

#include "gpu/adapter.hpp"

namespace throng::detail {

/// The chosen device and its one queue. Vulkan calls on it read `device.vkCreateBuffer(device.handle, ...)`.
class Device : public DeviceFunctions {
 public:
  explicit Device(const ContextOptions& options);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  Instance instance;
  Adapter adapter;
  VkDevice handle = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
  VkPipelineLayout layout = VK_NULL_HANDLE;  ///< Push constants and nothing else; every pipeline has it.
};

}  // namespace throng::detail
