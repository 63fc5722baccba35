#include "view/window/swapchain.hpp"

#include <algorithm>
#include <bit>

namespace throng::apps {

Owned<VkSemaphore> make_semaphore(const Device& device) {
  return device.make(vkCreateSemaphore, vkDestroySemaphore, {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO},
                     "make a semaphore");
}

Swapchain::Swapchain(const WindowDevice& owner, const Device& device, VkRenderPass pass, VkExtent2D wanted)
    : owner_(owner), device_(device) {
  VkSurfaceCapabilitiesKHR can{};
  check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(owner.vulkan().handles.physical_device, owner.surface(), &can),
        "measure the window");
  size_ = {std::clamp(wanted.width, can.minImageExtent.width, can.maxImageExtent.width),
           std::clamp(wanted.height, can.minImageExtent.height, can.maxImageExtent.height)};
  // The lowest bit stands for an opaque window.
  const auto alpha = static_cast<VkCompositeAlphaFlagBitsKHR>(1U << std::countr_zero(can.supportedCompositeAlpha));
  handle_ = device.make(vkCreateSwapchainKHR, vkDestroySwapchainKHR,
                        {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                         .surface = owner.surface(),
                         .minImageCount = can.minImageCount + (can.minImageCount == can.maxImageCount ? 0 : 1),
                         .imageFormat = owner.format(),
                         .imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
                         .imageExtent = size_,
                         .imageArrayLayers = 1,
                         .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                         .preTransform = can.currentTransform,
                         .compositeAlpha = alpha,
                         .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                         .clipped = VK_TRUE},
                        "make the window's images");

  std::uint32_t count = 0;
  check(vkGetSwapchainImagesKHR(device.handle, handle_, &count, nullptr), "list the window's images");
  std::vector<VkImage> images(count);
  check(vkGetSwapchainImagesKHR(device.handle, handle_, &count, images.data()), "list the window's images");
  for (VkImage image : images) {
    Picture& picture = pictures_.emplace_back(Picture{static_cast<std::uint32_t>(pictures_.size()), image});
    picture.view = device.make_view(image, owner.format());
    const VkImageView views[] = {picture.view};
    picture.framebuffer = device.make_framebuffer(pass, views, size_);
    picture.drawn = make_semaphore(device);
  }
}

const Swapchain::Picture* Swapchain::acquire(VkSemaphore ready) {
  std::uint32_t index = 0;
  const VkResult result = vkAcquireNextImageKHR(device_.handle, handle_, UINT64_MAX, ready, VK_NULL_HANDLE, &index);
  note(result, "get the window's next image");
  return result == VK_ERROR_OUT_OF_DATE_KHR ? nullptr : &pictures_[index];
}

void Swapchain::present(const Picture& picture) {
  VkSemaphore drawn = picture.drawn;
  VkSwapchainKHR swapchain = handle_;
  const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                              .waitSemaphoreCount = 1,
                              .pWaitSemaphores = &drawn,
                              .swapchainCount = 1,
                              .pSwapchains = &swapchain,
                              .pImageIndices = &picture.index};
  note(vkQueuePresentKHR(owner_.vulkan().queue, &info), "show the picture");
}

void Swapchain::note(VkResult result, std::string_view action) {
  if (result == VK_SUBOPTIMAL_KHR || result == VK_ERROR_OUT_OF_DATE_KHR) {
    stale_ = true;
  } else {
    check(result, action);
  }
}

}  // namespace throng::apps
