#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>

#include "throng/gpu/buffer.hpp"

#include "render/device/device_image.hpp"
#include "render/device/target.hpp"

namespace throng::apps {

/// A render target of one 32-bit pixel, for finding what is under the mouse. The pixel starts each pass as zero.
class PickTarget {
 public:
  explicit PickTarget(const Device& device);

  /// Takes clip space to that of one pixel of a picture of this size.
  [[nodiscard]] static glm::mat4 narrowing(VkExtent2D size, glm::uvec2 pixel);

  [[nodiscard]] Target target() const noexcept { return framebuffer_.target(); }
  /// Records a copy of what was last drawn to the start of `buffer`.
  void copy_to(const Buffer& buffer) const;

 private:
  const Device& device_;
  DeviceImage depth_;
  DeviceImage word_;
  Framebuffer framebuffer_;
};

}  // namespace throng::apps
