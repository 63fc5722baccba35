#pragma once

#include "render/device_image.hpp"
#include "render/target.hpp"

namespace throng::apps {

/// An anti-aliased target that needs no window.
class Canvas {
 public:
  /// Throws if the device cannot draw a picture so large.
  Canvas(const Device& device, VkExtent2D size);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas() { device_.drain(); }

  [[nodiscard]] Target target() const noexcept { return framebuffer_.target(); }

  /// What was last drawn. Blocks.
  [[nodiscard]] Image read() const;

 private:
  const Device& device_;
  DeviceImage depth_;
  DeviceImage colour_;
  DeviceImage resolved_;
  Framebuffer framebuffer_;
};

}  // namespace throng::apps
