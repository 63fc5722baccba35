#pragma once

#include <array>
#include <span>

#include "throng/db/database.hpp"
#include "throng/ecs/world.hpp"
#include "throng/kernel/render.hpp"

#include "render/renderer.hpp"

namespace throng::apps {

namespace balloons {
struct Air;
}

/// Gives the inspector data that the GPU is changing: balloons, which are entities that a kernel moves, and confetti,
/// which is a table that a compute pass moves. Both are drawn from where they are on the GPU.
class Decorations {
 public:
  Decorations(Context& context, World& world, Database& database, Renderer& renderer, const Target& target);
  Decorations(const Decorations&) = delete;
  Decorations& operator=(const Decorations&) = delete;

  /// Steps the world's default schedule too.
  void update(float seconds);
  /// Valid until the world changes.
  [[nodiscard]] std::span<const Props> props();

 private:
  World& world_;
  AnyTable& confetti_;
  Compute<balloons::Air, float> flutter_;
  Use confetti_use_;
  RenderSystem balloons_;
  std::array<Props, 2> props_;
};

}  // namespace throng::apps
