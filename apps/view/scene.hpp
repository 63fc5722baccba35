#pragma once

#include <optional>

#include "throng/db/database.hpp"
#include "throng/ecs/world.hpp"

#include "cli/session.hpp"
#include "render/renderer.hpp"
#include "view/controls.hpp"
#include "view/decorations.hpp"
#include "view/picker.hpp"
#include "view/troupe.hpp"

namespace throng::apps {

/// A model, and all that is prepared from it with no device.
struct Production : RiggedModel {
  /// With no file, the built-in figure.
  Production(const std::optional<std::string>& file, const Session& session);

  Geometry geometry;
};

/// What the viewer shows, and the world and tables behind it. It knows nothing of windows.
class Scene {
 public:
  /// It can draw to any target like `target`.
  Scene(const Device& device, const Production& production, std::uint32_t count, const Target& target);

  [[nodiscard]] World& world() noexcept { return world_; }
  [[nodiscard]] Database& database() noexcept { return database_; }
  [[nodiscard]] Troupe& troupe() noexcept { return troupe_; }
  [[nodiscard]] double clock() const noexcept { return clock_; }

  /// Takes in any edits, and moves on by `seconds`, which may be zero.
  void update(double seconds);
  void draw(const Settings& settings, const Shot& shot, const Target& target);

  /// Starts to pick whoever is at `pixel` of a picture of this size.
  void pick(const Shot& shot, VkExtent2D size, glm::uvec2 pixel);
  /// Call it in each frame. Returns whether the troupe's pick has just been settled.
  bool settle_pick();

 private:
  World world_;
  Database database_;
  Troupe troupe_;
  Renderer renderer_;
  Decorations decorations_;
  Picker picker_;
  double clock_ = 0;
  double last_step_ = 1;
};

}  // namespace throng::apps
