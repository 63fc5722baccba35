#pragma once

#include <optional>
#include <vector>

#include "render/device/device.hpp"
#include "view/window/window_device.hpp"

namespace throng::apps {

/// Owns the images that are drawn to and shown on a window, at one size. The queue must be idle when it is destroyed.
class Swapchain {
 public:
  /// One of the window's images, with what is needed to draw to it.
  struct Picture {
    std::uint32_t index = 0;
    VkImage image = VK_NULL_HANDLE;
    Owned<VkImageView> view;
    Owned<VkFramebuffer> framebuffer;
    Owned<VkSemaphore> drawn;  ///< `present` waits for it.
  };

  /// Takes `wanted` unless the window dictates another size. Its framebuffers are for `pass`.
  Swapchain(const WindowDevice& owner, const Device& device, VkRenderPass pass, VkExtent2D wanted);

  [[nodiscard]] VkExtent2D size() const noexcept { return size_; }
  /// Whether the window has changed since it was made.
  [[nodiscard]] bool is_stale() const noexcept { return stale_; }

  /// The picture to draw next, once `ready` is signalled. Null if it is too stale to give one.
  [[nodiscard]] const Picture* acquire(VkSemaphore ready);
  void present(const Picture& picture);

 private:
  void note(VkResult result, std::string_view action);

  const WindowDevice& owner_;
  const Device& device_;
  VkExtent2D size_;
  bool stale_ = false;
  Owned<VkSwapchainKHR> handle_;
  std::vector<Picture> pictures_;
};

[[nodiscard]] Owned<VkSemaphore> make_semaphore(const Device& device);

}  // namespace throng::apps
