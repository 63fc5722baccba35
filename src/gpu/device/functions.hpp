#pragma once

#include <cstdint>
#include <string_view>

#include <vulkan/vulkan_core.h>

#include "throng/core/function_ref.hpp"

// clang-format off
#define THRONG_INSTANCE_FUNCTIONS(X)                                                                             \
  X(CreateDevice) X(DestroyInstance) X(EnumeratePhysicalDevices) X(GetDeviceProcAddr)                            \
  X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceProperties)              \
  X(GetPhysicalDeviceProperties2) X(GetPhysicalDeviceQueueFamilyProperties) X(EnumerateDeviceExtensionProperties)

#define THRONG_DEBUG_FUNCTIONS(X)                                                                                \
  X(CmdBeginDebugUtilsLabelEXT) X(CmdEndDebugUtilsLabelEXT) X(CreateDebugUtilsMessengerEXT)                      \
  X(DestroyDebugUtilsMessengerEXT) X(SetDebugUtilsObjectNameEXT)

#define THRONG_DEVICE_FUNCTIONS(X)                                                                               \
  X(AllocateCommandBuffers) X(AllocateMemory) X(BeginCommandBuffer) X(BindBufferMemory) X(CmdBindPipeline)       \
  X(CmdCopyBuffer) X(CmdCopyQueryPoolResults) X(CmdDispatch) X(CmdDispatchIndirect) X(CmdFillBuffer)             \
  X(CmdPipelineBarrier) X(CmdPushConstants) X(CmdResetQueryPool) X(CmdWriteTimestamp) X(CreateBuffer)            \
  X(CreateCommandPool) X(CreateComputePipelines) X(CreatePipelineCache) X(CreatePipelineLayout)                  \
  X(CreateQueryPool) X(CreateSemaphore) X(CreateShaderModule) X(DestroyBuffer) X(DestroyCommandPool)             \
  X(DestroyDevice) X(DestroyPipeline) X(DestroyPipelineCache) X(DestroyPipelineLayout) X(DestroyQueryPool)       \
  X(DestroySemaphore) X(DestroyShaderModule) X(EndCommandBuffer) X(FlushMappedMemoryRanges) X(FreeMemory)        \
  X(GetBufferDeviceAddress) X(GetBufferMemoryRequirements) X(GetDeviceQueue) X(GetPipelineCacheData)             \
  X(GetQueryPoolResults) X(GetSemaphoreCounterValue) X(InvalidateMappedMemoryRanges) X(MapMemory) X(QueueSubmit) \
  X(WaitSemaphores) X(AllocateDescriptorSets) X(CmdBindDescriptorSets) X(CreateDescriptorPool)                   \
  X(CreateDescriptorSetLayout) X(DestroyDescriptorPool) X(DestroyDescriptorSetLayout) X(UpdateDescriptorSets)
// clang-format on

namespace throng::detail {

// Vulkan is called only through these tables, so nothing links to a loader and tests can stand in for the driver.
#define THRONG_DECLARE_FUNCTION(name) PFN_vk##name vk##name = nullptr;
/// The Vulkan functions that Throng calls on an instance.
struct InstanceFunctions {
  THRONG_INSTANCE_FUNCTIONS(THRONG_DECLARE_FUNCTION)
};
/// The Vulkan functions that name objects and passes. All are null unless the instance has VK_EXT_debug_utils on.
struct DebugFunctions {
  THRONG_DEBUG_FUNCTIONS(THRONG_DECLARE_FUNCTION)
};
/// The Vulkan functions that Throng calls on a device.
struct DeviceFunctions {
  THRONG_DEVICE_FUNCTIONS(THRONG_DECLARE_FUNCTION)
};
#undef THRONG_DECLARE_FUNCTION

/// These two fill in what there is, and then throw if a function is missing.
void load_functions(InstanceFunctions& table, PFN_vkGetInstanceProcAddr entry, VkInstance handle);
void load_functions(DeviceFunctions& table, PFN_vkGetDeviceProcAddr entry, VkDevice handle);
[[nodiscard]] DebugFunctions load_debug_functions(PFN_vkGetInstanceProcAddr entry, VkInstance handle) noexcept;

/// Whether `enumerate`, which takes the last two arguments of a `vkEnumerate...ExtensionProperties`, lists `name`.
[[nodiscard]] bool offers_extension(FunctionRef<VkResult(std::uint32_t*, VkExtensionProperties*)> enumerate,
                                    std::string_view name);

/// Throws "cannot `action`: why" unless `result` is a success.
void check(VkResult result, std::string_view action);

}  // namespace throng::detail
