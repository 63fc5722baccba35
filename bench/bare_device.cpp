// Opens a Vulkan device and closes it, and nothing else: the least that any program on the GPU takes to start.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <vulkan/vulkan_core.h>

namespace {

/// A discrete GPU, or else the first. Null if there is none.
VkPhysicalDevice best_device(VkInstance instance) {
  std::uint32_t count = 0;
  vkEnumeratePhysicalDevices(instance, &count, nullptr);
  std::vector<VkPhysicalDevice> devices(count);
  if (count == 0 || vkEnumeratePhysicalDevices(instance, &count, devices.data()) != VK_SUCCESS) return VK_NULL_HANDLE;
  const auto discrete = std::ranges::find_if(devices, [](VkPhysicalDevice device) {
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(device, &properties);
    return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  });
  return discrete != devices.end() ? *discrete : devices.front();
}

bool open_and_close(VkPhysicalDevice physical) {
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
  VkDevice device = VK_NULL_HANDLE;
  if (physical == VK_NULL_HANDLE || vkCreateDevice(physical, &info, nullptr, &device) != VK_SUCCESS) return false;
  vkDestroyDevice(device, nullptr);
  return true;
}

}  // namespace

int main() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance = VK_NULL_HANDLE;
  const bool started = vkCreateInstance(&info, nullptr, &instance) == VK_SUCCESS;
  const bool opened = started && open_and_close(best_device(instance));
  if (started) vkDestroyInstance(instance, nullptr);
  if (!opened) std::fputs("throng-bare-device: no Vulkan device could be opened\n", stderr);
  return opened ? EXIT_SUCCESS : EXIT_FAILURE;
}
