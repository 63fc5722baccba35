#include "render/device/device.hpp"

#include <vector>

#include <fmt/core.h>

namespace throng::apps {
namespace {

#define THRONG_FROM_INSTANCE(handles, name) \
  reinterpret_cast<PFN_##name>((handles).get_instance_proc_addr((handles).instance, #name))

bool can_draw(const VulkanHandles& handles) {
  const auto list_families = THRONG_FROM_INSTANCE(handles, vkGetPhysicalDeviceQueueFamilyProperties);
  std::uint32_t count = handles.queue_family + 1;
  std::vector<VkQueueFamilyProperties> families(count);
  list_families(handles.physical_device, &count, families.data());
  VkPhysicalDeviceFeatures features{};
  THRONG_FROM_INSTANCE(handles, vkGetPhysicalDeviceFeatures)(handles.physical_device, &features);
  return (families.back().queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0 && features.drawIndirectFirstInstance != 0;
}

}  // namespace

void check(VkResult result, std::string_view action) {
  if (result == VK_SUCCESS) return;
  if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY) {
    throw Error(ErrorCode::out_of_memory,
                fmt::format("cannot {}: out of memory; try a smaller picture or crowd", action));
  }
  throw Error(result == VK_ERROR_DEVICE_LOST ? ErrorCode::device_lost : ErrorCode::unsupported,
              fmt::format("cannot {}: Vulkan error {}", action, static_cast<int>(result)));
}

Device::Device(Context& owner) : context(owner) {
  const VulkanHandles handles = vulkan_handles(context);
  if (!can_draw(handles)) {
    throw Error(ErrorCode::unsupported,
                fmt::format("device '{}' lacks a graphics queue or drawIndirectFirstInstance; draw with another",
                            context.device().name));
  }
  handle = handles.device;
  VkPhysicalDeviceProperties properties{};
  THRONG_FROM_INSTANCE(handles, vkGetPhysicalDeviceProperties)(handles.physical_device, &properties);
  limits = properties.limits;
  THRONG_FROM_INSTANCE(handles, vkGetPhysicalDeviceMemoryProperties)(handles.physical_device, &memory);

  const auto load = THRONG_FROM_INSTANCE(handles, vkGetDeviceProcAddr);
#define THRONG_LOAD_DRAWING(name) vk##name = reinterpret_cast<PFN_vk##name>(load(handle, "vk" #name));
  THRONG_DRAWING_FUNCTIONS(THRONG_LOAD_DRAWING)
}

}  // namespace throng::apps
