#include "gpu/functions.hpp"

#include "core/fail.hpp"

namespace throng::detail {

#define THRONG_LOAD_FUNCTION(name) table.vk##name = reinterpret_cast<PFN_vk##name>(entry(handle, "vk" #name));

InstanceFunctions load_instance_functions(PFN_vkGetInstanceProcAddr entry, VkInstance instance) {
  InstanceFunctions table;
  VkInstance handle = instance;
  THRONG_INSTANCE_FUNCTIONS(THRONG_LOAD_FUNCTION)
  return table;
}

DeviceFunctions load_device_functions(PFN_vkGetDeviceProcAddr entry, VkDevice device) {
  DeviceFunctions table;
  VkDevice handle = device;
  THRONG_DEVICE_FUNCTIONS(THRONG_LOAD_FUNCTION)
  return table;
}

void check(VkResult result, std::string_view action) {
  if (result >= VK_SUCCESS) return;
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
      fail(ErrorCode::out_of_memory, "cannot {}: the driver is out of host memory", action);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_MEMORY_MAP_FAILED:
    case VK_ERROR_TOO_MANY_OBJECTS:
      fail(ErrorCode::out_of_memory, "cannot {}: the device is out of memory", action);
    case VK_ERROR_DEVICE_LOST:
      fail(ErrorCode::device_lost, "cannot {}: the device was lost; CPU copies are intact, make a new context", action);
    case VK_ERROR_LAYER_NOT_PRESENT:
      fail(ErrorCode::unsupported, "cannot {}: the validation layers are not installed (vulkan-validationlayers)",
           action);
    case VK_ERROR_INCOMPATIBLE_DRIVER:
      fail(ErrorCode::unsupported, "cannot {}: there is no driver; install the GPU's, or mesa-vulkan-drivers", action);
    default:
      fail(ErrorCode::unsupported, "cannot {}: Vulkan error {}", action, static_cast<int>(result));
  }
}

}  // namespace throng::detail
