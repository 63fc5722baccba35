#include "render/device/target.hpp"

#include <vector>

namespace throng::apps {
namespace {

Owned<VkRenderPass> make_pass(const Device& device, std::span<const Attachment> attachments) {
  const VkAttachmentReference references[] = {{0, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL},
                                              {1, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
                                              {2, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL}};
  std::vector<VkAttachmentDescription> descriptions;
  for (const Attachment& attachment : attachments) {
    const bool kept = attachment.kept_as != VK_IMAGE_LAYOUT_UNDEFINED;
    descriptions.push_back({.format = attachment.format,
                            .samples = attachment.samples,
                            .loadOp = descriptions.empty() || attachment.cleared ? VK_ATTACHMENT_LOAD_OP_CLEAR
                                                                                 : VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                            .storeOp = kept ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_DONT_CARE,
                            .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                            .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                            .finalLayout = kept ? attachment.kept_as : references[descriptions.size()].layout});
  }
  const VkSubpassDescription subpass{.colorAttachmentCount = attachments.size() > 1 ? 1U : 0U,
                                     .pColorAttachments = &references[1],
                                     .pResolveAttachments = attachments.size() > 2 ? &references[2] : nullptr,
                                     .pDepthStencilAttachment = &references[0]};
  // These order the changes of layout, which the barriers around a pass do not reach.
  constexpr VkPipelineStageFlags outside = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  constexpr VkPipelineStageFlags inside = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
  constexpr VkAccessFlags written = VK_ACCESS_MEMORY_WRITE_BIT;
  constexpr VkAccessFlags used = VK_ACCESS_MEMORY_READ_BIT | written;
  const VkSubpassDependency dependencies[] = {{VK_SUBPASS_EXTERNAL, 0, outside, inside, written, used},
                                              {0, VK_SUBPASS_EXTERNAL, inside, outside, written, used}};
  return device.make(device.vkCreateRenderPass, device.vkDestroyRenderPass,
                     {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                      .attachmentCount = static_cast<std::uint32_t>(descriptions.size()),
                      .pAttachments = descriptions.data(),
                      .subpassCount = 1,
                      .pSubpasses = &subpass,
                      .dependencyCount = 2,
                      .pDependencies = dependencies},
                     "make a render pass");
}

}  // namespace

Framebuffer::Framebuffer(const Device& device, VkExtent2D size, std::span<const Attachment> attachments)
    : size_(size), samples_(attachments[0].samples), pass_(make_pass(device, attachments)) {
  std::vector<VkImageView> views;
  for (const Attachment& attachment : attachments) views.push_back(attachment.view);
  framebuffer_ = device.make_framebuffer(pass_, views, size);
}

void begin_pass(const Device& device, VkCommandBuffer commands, const Target& target) {
  const VkClearValue zeros[2] = {};
  const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = target.pass,
                                   .framebuffer = target.framebuffer,
                                   .renderArea = {.extent = target.size},
                                   .clearValueCount = 2,
                                   .pClearValues = zeros};
  device.vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
  const VkViewport viewport{
      .width = static_cast<float>(target.size.width), .height = static_cast<float>(target.size.height), .maxDepth = 1};
  device.vkCmdSetViewport(commands, 0, 1, &viewport);
  device.vkCmdSetScissor(commands, 0, 1, &info.renderArea);
}

}  // namespace throng::apps
