#include "view/ui/layout.hpp"

#include <cstdint>

#include <imgui.h>

namespace throng::apps {

Layout lay_out(VkExtent2D window, float scale, bool wants_panels) {
  const auto pixels = [&](float units) { return static_cast<std::uint32_t>(units * scale); };
  const auto area = [](std::uint32_t x, std::uint32_t y, std::uint32_t width, std::uint32_t height) {
    return VkRect2D{{static_cast<std::int32_t>(x), static_cast<std::int32_t>(y)}, {width, height}};
  };
  if (!wants_panels || window.width < pixels(1000) || window.height < pixels(440)) return {.scene = {.extent = window}};

  const std::uint32_t left = pixels(236);
  const std::uint32_t right = pixels(340);
  const std::uint32_t below = pixels(204);
  const std::uint32_t middle = window.width - left - right;
  return {.has_panels = true,
          .scene = area(left, 0, middle, window.height - below),
          .controls = area(0, 0, left, window.height),
          .inspector = area(left + middle, 0, right, window.height),
          .statistics = area(left, window.height - below, middle, below)};
}

void begin_panel(const char* name, const VkRect2D& area, int more_flags) {
  ImGui::SetNextWindowPos({static_cast<float>(area.offset.x), static_cast<float>(area.offset.y)});
  ImGui::SetNextWindowSize({static_cast<float>(area.extent.width), static_cast<float>(area.extent.height)});
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove | more_flags);
}

}  // namespace throng::apps
