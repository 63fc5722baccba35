#include "render/device/pick_target.hpp"

#include <array>

namespace throng::apps {
namespace {

constexpr VkExtent2D pick_size{1, 1};
constexpr VkFormat pick_depth = VK_FORMAT_D32_SFLOAT;
constexpr VkFormat pick_word = VK_FORMAT_R32_UINT;

}  // namespace

PickTarget::PickTarget(const Device& device)
    : device_(device),
      depth_(device, {pick_size, pick_depth, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT}),
      word_(device, {pick_size, pick_word, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT}),
      framebuffer_(device, pick_size,
                   std::array<Attachment, 2>{{{depth_.view, pick_depth},
                                              {.view = word_.view,
                                               .format = pick_word,
                                               .kept_as = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                               .cleared = true}}}) {}

glm::mat4 PickTarget::narrowing(VkExtent2D size, glm::uvec2 pixel) {
  const glm::vec2 scale(size.width, size.height);
  glm::mat4 matrix(1.0f);
  matrix[0].x = scale.x;
  matrix[1].y = scale.y;
  matrix[3] = glm::vec4(scale - 2.0f * glm::vec2(pixel) - 1.0f, 0, 1);
  return matrix;
}

void PickTarget::copy_to(const Buffer& buffer) const {
  copy_to_buffer(device_, word_.image, pick_size, buffer, "picking");
}

}  // namespace throng::apps
