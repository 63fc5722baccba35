#pragma once

#include <cstdint>
#include <string_view>

#include "throng/gpu/buffer.hpp"
#include "throng/model/mesh.hpp"

#include "render/device/device.hpp"

namespace throng::apps {

struct DeviceImageOptions {
  VkExtent2D size{};
  VkFormat format = VK_FORMAT_R8G8B8A8_SRGB;
  VkImageUsageFlags usage = 0;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  std::uint32_t mip_levels = 1;
};

/// Owns a 2D image on the device, with its memory and a view of all of it.
struct DeviceImage {
  DeviceImage(const Device& device, const DeviceImageOptions& options);

  Owned<VkDeviceMemory> memory;
  Owned<VkImage> image;
  Owned<VkImageView> view;
};

/// Records a copy of a colour image, which is laid out as the source of a transfer, to the start of `buffer`.
void copy_to_buffer(const Device& device, VkImage image, VkExtent2D size, const Buffer& buffer, std::string_view label);

/// Uploads `image` and its mipmaps, leaving out those that are too large for the device. Blocks.
[[nodiscard]] DeviceImage make_texture(const Device& device, const Image& image);

}  // namespace throng::apps
