#include "view/ui/theme.hpp"

#include <cmath>
#include <fstream>
#include <initializer_list>

namespace throng::apps {

void add_font(ImFontAtlas& atlas, float scale) {
  // Latin, Greek and Cyrillic, for the names in a model.
  static constexpr ImWchar letters[] = {0x20, 0x17F, 0x370, 0x4FF, 0};
  ImFontConfig options;
  options.OversampleH = 1;
  options.PixelSnapH = true;
  options.RasterizerMultiply = 1.2f;
  if (std::ifstream(THRONG_VIEWER_FONT).is_open()) {
    atlas.AddFontFromFileTTF(THRONG_VIEWER_FONT, std::round(15 * scale), &options, letters);
  } else {
    options.SizePixels = 13 * std::round(scale);
    atlas.AddFontDefault(&options);
  }
}

ImGuiStyle viewer_style(float scale) {
  ImGuiStyle style;
  style.WindowPadding = {12, 10};
  style.FramePadding = {7, 4};
  style.ItemSpacing = {8, 6};
  style.CellPadding = {4, 2};
  style.IndentSpacing = 12;
  style.ScrollbarSize = 10;
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = style.TabRounding = 3;
  style.ScaleAllSizes(scale);

  const auto paint = [&](std::initializer_list<ImGuiCol> parts, int red, int green, int blue) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImColor(red, green, blue);
  };
  paint({ImGuiCol_Text}, 230, 233, 238);
  paint({ImGuiCol_TextDisabled}, 146, 154, 168);
  paint({ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg}, 24, 27, 33);
  paint({ImGuiCol_FrameBg, ImGuiCol_PopupBg, ImGuiCol_Tab}, 37, 42, 51);
  paint({ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_Border, ImGuiCol_Separator,
         ImGuiCol_TableBorderStrong},
        51, 58, 71);
  paint({ImGuiCol_Header, ImGuiCol_TabActive}, 45, 68, 100);
  paint({ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive, ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive,
         ImGuiCol_TabHovered, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_TextSelectedBg},
        56, 88, 132);
  paint({ImGuiCol_CheckMark}, 132, 184, 255);
  return style;
}

}  // namespace throng::apps
