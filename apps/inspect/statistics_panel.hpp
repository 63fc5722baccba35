#pragma once

#include <vector>

#include "throng/gpu/context.hpp"

#include "inspect/plot.hpp"

namespace throng::apps {

/// Plots what a context's last frames cost: bytes each way, waits, and the GPU's time by pass and system.
class StatisticsPanel {
 public:
  /// Turns on the context's timing of passes.
  explicit StatisticsPanel(Context& context);

  /// Call it once a frame, after `end_frame`, whether or not the panel is shown.
  void record();
  /// Fills the rest of the current ImGui window.
  void draw() const;

 private:
  void draw_traffic(float height) const;
  void draw_legend(float height) const;

  const Context& context_;
  Statistics first_;
  Statistics last_;
  Series uploaded_;
  Series read_back_;
  Series waits_;
  std::vector<Series> passes_;  // In milliseconds.
};

}  // namespace throng::apps
