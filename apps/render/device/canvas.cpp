#include "render/device/canvas.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "throng/gpu/buffer.hpp"
#include "throng/mirror/transfer.hpp"

namespace throng::apps {
namespace {

constexpr VkFormat canvas_depth = VK_FORMAT_D32_SFLOAT;
constexpr VkSampleCountFlagBits canvas_samples = VK_SAMPLE_COUNT_4_BIT;  // Every device has it.

VkExtent2D drawable(const Device& device, VkExtent2D size) {
  const VkPhysicalDeviceLimits& limits = device.limits;
  const std::uint32_t most =
      std::min({limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight});
  if (std::max(size.width, size.height) <= most) return size;
  throw Error(ErrorCode::limit_exceeded, fmt::format("a picture of {}x{} is too large; '{}' draws {} pixels a side",
                                                     size.width, size.height, device.context.device().name, most));
}

}  // namespace

Canvas::Canvas(const Device& device, VkExtent2D size, VkFormat format)
    : device_(device),
      depth_(device,
             {drawable(device, size), canvas_depth, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, canvas_samples}),
      colour_(device, {size, format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, canvas_samples}),
      resolved_(device, {size, format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT}),
      framebuffer_(device, size,
                   std::array<Attachment, 3>{
                       {{depth_.view, canvas_depth, canvas_samples},
                        {colour_.view, format, canvas_samples},
                        {.view = resolved_.view, .format = format, .kept_as = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL}}}) {
}

Image Canvas::read() const {
  const VkExtent2D size = target().size;
  Image picture{.width = size.width, .height = size.height};
  picture.pixels.resize(std::size_t{4} * size.width * size.height);
  const Buffer copy(device_.context,
                    {.name = "the picture", .size = picture.pixels.size(), .memory = MemoryKind::host});
  copy_to_buffer(device_, resolved_.image, size, copy, "application");
  read_now(copy, std::as_writable_bytes(std::span(picture.pixels)));
  return picture;
}

}  // namespace throng::apps
