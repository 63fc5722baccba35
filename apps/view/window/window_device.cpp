#include "view/window/window_device.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include "render/device/device.hpp"

#define THRONG_EXTENSION_CALL(instance, name) reinterpret_cast<PFN_##name>(vkGetInstanceProcAddr(instance, #name))

namespace throng::apps {
namespace {

/// Calls one of Vulkan's listing functions twice: for the count, and for the items.
template <class Item, class List, class... Arguments>
std::vector<Item> listed(List list, Arguments... arguments) {
  std::uint32_t count = 0;
  list(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  list(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

VKAPI_ATTR VkBool32 VKAPI_CALL pass_to_log(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                           VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                           const VkDebugUtilsMessengerCallbackDataEXT* data, void* log) noexcept {
  (*static_cast<std::function<void(std::string_view)>*>(log))(data->pMessage);
  return VK_FALSE;
}

std::optional<std::uint32_t> presenting_family(VkPhysicalDevice device, VkSurfaceKHR surface) {
  constexpr VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  const auto families = listed<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device);
  for (std::uint32_t family = 0; family < families.size(); ++family) {
    VkBool32 presents = VK_FALSE;
    vkGetPhysicalDeviceSurfaceSupportKHR(device, family, surface, &presents);
    if (presents == VK_TRUE && (families[family].queueFlags & needed) == needed) return family;
  }
  return std::nullopt;
}

std::optional<VkFormat> plain_format(VkPhysicalDevice device, VkSurfaceKHR surface) {
  for (const auto& [format, space] :
       listed<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, device, surface)) {
    const bool plain = format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_R8G8B8A8_UNORM;
    if (plain && space == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) return format;
  }
  return std::nullopt;
}

}  // namespace

WindowDevice::Held::~Held() {
  VkInstance instance = vulkan.handles.instance;
  if (instance == VK_NULL_HANDLE) return;
  if (vulkan.handles.device != VK_NULL_HANDLE) vkDestroyDevice(vulkan.handles.device, nullptr);
  if (surface != VK_NULL_HANDLE) vkDestroySurfaceKHR(instance, surface, nullptr);
  if (messenger != VK_NULL_HANDLE) {
    THRONG_EXTENSION_CALL(instance, vkDestroyDebugUtilsMessengerEXT)(instance, messenger, nullptr);
  }
  vkDestroyInstance(instance, nullptr);
}

WindowDevice::WindowDevice(const Window& window, const ContextOptions& options) : log_(options.log) {
  make_instance(options.validation);
  check(glfwCreateWindowSurface(held_.vulkan.handles.instance, window.handle(), nullptr, &held_.surface),
        "draw to the window");
  choose_device(options.device);
  make_device();
}

void WindowDevice::make_instance(bool validation) {
  std::uint32_t count = 0;
  const char** for_windows = glfwGetRequiredInstanceExtensions(&count);
  std::vector<const char*> extensions(for_windows, for_windows + count);
  if (validation) {
    extensions.insert(extensions.end(), {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
  }
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  const VkValidationFeatureEnableEXT synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT checks{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                       .enabledValidationFeatureCount = 1,
                                       .pEnabledValidationFeatures = &synchronisation};
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "throng view", .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pNext = validation ? &checks : nullptr,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = validation ? 1U : 0U,
                                  .ppEnabledLayerNames = &layer,
                                  .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
  VkInstance instance = VK_NULL_HANDLE;
  check(vkCreateInstance(&info, nullptr, &instance),
        validation ? "start Vulkan with the validation layers, which may not be installed" : "start Vulkan");
  held_.vulkan.handles = {.get_instance_proc_addr = vkGetInstanceProcAddr, .instance = instance};
  if (!validation || !log_) return;

  const VkDebugUtilsMessengerCreateInfoEXT listener{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity =
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      .pfnUserCallback = pass_to_log,
      .pUserData = &log_};
  check(THRONG_EXTENSION_CALL(instance, vkCreateDebugUtilsMessengerEXT)(instance, &listener, nullptr, &held_.messenger),
        "listen to the validation layers");
}

void WindowDevice::choose_device(const std::string& wanted) {
  // A context of its own says what `wanted` means, so that it means the same as to the other subcommands.
  const std::string name = wanted.empty() ? "" : Context({.device = wanted}).device().name;
  std::optional<DeviceKind> best;
  for (VkPhysicalDevice device : listed<VkPhysicalDevice>(vkEnumeratePhysicalDevices, held_.vulkan.handles.instance)) {
    const std::optional<std::uint32_t> family = presenting_family(device, held_.surface);
    const std::optional<VkFormat> format = family ? plain_format(device, held_.surface) : std::nullopt;
    if (!format) continue;
    VulkanDevice candidate{.handles = held_.vulkan.handles};
    candidate.handles.physical_device = device;
    candidate.handles.queue_family = *family;
    const DeviceInfo info = add_vulkan_features(candidate.handles, candidate.features);
    if (!info.missing.empty() || (!name.empty() && info.name != name) || (best && *best <= info.kind)) continue;
    best = info.kind;
    held_.vulkan = candidate;
    format_ = *format;
  }
  if (best) return;
  throw Error(ErrorCode::unsupported,
              fmt::format("{} show a window on this display; `throng info` lists the devices, and `throng crowd --out "
                          "crowd.png` needs no window",
                          name.empty() ? "no usable device can" : fmt::format("device '{}' cannot", name)));
}

void WindowDevice::make_device() {
  VulkanHandles& handles = held_.vulkan.handles;
  VulkanFeatures features = held_.vulkan.features;
  features.vulkan11.pNext = &features.vulkan12;
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = handles.queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const char* const extension = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features.vulkan11,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = 1,
                                .ppEnabledExtensionNames = &extension,
                                .pEnabledFeatures = &features.vulkan10};
  VkDevice device = VK_NULL_HANDLE;
  check(vkCreateDevice(handles.physical_device, &info, nullptr, &device), "open the device");
  handles.device = device;
  vkGetDeviceQueue(device, handles.queue_family, 0, &held_.vulkan.queue);
}

}  // namespace throng::apps
