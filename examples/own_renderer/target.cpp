#include "target.hpp"

#include <fstream>
#include <stdexcept>
#include <string>

namespace {

constexpr VkFormat colour_format = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkFormat motion_format = VK_FORMAT_R32G32_SFLOAT;
constexpr std::size_t pixel_count = std::size_t{Target::size.width} * Target::size.height;

VkRenderPass make_render_pass(Device& device) {
  const auto attachment = [](VkFormat format) {
    return VkAttachmentDescription{.format = format,
                                   .samples = VK_SAMPLE_COUNT_1_BIT,
                                   .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                   .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                   .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
  };
  const VkAttachmentDescription attachments[] = {attachment(colour_format), attachment(motion_format)};
  const VkAttachmentReference outputs[] = {{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
                                           {1, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL}};
  const VkSubpassDescription subpass{.colorAttachmentCount = 2, .pColorAttachments = outputs};
  // Drawing follows the last frame's copies, and comes before this one's.
  const VkSubpassDependency dependencies[] = {{.srcSubpass = VK_SUBPASS_EXTERNAL,
                                               .dstSubpass = 0,
                                               .srcStageMask = VK_PIPELINE_STAGE_TRANSFER_BIT,
                                               .dstStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                               .dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT},
                                              {.srcSubpass = 0,
                                               .dstSubpass = VK_SUBPASS_EXTERNAL,
                                               .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                               .dstStageMask = VK_PIPELINE_STAGE_TRANSFER_BIT,
                                               .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                               .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT}};
  return device.make(vkCreateRenderPass, vkDestroyRenderPass,
                     {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                      .attachmentCount = 2,
                      .pAttachments = attachments,
                      .subpassCount = 1,
                      .pSubpasses = &subpass,
                      .dependencyCount = 2,
                      .pDependencies = dependencies});
}

/// The Netpbm formats: a line each for the kind, the size and the scale, and then the pixels.
void write_picture(const std::filesystem::path& path, const char* kind, const char* scale, const std::string& pixels) {
  std::ofstream file(path, std::ios::binary);
  file << kind << '\n' << Target::size.width << ' ' << Target::size.height << '\n' << scale << '\n' << pixels;
  if (!file.flush()) throw std::runtime_error("cannot write " + path.string());
}

}  // namespace

Target::Target(Device& device)
    : layers_{make_layer(device, colour_format, 4), make_layer(device, motion_format, 8)},
      render_pass_(make_render_pass(device)) {
  const VkImageView views[] = {layers_[0].view, layers_[1].view};
  framebuffer_ = device.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                             {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                              .renderPass = render_pass_,
                              .attachmentCount = 2,
                              .pAttachments = views,
                              .width = size.width,
                              .height = size.height,
                              .layers = 1});
}

Target::Layer Target::make_layer(Device& device, VkFormat format, VkDeviceSize pixel_bytes) {
  VkImage image = device.make(vkCreateImage, vkDestroyImage,
                              {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent = {size.width, size.height, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(device.handle(), image, &needs);
  check(vkBindImageMemory(device.handle(), image, device.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
  VkImageView view = device.make(vkCreateImageView, vkDestroyImageView,
                                 {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = format,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}});
  return {image, view, device.make_buffer(pixel_count * pixel_bytes, VK_BUFFER_USAGE_TRANSFER_DST_BIT)};
}

void Target::begin(VkCommandBuffer commands) const {
  const VkClearValue clear[] = {{.color = {.float32 = {0.08f, 0.08f, 0.16f, 1}}}, {.color = {}}};
  const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = render_pass_,
                                   .framebuffer = framebuffer_,
                                   .renderArea = {.extent = size},
                                   .clearValueCount = 2,
                                   .pClearValues = clear};
  vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}

void Target::end(VkCommandBuffer commands) const {
  vkCmdEndRenderPass(commands);
  const VkBufferImageCopy whole{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {size.width, size.height, 1}};
  for (const Layer& layer : layers_) {
    vkCmdCopyImageToBuffer(commands, layer.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, layer.copy.handle, 1, &whole);
  }
  const VkMemoryBarrier copied{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                       VK_PIPELINE_STAGE_HOST_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 1, &copied, 0, nullptr, 0,
                       nullptr);
}

void Target::save(const std::filesystem::path& folder) const {
  std::string colour;
  std::string motion;
  for (std::size_t pixel = 0; pixel < pixel_count; ++pixel) {
    colour.append(static_cast<const char*>(layers_[0].copy.data) + 4 * pixel, 3);
    // A PFM has three floats a pixel, and its rows run from the bottom.
    const std::size_t flipped = (size.height - 1 - pixel / size.width) * size.width + pixel % size.width;
    motion.append(static_cast<const char*>(layers_[1].copy.data) + 8 * flipped, 8).append(4, '\0');
  }
  std::filesystem::create_directories(folder);
  write_picture(folder / "colour.ppm", "P6", "255", colour);
  write_picture(folder / "motion.pfm", "PF", "-1.0", motion);
}
