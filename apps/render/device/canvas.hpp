#pragma once

#include "render/device/device_image.hpp"
#include "render/device/target.hpp"

namespace throng::apps {

/// An anti-aliased off-screen image for a renderer to draw to, which can then be read back or copied to a window.
class Canvas {
 public:
  /// Throws if the device cannot draw a picture so large. `format` is an sRGB one of four bytes.
  Canvas(const Device& device, VkExtent2D size, VkFormat format = VK_FORMAT_R8G8B8A8_SRGB);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas() { device_.drain(); }

  [[nodiscard]] Target target() const noexcept { return framebuffer_.target(); }

  /// What was last drawn, laid out as the source of a transfer.
  [[nodiscard]] VkImage image() const noexcept { return resolved_.image; }
  /// The same on the CPU, with the channels in the format's order. Blocks.
  [[nodiscard]] Image read() const;

 private:
  const Device& device_;
  DeviceImage depth_;
  DeviceImage colour_;
  DeviceImage resolved_;
  Framebuffer framebuffer_;
};

}  // namespace throng::apps
