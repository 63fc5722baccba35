#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <imgui.h>

#include "throng/model/mesh.hpp"

// What a test can see in a screenshot.
namespace throng::test {

/// From `low` up to, but not including, `high`.
struct Area {
  glm::ivec2 low{0};
  glm::ivec2 high{0};

  [[nodiscard]] glm::ivec2 centre() const { return (low + high) / 2; }
};

/// Reads the screen, by looking for text as the viewer's font draws it.
class TextFinder {
 public:
  TextFinder();

  /// The topmost place in `area` where `text` stands, light on an even ground and with no letter touching its ends.
  [[nodiscard]] std::optional<Area> find(const Image& picture, std::string_view text, const Area& area) const;

 private:
  ImFontAtlas atlas_;
};

/// All the pixels of one kind.
struct Patch {
  int pixels = 0;
  glm::vec2 centre{0.0f};
  glm::ivec2 leftmost{0};
  glm::ivec2 rightmost{0};
};

[[nodiscard]] Patch patch_of(const Image& picture, const Area& area, bool (*is_of_kind)(glm::ivec3 colour));

/// How many pixels differ at all.
[[nodiscard]] int difference(const Image& first, const Image& second, const Area& area);

}  // namespace throng::test
