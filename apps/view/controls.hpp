#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "throng/anim/rig.hpp"

#include "view/troupe.hpp"

namespace throng::apps {

/// What the user has chosen.
struct Settings {
  std::uint32_t count = 0;
  Direction direction;
  float speed = 1;
  bool paused = false;
  bool skeletons = false;
  bool motion = false;
  bool decorations = true;
  bool panels = true;

  friend bool operator==(const Settings&, const Settings&) = default;
};

/// What the user has asked for in this frame only.
struct Wishes {
  bool step = false;
  bool focus = false;
  bool reset_camera = false;
  bool quit = false;
};

/// What the controls only show.
struct Status {
  const Rig& rig;
  const std::string& device;
  double seconds = 0;
  std::optional<std::uint32_t> picked;  ///< An entity's index.
  const std::string& trouble;
};

/// The keys, and the left panel.
class Controls {
 public:
  explicit Controls(const Settings& start) : settings_(start), count_(start.count) {}

  [[nodiscard]] Settings& settings() noexcept { return settings_; }

  void read_keys(Wishes& wishes);
  /// In the current ImGui window.
  void draw(const Status& status, Wishes& wishes);

 private:
  void draw_crowd(const Status& status);
  void draw_time(const Status& status, Wishes& wishes);
  void draw_overlays();

  Settings settings_;
  std::uint32_t count_;  // The slider's, which counts once it is let go.
  bool counting_ = false;
};

}  // namespace throng::apps
