#pragma once

#include <string_view>

#include <vulkan/vulkan_core.h>

// clang-format off
#define THRONG_INSTANCE_FUNCTIONS(X)                                                                             \
  X(CreateDebugUtilsMessengerEXT) X(CreateDevice) X(DestroyDebugUtilsMessengerEXT) X(DestroyInstance)            \
  X(EnumeratePhysicalDevices) X(GetDeviceProcAddr) X(GetPhysicalDeviceFeatures2)                                 \
  X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2)            \
  X(GetPhysicalDeviceQueueFamilyProperties)

#define THRONG_DEVICE_FUNCTIONS(X)                                                                               \
  X(AllocateCommandBuffers) X(AllocateMemory) X(BeginCommandBuffer) X(BindBufferMemory) X(CmdBindPipeline)       \
  X(CmdCopyBuffer) X(CmdDispatch) X(CmdFillBuffer) X(CmdPipelineBarrier) X(CmdPushConstants)                     \
  X(CmdResetQueryPool) X(CmdWriteTimestamp) X(CreateBuffer) X(CreateCommandPool) X(CreateComputePipelines)       \
  X(CreatePipelineLayout) X(CreateQueryPool) X(CreateSemaphore) X(CreateShaderModule) X(DestroyBuffer)           \
  X(DestroyCommandPool) X(DestroyDevice) X(DestroyPipeline) X(DestroyPipelineLayout) X(DestroyQueryPool)         \
  X(DestroySemaphore) X(DestroyShaderModule) X(EndCommandBuffer) X(FlushMappedMemoryRanges) X(FreeMemory)        \
  X(GetBufferDeviceAddress) X(GetBufferMemoryRequirements) X(GetDeviceQueue) X(GetQueryPoolResults)              \
  X(GetSemaphoreCounterValue) X(InvalidateMappedMemoryRanges) X(MapMemory) X(QueueSubmit) X(WaitSemaphores)
// clang-format on

namespace throng::detail {

/// Vulkan is called only through these tables, so nothing links to a loader and tests can stand in for the driver.
#define THRONG_DECLARE_FUNCTION(name) PFN_vk##name vk##name = nullptr;
struct InstanceFunctions {
  THRONG_INSTANCE_FUNCTIONS(THRONG_DECLARE_FUNCTION)
};
struct DeviceFunctions {
  THRONG_DEVICE_FUNCTIONS(THRONG_DECLARE_FUNCTION)
};
#undef THRONG_DECLARE_FUNCTION

[[nodiscard]] InstanceFunctions load_instance_functions(PFN_vkGetInstanceProcAddr entry, VkInstance instance);
[[nodiscard]] DeviceFunctions load_device_functions(PFN_vkGetDeviceProcAddr entry, VkDevice device);

/// Throws "cannot `action`: why" unless `result` is a success.
void check(VkResult result, std::string_view action);

}  // namespace throng::detail
