#pragma once

#include <optional>

#include "throng/db/database.hpp"
#include "throng/ecs/world.hpp"

#include "cli/session.hpp"
#include "render/renderer.hpp"
#include "view/scene/characters.hpp"
#include "view/scene/decorations.hpp"
#include "view/scene/picker.hpp"

namespace throng::apps {

/// What the user has chosen to see. The controls edit it, and the scene follows it.
struct Settings {
  std::uint32_t count = 0;
  ClipChoice clips;
  float speed = 1;
  bool paused = false;
  bool skeletons = false;
  bool motion = false;
  bool decorations = true;
  bool panels = true;

  friend bool operator==(const Settings&, const Settings&) = default;
};

/// The model that the viewer shows, with its rig and the geometry to draw. None of this needs a device.
struct ViewedModel : RiggedModel {
  /// With no file, the built-in figure.
  ViewedModel(const std::optional<std::string>& file, const Session& session);

  Geometry geometry;
};

/// Updates and draws what the viewer shows, and owns the world and tables behind it. It knows nothing of windows.
class Scene {
 public:
  /// It can draw to any target like `target`.
  Scene(const Device& device, const ViewedModel& viewed, std::uint32_t count, const Target& target);

  [[nodiscard]] World& world() noexcept { return world_; }
  [[nodiscard]] Database& database() noexcept { return database_; }
  [[nodiscard]] Characters& characters() noexcept { return characters_; }
  [[nodiscard]] double clock() const noexcept { return clock_; }

  /// Takes in any edits, and moves on by `seconds`, which may be zero.
  void update(double seconds);
  void draw(const Settings& settings, const Shot& shot, const Target& target);

  /// Starts to pick whoever is at `pixel` of a picture of this size.
  void pick(const Shot& shot, VkExtent2D size, glm::uvec2 pixel);
  /// Call it in each frame. Returns whether the answer to a `pick` has just arrived.
  bool settle_pick();

 private:
  World world_;
  Database database_;
  Characters characters_;
  Renderer renderer_;
  Decorations decorations_;
  Picker picker_;
  double clock_ = 0;
  double last_step_ = 1;
};

}  // namespace throng::apps
