#include "view/window/window_device.hpp"

#include <cstdint>
#include <optional>
#include <vector>

#include <GLFW/glfw3.h>

#include "render/device/device.hpp"

namespace throng::apps {
namespace {

/// The surface's format of eight bits a channel that takes colours as they are, if the device can present to it.
std::optional<VkFormat> plain_format(const VulkanHandles& handles, VkSurfaceKHR surface) {
  VkBool32 presents = VK_FALSE;
  vkGetPhysicalDeviceSurfaceSupportKHR(handles.physical_device, handles.queue_family, surface, &presents);
  if (presents == VK_FALSE) return std::nullopt;
  std::uint32_t count = 0;
  vkGetPhysicalDeviceSurfaceFormatsKHR(handles.physical_device, surface, &count, nullptr);
  std::vector<VkSurfaceFormatKHR> formats(count);
  vkGetPhysicalDeviceSurfaceFormatsKHR(handles.physical_device, surface, &count, formats.data());
  for (const auto& [format, space] : formats) {
    const bool plain = format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_R8G8B8A8_UNORM;
    if (plain && space == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) return format;
  }
  return std::nullopt;
}

std::shared_ptr<const VulkanDevice> make_presenting_device(const Window& window, const ContextOptions& options) {
  std::uint32_t count = 0;
  const char** for_windows = glfwGetRequiredInstanceExtensions(&count);
  const char* const swapchain[] = {VK_KHR_SWAPCHAIN_EXTENSION_NAME};
  const auto can_present = [&](const VulkanHandles& handles) {
    return plain_format(handles, WindowSurface(window, handles.instance).handle()).has_value();
  };
  return make_vulkan_device(options, {.instance_extensions = {for_windows, count},
                                      .device_extensions = swapchain,
                                      .suits = can_present,
                                      .purpose = "show a window on this display; `throng info` lists the devices, and "
                                                 "`throng crowd --out crowd.png` needs no window"});
}

}  // namespace

WindowSurface::WindowSurface(const Window& window, VkInstance instance) : instance_(instance) {
  check(glfwCreateWindowSurface(instance, window.handle(), nullptr, &handle_), "draw to the window");
}

WindowDevice::WindowDevice(const Window& window, const ContextOptions& options)
    : vulkan_(make_presenting_device(window, options)),
      surface_(window, vulkan_->handles.instance),
      format_(plain_format(vulkan_->handles, surface_.handle()).value()) {}

}  // namespace throng::apps
