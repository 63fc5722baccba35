#include "view/ui/viewport.hpp"

#include <cmath>
#include <numbers>

#include <imgui.h>

#include "view/ui/layout.hpp"

namespace throng::apps {

Gesture read_gesture(const VkRect2D& area, Orbit& orbit) {
  const ImGuiIO& io = ImGui::GetIO();
  const glm::vec2 size(area.extent.width, area.extent.height);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  begin_panel("scene", area, ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar);
  ImGui::PopStyleVar();
  const bool released = ImGui::InvisibleButton(
      "scene", {size.x, size.y},
      ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);

  Gesture gesture;
  const glm::vec2 drag = glm::vec2(io.MouseDelta.x, io.MouseDelta.y) / size.y;
  if (ImGui::IsItemActive() && drag != glm::vec2(0)) {
    const bool pans = !io.MouseDown[ImGuiMouseButton_Left];
    if (pans) orbit.pan(drag);
    const bool turns = ImGui::IsMouseDragging(ImGuiMouseButton_Left);
    if (turns) orbit.turn(drag);
    gesture.moved_camera = pans || turns;
  }
  if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    orbit.zoom(io.MouseWheel);
    gesture.moved_camera = true;
  }
  const ImVec2 dragged = ImGui::GetMouseDragDelta(ImGuiMouseButton_Left);
  if (released && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && dragged.x == 0 && dragged.y == 0) {
    gesture.click = glm::vec2(io.MousePos.x, io.MousePos.y) - glm::vec2(area.offset.x, area.offset.y);
  }
  ImGui::End();
  return gesture;
}

// The same wheel as in render/pipelines/motion.frag: the hue is the direction, and grey is rest.
void draw_motion_key(const VkRect2D& area) {
  constexpr int slices = 48;
  const float radius = 2 * ImGui::GetFontSize();
  const ImVec2 centre(static_cast<float>(area.offset.x) + 1.4f * radius,
                      static_cast<float>(area.offset.y) + 1.4f * radius);
  const ImVec2 plain = ImGui::GetFontTexUvWhitePixel();
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.PrimReserve(3 * slices, 3 * slices);
  for (int slice = 0; slice < slices; ++slice) {
    list.PrimVtx(centre, plain, IM_COL32(128, 128, 128, 255));
    for (const int edge : {slice, slice + 1}) {
      const float turns = static_cast<float>(edge) / slices;
      const float angle = 2 * std::numbers::pi_v<float> * turns;
      list.PrimVtx({centre.x + radius * std::cos(angle), centre.y + radius * std::sin(angle)}, plain,
                   ImColor::HSV(turns, 1, 1));
    }
  }
  list.AddCircle(centre, radius, ImGui::GetColorU32(ImGuiCol_WindowBg), slices, 2);
}

}  // namespace throng::apps
