#pragma once

#include <vector>

#include <throng/anim/crowd.hpp>
#include <throng/anim/culler.hpp>
#include <throng/ecs/world.hpp>
#include <throng/kernel/render.hpp>
#include <throng/model/model.hpp>

/// Rows of paper dolls who march and wave, under falling confetti. It knows no Vulkan.
class Scene {
 public:
  static constexpr float dt = 1.0f / 60;

  explicit Scene(throng::Context& gpu);

  /// Records a frame's animation, culling and simulation.
  void step();

  throng::Model doll;
  throng::Crowd crowd;
  throng::RigId rig;
  throng::Culler culler;
  throng::World world;
  throng::RenderSystem confetti;

 private:
  struct Dancer {
    throng::Character character;
    float speed = 0;
  };

  std::vector<Dancer> dancers_;
};
