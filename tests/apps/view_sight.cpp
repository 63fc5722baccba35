#include "apps/view_sight.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "view/ui/theme.hpp"

namespace throng::test {
namespace {

glm::ivec3 colour_of(const Image& picture, glm::ivec2 at) {
  const std::uint8_t* pixel =
      &picture
           .pixels[4 * (std::size_t{picture.width} * static_cast<std::size_t>(at.y) + static_cast<std::size_t>(at.x))];
  return {pixel[0], pixel[1], pixel[2]};
}

struct Dot {
  glm::ivec2 at{0};
  float ink = 0;
};

/// Every pixel of the text's box, the most inked first and a blank one last.
std::vector<Dot> dots_of(const ImFontAtlas& atlas, std::string_view text, glm::ivec2& size) {
  constexpr int margin = 2;
  const ImFont& font = *atlas.Fonts[0];
  const ImVec2 extent =
      font.CalcTextSizeA(font.FontSize, FLT_MAX, 0, std::to_address(text.begin()), std::to_address(text.end()));
  size = glm::ivec2(extent.x + 2 * margin, extent.y);
  std::vector<Dot> dots;
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) dots.push_back({{x, y}});
  }
  float pen = margin;
  for (const char letter : text) {
    const ImFontGlyph& glyph = *font.FindGlyph(static_cast<ImWchar>(letter));
    const glm::ivec2 low(pen + glyph.X0, glyph.Y0);
    const glm::ivec2 high(pen + glyph.X1, glyph.Y1);
    const glm::ivec2 source(std::round(glyph.U0 / atlas.TexUvScale.x), std::round(glyph.V0 / atlas.TexUvScale.y));
    for (Dot& dot : dots) {
      if (dot.at.x < low.x || dot.at.y < low.y || dot.at.x >= high.x || dot.at.y >= high.y) continue;
      const glm::ivec2 texel = source + dot.at - low;
      dot.ink += (1 - dot.ink) * static_cast<float>(atlas.TexPixelsAlpha8[texel.y * atlas.TexWidth + texel.x]) / 255;
    }
    pen += glyph.AdvanceX;
  }
  std::ranges::sort(dots, std::ranges::greater{}, &Dot::ink);
  return dots;
}

}  // namespace

TextFinder::TextFinder() {
  apps::add_font(atlas_, 1);
  atlas_.Build();
}

std::optional<Area> TextFinder::find(const Image& picture, std::string_view text, const Area& area) const {
  glm::ivec2 size(0);
  const std::vector<Dot> dots = dots_of(atlas_, text, size);
  for (glm::ivec2 at = area.low; at.y + size.y <= area.high.y; ++at.y) {
    for (at.x = area.low.x; at.x + size.x <= area.high.x; ++at.x) {
      const auto light = [&](const Dot& dot) { return static_cast<float>(colour_of(picture, at + dot.at).g); };
      const float ground = light(dots.back());
      const float contrast = (light(dots.front()) - ground) / dots.front().ink;
      const auto fits = [&](const Dot& dot) {
        return std::abs(ground + contrast * dot.ink - light(dot)) < contrast / 8;
      };
      if (contrast > 40 && std::ranges::all_of(dots, fits)) return Area{at, at + size};
    }
  }
  return std::nullopt;
}

Patch patch_of(const Image& picture, const Area& area, bool (*is_of_kind)(glm::ivec3 colour)) {
  Patch patch;
  glm::dvec2 sum(0);
  for (glm::ivec2 at = area.low; at.x < area.high.x; ++at.x) {
    for (at.y = area.low.y; at.y < area.high.y; ++at.y) {
      if (!is_of_kind(colour_of(picture, at))) continue;
      if (patch.pixels++ == 0) patch.leftmost = at;
      patch.rightmost = at;
      sum += at;
    }
  }
  patch.centre = sum / static_cast<double>(std::max(patch.pixels, 1));
  return patch;
}

int difference(const Image& first, const Image& second, const Area& area) {
  int pixels = 0;
  for (glm::ivec2 at = area.low; at.y < area.high.y; ++at.y) {
    for (at.x = area.low.x; at.x < area.high.x; ++at.x) pixels += colour_of(first, at) != colour_of(second, at) ? 1 : 0;
  }
  return pixels;
}

}  // namespace throng::test
