#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "cli/commands.hpp"
#include "inspect/statistics_panel.hpp"
#include "inspect/tables_panel.hpp"
#include "inspect/world_panel.hpp"
#include "view/scene/scene.hpp"
#include "view/ui/controls.hpp"
#include "view/ui/layout.hpp"
#include "view/ui/orbit.hpp"
#include "view/window/input.hpp"
#include "view/window/presenter.hpp"

namespace throng::apps {

/// Runs the viewer's frame loop, which joins the window, the scene and the panels.
class Viewer {
 public:
  /// `context` has adopted `owner`'s device.
  Viewer(Window& window, const WindowDevice& owner, Context& context, const ViewedModel& viewed,
         const ViewCommand& command);

  /// Until the window is closed.
  void run();

 private:
  using Clock = std::chrono::steady_clock;

  void frame(VkExtent2D window_size);
  void fit_canvas(VkExtent2D size);
  void draw_panels(const Layout& layout, Actions& actions);
  void draw_inspector();
  void apply(const Actions& actions);
  void follow_pick();
  [[nodiscard]] Orbit first_orbit();

  Window& window_;
  Context& context_;
  const ViewedModel& viewed_;
  float scale_;
  std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> imgui_;
  Input input_;
  Device device_;
  VkFormat canvas_format_;
  std::unique_ptr<Canvas> canvas_;
  Scene scene_;
  Controls controls_;
  Orbit orbit_;
  WorldPanel world_panel_;
  TablesPanel tables_panel_;
  std::optional<StatisticsPanel> statistics_panel_;
  Presenter presenter_;  // After the canvas, which it may be reading until it is destroyed.

  Clock::time_point last_frame_ = Clock::now();
  std::optional<Settings> drawn_;  // What the canvas shows; empty if anything else has changed since.
  bool show_entities_ = false;
  std::string error_;
};

}  // namespace throng::apps
