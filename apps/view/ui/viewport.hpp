#pragma once

#include <optional>

#include <glm/vec2.hpp>
#include <vulkan/vulkan_core.h>

#include "view/ui/orbit.hpp"

namespace throng::apps {

/// What the mouse did to the scene in one frame.
struct Gesture {
  bool moved_camera = false;
  std::optional<glm::uvec2> click;  ///< The scene's pixel, for a press and release with no drag between them.
};

/// Lays a clear panel over the scene's area, so that ImGui decides what is meant for it, and moves `orbit` as that
/// asks.
[[nodiscard]] Gesture read_gesture(const VkRect2D& area, Orbit& orbit);

/// The key to the colours of motion vectors, in a corner of the scene's area.
void draw_motion_key(const VkRect2D& area);

}  // namespace throng::apps
