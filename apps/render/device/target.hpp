#pragma once

#include <span>

#include "render/device/device.hpp"

namespace throng::apps {

/// Where a renderer draws: a pass of one subpass that clears its attachment 0, a float depth, and draws to an sRGB
/// colour attachment, which it need not clear. The shadow map is the same without the colour.
struct Target {
  VkRenderPass pass = VK_NULL_HANDLE;
  VkFramebuffer framebuffer = VK_NULL_HANDLE;
  VkExtent2D size{};
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
};

/// Describes one image of a `Framebuffer`, and what a pass does with it.
struct Attachment {
  VkImageView view = VK_NULL_HANDLE;
  VkFormat format = VK_FORMAT_UNDEFINED;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  /// The layout to leave it in. By default its content is dropped.
  VkImageLayout kept_as = VK_IMAGE_LAYOUT_UNDEFINED;
  bool cleared = false;  ///< To zero. A depth always is.
};

/// Owns the render pass and the framebuffer that a `Target` names.
class Framebuffer {
 public:
  /// `attachments` are the depth, then any colour, and then any image that the colour is resolved to.
  Framebuffer(const Device& device, VkExtent2D size, std::span<const Attachment> attachments);

  [[nodiscard]] Target target() const noexcept { return {pass_, framebuffer_, size_, samples_}; }

 private:
  VkExtent2D size_;
  VkSampleCountFlagBits samples_;
  Owned<VkRenderPass> pass_;
  Owned<VkFramebuffer> framebuffer_;
};

/// Begins the target's pass, with a viewport over all of it. Depth is cleared to 0, which is the farthest.
void begin_pass(const Device& device, VkCommandBuffer commands, const Target& target);

}  // namespace throng::apps
