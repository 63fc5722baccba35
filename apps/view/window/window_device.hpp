#pragma once

#include <memory>

#include "throng/gpu/context.hpp"
#include "throng/gpu/vulkan.hpp"

#include "view/window/window.hpp"

namespace throng::apps {

/// Owns the `VkSurfaceKHR` through which Vulkan presents to a window. The window and the instance must outlive it.
class WindowSurface {
 public:
  WindowSurface(const Window& window, VkInstance instance);
  WindowSurface(const WindowSurface&) = delete;
  WindowSurface& operator=(const WindowSurface&) = delete;
  ~WindowSurface() { vkDestroySurfaceKHR(instance_, handle_, nullptr); }

  [[nodiscard]] VkSurfaceKHR handle() const noexcept { return handle_; }

 private:
  VkInstance instance_;
  VkSurfaceKHR handle_ = VK_NULL_HANDLE;
};

/// Chooses and opens a device that can present to a window, for the viewer's context to adopt.
class WindowDevice {
 public:
  /// Follows the `device`, `validation` and `log` of `options`.
  WindowDevice(const Window& window, const ContextOptions& options);

  /// For `ContextOptions::adopt`.
  [[nodiscard]] const VulkanDevice& vulkan() const noexcept { return *vulkan_; }
  [[nodiscard]] VkSurfaceKHR surface() const noexcept { return surface_.handle(); }
  /// Of the window's images: eight bits a channel, taken as they are.
  [[nodiscard]] VkFormat format() const noexcept { return format_; }
  /// The sRGB format with the same bytes.
  [[nodiscard]] VkFormat canvas_format() const noexcept {
    return format_ == VK_FORMAT_B8G8R8A8_UNORM ? VK_FORMAT_B8G8R8A8_SRGB : VK_FORMAT_R8G8B8A8_SRGB;
  }

 private:
  std::shared_ptr<const VulkanDevice> vulkan_;
  WindowSurface surface_;
  VkFormat format_;
};

}  // namespace throng::apps
