#pragma once

#include <vulkan/vulkan_core.h>

namespace throng::apps {

/// How a window is shared out, with no gaps: controls at the left, the inspector at the right, and the scene over the
/// statistics between them.
struct Layout {
  bool has_panels = false;
  VkRect2D scene{};
  VkRect2D controls{};
  VkRect2D inspector{};
  VkRect2D statistics{};
};

/// A window that is too small for panels is all scene.
[[nodiscard]] Layout lay_out(VkExtent2D window, float scale, bool wants_panels);

/// Begins an ImGui window that fills `area` and cannot be moved. End it with `ImGui::End`.
void begin_panel(const char* name, const VkRect2D& area, int more_flags = 0);

}  // namespace throng::apps
