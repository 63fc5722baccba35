#include "render/device/device_image.hpp"

#include <algorithm>
#include <bit>
#include <new>
#include <span>
#include <vector>

#include <stb_image_resize.h>

#include "throng/gpu/buffer.hpp"
#include "throng/mirror/transfer.hpp"

namespace throng::apps {
namespace {

std::uint32_t memory_type_for(const Device& device, std::uint32_t allowed) {
  for (std::uint32_t type = 0; type < device.memory.memoryTypeCount; ++type) {
    const bool local = (device.memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0;
    if (local && (allowed >> type & 1U) != 0) return type;
  }
  return static_cast<std::uint32_t>(std::countr_zero(allowed));
}

Image halved(const Image& image) {
  Image half{.width = std::max(image.width / 2, 1U), .height = std::max(image.height / 2, 1U)};
  half.pixels.resize(std::size_t{4} * half.width * half.height);
  const auto side = [](std::uint32_t pixels) { return static_cast<int>(pixels); };
  const int done = stbir_resize_uint8_generic(image.pixels.data(), side(image.width), side(image.height), 0,
                                              half.pixels.data(), side(half.width), side(half.height), 0, 4, 3, 0,
                                              STBIR_EDGE_CLAMP, STBIR_FILTER_BOX, STBIR_COLORSPACE_SRGB, nullptr);
  if (done == 0) throw std::bad_alloc();
  return half;
}

void copy_to_level(const Device& device, const Image& source, VkImage target, std::uint32_t level) {
  Buffer staging(device.context, {.name = "a texture", .size = source.pixels.size(), .memory = MemoryKind::host});
  upload(staging, std::as_bytes(std::span(source.pixels)));
  const VulkanLocation from = vulkan_location(device.context, staging.address());
  const VkBufferImageCopy region{.bufferOffset = from.offset,
                                 .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
                                 .imageExtent = {source.width, source.height, 1}};
  const Use uses[] = {staging.use(Access::read)};
  device.vkCmdCopyBufferToImage(vulkan_commands(device.context, uses, "textures"), from.buffer, target,
                                VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
}

}  // namespace

DeviceImage::DeviceImage(const Device& device, const DeviceImageOptions& options) {
  image = device.make(device.vkCreateImage, device.vkDestroyImage,
                      {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                       .imageType = VK_IMAGE_TYPE_2D,
                       .format = options.format,
                       .extent = {options.size.width, options.size.height, 1},
                       .mipLevels = options.mip_levels,
                       .arrayLayers = 1,
                       .samples = options.samples,
                       .usage = options.usage},
                      "make an image");
  VkMemoryRequirements needs{};
  device.vkGetImageMemoryRequirements(device.handle, image, &needs);
  memory = device.make(device.vkAllocateMemory, device.vkFreeMemory,
                       {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                        .allocationSize = needs.size,
                        .memoryTypeIndex = memory_type_for(device, needs.memoryTypeBits)},
                       "allocate an image");
  check(device.vkBindImageMemory(device.handle, image, memory, 0), "bind an image");

  const bool depth = (options.usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT) != 0;
  view = device.make_view(image, options.format, depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT);
}

void copy_to_buffer(const Device& device, VkImage image, VkExtent2D size, const Buffer& buffer,
                    std::string_view label) {
  const VulkanLocation to = vulkan_location(device.context, buffer.address());
  const VkBufferImageCopy region{.bufferOffset = to.offset,
                                 .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                 .imageExtent = {size.width, size.height, 1}};
  const Use uses[] = {buffer.use(Access::write)};
  device.vkCmdCopyImageToBuffer(vulkan_commands(device.context, uses, label), image,
                                VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to.buffer, 1, &region);
}

DeviceImage make_texture(const Device& device, const Image& image) {
  std::vector<Image> smaller;
  smaller.reserve(std::bit_width(std::max(image.width, image.height)));
  std::vector<const Image*> levels;
  for (const Image* level = &image;; level = &smaller.emplace_back(halved(*level))) {
    const std::uint32_t side = std::max(level->width, level->height);
    if (side <= device.limits.maxImageDimension2D) levels.push_back(level);
    if (side == 1) break;
  }

  const auto level_count = static_cast<std::uint32_t>(levels.size());
  DeviceImage texture(device, {.size = {levels[0]->width, levels[0]->height},
                               .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                               .mip_levels = level_count});
  const auto change_layout = [&](VkImageLayout from, VkImageLayout to) {
    device.change_layout(vulkan_commands(device.context, {}, "textures"), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         texture.image, from, to);
  };
  try {
    change_layout(VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    for (std::uint32_t level = 0; level < level_count; ++level)
      copy_to_level(device, *levels[level], texture.image, level);
    change_layout(VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    device.context.wait();
  } catch (...) {
    device.drain();
    throw;
  }
  return texture;
}

}  // namespace throng::apps
