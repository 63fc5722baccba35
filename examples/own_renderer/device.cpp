#include "device.hpp"

#include <iostream>
#include <optional>
#include <stdexcept>
#include <string>

namespace {

VKAPI_ATTR VkBool32 VKAPI_CALL print_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                             VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                             const VkDebugUtilsMessengerCallbackDataEXT* data, void* messages) {
  std::cerr << data->pMessage << '\n';
  ++*static_cast<std::atomic<int>*>(messages);
  return VK_FALSE;
}

std::optional<std::uint32_t> find_queue_family(VkPhysicalDevice device) {
  constexpr VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  std::uint32_t count = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
  for (std::uint32_t family = 0; family < count; ++family) {
    if ((families[family].queueFlags & wanted) == wanted) return family;
  }
  return std::nullopt;
}

}  // namespace

void check(VkResult result) {
  if (result < VK_SUCCESS) throw std::runtime_error("Vulkan error " + std::to_string(result));
}

Device::Device(std::atomic<int>* messages) {
  shared_.handles.get_instance_proc_addr = vkGetInstanceProcAddr;
  shared_.with_queue = [this](throng::FunctionRef<void()> call) {
    const std::scoped_lock lock(queue_mutex_);
    call();
  };
  make_instance(messages);
  choose_physical_device();
  make_device();
}

void Device::make_instance(std::atomic<int>* messages) {
  const bool validate = messages != nullptr;
  const VkValidationFeatureEnableEXT synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT validation{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                           .enabledValidationFeatureCount = 1,
                                           .pEnabledValidationFeatures = &synchronisation};
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  // With the first of these on, Throng names its objects and passes for debuggers.
  const char* const extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pNext = validate ? &validation : nullptr,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = validate ? 1u : 0u,
                                  .ppEnabledLayerNames = &layer,
                                  .enabledExtensionCount = validate ? 2u : 1u,
                                  .ppEnabledExtensionNames = extensions};
  VkInstance instance = VK_NULL_HANDLE;
  check(vkCreateInstance(&info, nullptr, &instance));
  at_exit([instance] { vkDestroyInstance(instance, nullptr); });
  shared_.handles.instance = instance;
  if (!validate) return;

  const VkDebugUtilsMessengerCreateInfoEXT listener{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity =
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      .pfnUserCallback = print_message,
      .pUserData = messages};
  const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"));
  const auto destroy = reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"));
  VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
  check(create(instance, &listener, nullptr, &messenger));
  at_exit([=] { destroy(instance, messenger, nullptr); });
}

void Device::choose_physical_device() {
  std::uint32_t count = 0;
  check(vkEnumeratePhysicalDevices(shared_.handles.instance, &count, nullptr));
  std::vector<VkPhysicalDevice> candidates(count);
  check(vkEnumeratePhysicalDevices(shared_.handles.instance, &count, candidates.data()));

  std::optional<throng::DeviceKind> best;
  std::string refusals;
  for (VkPhysicalDevice candidate : candidates) {
    throng::VulkanHandles handles = shared_.handles;
    handles.physical_device = candidate;
    throng::VulkanFeatures features;  // An engine would start from the features that it needs itself.
    const throng::DeviceInfo info = throng::add_vulkan_features(handles, features);
    const std::optional<std::uint32_t> family = find_queue_family(candidate);
    if (!info.missing.empty() || !family) {
      refusals.append("; ").append(info.name).append(" lacks ");
      refusals.append(family ? info.missing : "a queue that draws and computes");
    } else if (!best || info.kind < *best) {
      best = info.kind;
      handles.queue_family = *family;
      shared_.handles = handles;
      shared_.features = features;
    }
  }
  if (!best) throw std::runtime_error("there is no suitable device" + refusals);
}

void Device::make_device() {
  throng::VulkanFeatures features = shared_.features;
  features.vulkan11.pNext = &features.vulkan12;
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = shared_.handles.queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features.vulkan11,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .pEnabledFeatures = &features.vulkan10};
  check(vkCreateDevice(shared_.handles.physical_device, &info, nullptr, &shared_.handles.device));
  at_exit([device = handle()] { vkDestroyDevice(device, nullptr); });
  vkGetDeviceQueue(handle(), shared_.handles.queue_family, 0, &shared_.queue);
}

void Device::submit(const VkSubmitInfo& info) {
  const std::scoped_lock lock(queue_mutex_);
  check(vkQueueSubmit(shared_.queue, 1, &info, VK_NULL_HANDLE));
}

VkDeviceMemory Device::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted) {
  VkPhysicalDeviceMemoryProperties memory{};
  vkGetPhysicalDeviceMemoryProperties(shared_.handles.physical_device, &memory);
  for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1) == 0 || (memory.memoryTypes[type].propertyFlags & wanted) != wanted)
      continue;
    return make(
        vkAllocateMemory, vkFreeMemory,
        {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type});
  }
  throw std::runtime_error("the device has no suitable memory");
}

HostBuffer Device::make_buffer(VkDeviceSize size, VkBufferUsageFlags usage) {
  HostBuffer buffer{make(vkCreateBuffer, vkDestroyBuffer,
                         {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage})};
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(handle(), buffer.handle, &needs);
  VkDeviceMemory memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  check(vkBindBufferMemory(handle(), buffer.handle, memory, 0));
  check(vkMapMemory(handle(), memory, 0, size, 0, &buffer.data));
  return buffer;
}
