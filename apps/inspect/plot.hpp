#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>

#include <imgui.h>

namespace throng::apps {

/// The history of one quantity, for a plot: a number for each of the last frames.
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

/// The line above a plot. The peak is left out where there is no room.
struct Caption {
  const char* title = nullptr;
  const char* figure = nullptr;
  const char* peak = nullptr;
};

/// A bar for each frame, with the series stacked in order and the newest at the right. The tallest fills the plot.
/// `height` includes the caption.
void titled_plot(const Caption& caption, std::span<const Series> stack, float height);

}  // namespace throng::apps
