#pragma once

#include <imgui.h>

namespace throng::apps {

/// Adds DejaVu Sans if the build found it and it is still there, and else ImGui's own font.
void add_font(ImFontAtlas& atlas, float scale);

[[nodiscard]] ImGuiStyle viewer_style(float scale);

}  // namespace throng::apps
