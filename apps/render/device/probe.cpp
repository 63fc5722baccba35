#include "render/device/probe.hpp"

#include <array>

namespace throng::apps {
namespace {

constexpr VkExtent2D probe_size{1, 1};
constexpr VkFormat probe_depth = VK_FORMAT_D32_SFLOAT;
constexpr VkFormat probe_word = VK_FORMAT_R32_UINT;

}  // namespace

Probe::Probe(const Device& device)
    : device_(device),
      depth_(device, {probe_size, probe_depth, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT}),
      word_(device, {probe_size, probe_word, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT}),
      framebuffer_(device, probe_size,
                   std::array<Attachment, 2>{{{depth_.view, probe_depth},
                                              {.view = word_.view,
                                               .format = probe_word,
                                               .kept_as = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                               .cleared = true}}}) {}

glm::mat4 Probe::narrowing(VkExtent2D size, glm::uvec2 pixel) {
  const glm::vec2 scale(size.width, size.height);
  glm::mat4 matrix(1.0f);
  matrix[0].x = scale.x;
  matrix[1].y = scale.y;
  matrix[3] = glm::vec4(scale - 2.0f * glm::vec2(pixel) - 1.0f, 0, 1);
  return matrix;
}

void Probe::copy_to(const Buffer& buffer) const {
  const VulkanLocation to = vulkan_location(device_.context, buffer.address());
  const VkBufferImageCopy region{
      .bufferOffset = to.offset, .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {1, 1, 1}};
  const Use uses[] = {buffer.use(Access::write)};
  device_.vkCmdCopyImageToBuffer(vulkan_commands(device_.context, uses, "picking"), word_.image,
                                 VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to.buffer, 1, &region);
}

}  // namespace throng::apps
