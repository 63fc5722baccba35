#pragma once

#include <functional>
#include <string_view>

#include "throng/gpu/context.hpp"
#include "throng/gpu/vulkan.hpp"

#include "view/window/window.hpp"

namespace throng::apps {

/// The viewer's own Vulkan: an instance, a window's surface and a device that presents to it, for a context to adopt.
class WindowDevice {
 public:
  /// Follows the `device`, `validation` and `log` of `options`.
  WindowDevice(const Window& window, const ContextOptions& options);

  /// For `ContextOptions::adopt`.
  [[nodiscard]] const VulkanDevice& vulkan() const noexcept { return held_.vulkan; }
  [[nodiscard]] VkSurfaceKHR surface() const noexcept { return held_.surface; }
  /// Of the window's images: eight bits a channel, taken as they are.
  [[nodiscard]] VkFormat format() const noexcept { return format_; }
  /// The sRGB format with the same bytes.
  [[nodiscard]] VkFormat canvas_format() const noexcept {
    return format_ == VK_FORMAT_B8G8R8A8_UNORM ? VK_FORMAT_B8G8R8A8_SRGB : VK_FORMAT_R8G8B8A8_SRGB;
  }

 private:
  /// Destroys as much as has been made.
  struct Held {
    Held() = default;
    Held(const Held&) = delete;
    Held& operator=(const Held&) = delete;
    ~Held();

    VulkanDevice vulkan;
    VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
    VkSurfaceKHR surface = VK_NULL_HANDLE;
  };

  void make_instance(bool validation);
  void choose_device(const std::string& wanted);
  void make_device();

  std::function<void(std::string_view)> log_;
  Held held_;
  VkFormat format_ = VK_FORMAT_UNDEFINED;
};

}  // namespace throng::apps
