#include "support/lasting_device.hpp"

#include <string_view>

#include <vulkan/vulkan_core.h>

#include "core/platform.hpp"

namespace throng::test {
namespace {

// Vulkan's entry points carry no user pointer.
struct Lasting {
  PFN_vkGetInstanceProcAddr loader = nullptr;
  VkInstance instance = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;

  template <class Function>
  Function find(const char* name) const {
    return reinterpret_cast<Function>(loader(instance, name));
  }
} lasting;

VKAPI_ATTR VkResult VKAPI_CALL lend_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* callbacks,
                                             VkInstance* instance) {
  if (lasting.instance == VK_NULL_HANDLE) {
    const VkResult result = lasting.find<PFN_vkCreateInstance>("vkCreateInstance")(info, callbacks, instance);
    if (result != VK_SUCCESS || info->enabledLayerCount > 0) return result;
    lasting.instance = *instance;
  }
  *instance = lasting.instance;
  return VK_SUCCESS;
}

VKAPI_ATTR VkResult VKAPI_CALL lend_device(VkPhysicalDevice adapter, const VkDeviceCreateInfo* info,
                                           const VkAllocationCallbacks* callbacks, VkDevice* device) {
  if (lasting.device == VK_NULL_HANDLE) {
    const VkResult result = lasting.find<PFN_vkCreateDevice>("vkCreateDevice")(adapter, info, callbacks, device);
    if (result != VK_SUCCESS) return result;
    lasting.device = *device;
  }
  *device = lasting.device;
  return VK_SUCCESS;
}

template <class Handle>
VKAPI_ATTR void VKAPI_CALL leave_alive(Handle /*handle*/, const VkAllocationCallbacks* /*callbacks*/) {}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL lasting_device_entry(VkDevice device, const char* name) {
  if (name == std::string_view("vkDestroyDevice")) return reinterpret_cast<PFN_vkVoidFunction>(leave_alive<VkDevice>);
  return lasting.find<PFN_vkGetDeviceProcAddr>("vkGetDeviceProcAddr")(device, name);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL lasting_instance_entry(VkInstance instance, const char* name) {
  const std::string_view wanted = name;
  if (wanted == "vkCreateInstance") return reinterpret_cast<PFN_vkVoidFunction>(lend_instance);
  if (instance != VK_NULL_HANDLE && instance == lasting.instance) {
    if (wanted == "vkDestroyInstance") return reinterpret_cast<PFN_vkVoidFunction>(leave_alive<VkInstance>);
    if (wanted == "vkCreateDevice") return reinterpret_cast<PFN_vkVoidFunction>(lend_device);
    if (wanted == "vkDestroyDevice") return reinterpret_cast<PFN_vkVoidFunction>(leave_alive<VkDevice>);
    if (wanted == "vkGetDeviceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(lasting_device_entry);
  }
  return lasting.loader(instance, name);
}

}  // namespace

LastingDevice::LastingDevice() {
  lasting = {.loader = reinterpret_cast<PFN_vkGetInstanceProcAddr>(detail::platform::load_vulkan_entry())};
}

LastingDevice::~LastingDevice() {
  if (lasting.instance == VK_NULL_HANDLE) return;
  if (lasting.device != VK_NULL_HANDLE) lasting.find<PFN_vkDestroyDevice>("vkDestroyDevice")(lasting.device, nullptr);
  lasting.find<PFN_vkDestroyInstance>("vkDestroyInstance")(lasting.instance, nullptr);
}

void* LastingDevice::entry() const { return reinterpret_cast<void*>(lasting_instance_entry); }

}  // namespace throng::test
