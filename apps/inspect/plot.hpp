#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>

#include <imgui.h>

namespace throng::apps {

/// One number for each of the last frames.
struct Series {
  static constexpr std::size_t frames = 120;

  /// Drops the oldest.
  void push(float value);
  [[nodiscard]] float newest() const { return values.back(); }

  std::string name;
  ImU32 colour = 0;
  std::array<float, frames> values{};
};

/// The greatest sum of the series in one frame.
[[nodiscard]] float peak_of(std::span<const Series> stack);

/// A bar for each frame, with the series stacked in order and the newest at the right. The tallest fills the plot.
/// `height` includes a line above it, for `title` and `figure`.
void titled_plot(const char* title, const char* figure, std::span<const Series> stack, float height);

}  // namespace throng::apps
