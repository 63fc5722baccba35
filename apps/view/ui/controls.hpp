#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "throng/anim/rig.hpp"

#include "view/scene/scene.hpp"

namespace throng::apps {

/// What the user has asked for in this frame only.
struct Actions {
  bool step = false;
  bool focus = false;
  bool reset_camera = false;
  bool quit = false;
};

/// The facts that the controls display and cannot change.
struct Status {
  const Rig& rig;
  const std::string& device;
  double seconds = 0;
  std::optional<std::uint32_t> picked;  ///< An entity's index.
  const std::string& error;
};

/// Turns the keys and the left panel into the viewer's `Settings` and each frame's `Actions`.
class Controls {
 public:
  explicit Controls(const Settings& start) : settings_(start), count_(start.count) {}

  [[nodiscard]] Settings& settings() noexcept { return settings_; }

  void read_keys(Actions& actions);
  /// In the current ImGui window.
  void draw(const Status& status, Actions& actions);

 private:
  void draw_crowd(const Status& status);
  void draw_time(const Status& status, Actions& actions);
  void draw_overlays();

  Settings settings_;
  std::uint32_t count_;  // The slider's, which counts once it is let go.
  bool counting_ = false;
};

}  // namespace throng::apps
