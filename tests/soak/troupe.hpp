#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <deque>
#include <vector>

#include <gtest/gtest.h>

#include "throng/anim/skinner.hpp"
#include "throng/scene/scene.hpp"

#include "scene/arm.hpp"
#include "soak/dice.hpp"

namespace soak {

/// The characters' part. Each actor has a place and a time of its own, and each rig a vertex, so any other's pose
/// shows.
class Troupe {
 public:
  Troupe(throng::Context& gpu, throng::World& world) : world_(world), crowd_(gpu), scene_(world, crowd_) {}

  void before_step(std::size_t size) {
    clock_ += crowd_.advance(1.0 / 64);
    if (++steps_ % 37 == 0 && !rigs_.empty()) unload_oldest();
    if (!roles_.empty() && dice_.below(2) == 0) world_.commands().destroy(dice_.draw(roles_).entity);
    while (roles_.size() > size) world_.commands().destroy(dice_.draw(roles_).entity);
    while (size == 0 && !rigs_.empty()) unload_oldest();
    while (roles_.size() < size) spawn();
  }

  void update(throng::Side side) {
    scene_.update(side);
    ASSERT_EQ(crowd_.size(), roles_.size());
  }

  void check() {
    for (const Role& role : roles_) {
      const glm::vec3 base(role.x, std::fmod(clock_ + role.lead, 10), 0);
      throng::Skinner skinner(crowd_, role.rig.id);
      skinner.skin(std::array{world_.get<throng::Character>(role.entity)});
      ASSERT_TRUE(play::near(skinner.read_now(0).positions[1], base + glm::vec3(2, 0, role.rig.z)));
      ASSERT_TRUE(play::near(world_.get<throng::WorldTransform>(role.prop).matrix[3], base + glm::vec3(1, 0, 0)));
      ++poses_checked;
    }
  }

  std::uint64_t poses_checked = 0;
  std::uint64_t spawns = 0;
  std::uint32_t loads = 0;

 private:
  struct Loaded {
    throng::RigId id;
    float z;  ///< Of its second vertex.
  };
  struct Role {
    throng::Entity entity;
    throng::Entity prop;
    Loaded rig;
    float x;
    double lead;  ///< Of its time over the clock.
  };

  void load() {
    const float z = static_cast<float>(++loads) / 1024;
    model_.meshes[0].primitives[0].positions[1].z = z;
    rigs_.push_back({crowd_.add_rig(throng::Rig(model_), {.history = loads % 2 == 0}), z});
  }

  void unload_oldest() {
    const throng::RigId rig = rigs_.front().id;
    for (const Role& role : roles_) {
      if (role.rig.id == rig) world_.destroy(role.entity);
    }
    std::erase_if(roles_, [&](const Role& role) { return role.rig.id == rig; });
    rigs_.pop_front();
    world_.sync();
    crowd_.remove_rig(rig);
  }

  void spawn() {
    while (rigs_.size() < 2) load();
    const Loaded rig = rigs_[dice_.below(2)];
    const auto x = static_cast<float>(dice_.below(100));
    const float time = static_cast<float>(dice_.below(640)) / 64;
    const throng::Actor actor{
        rig.id, {.clip = play::rise, .time = time}, dice_.below(2) == 0 ? throng::on_cpu : throng::on_gpu};
    const throng::LocalTransform place{.translation = {x, 0, 0}};
    const throng::Entity entity =
        dice_.below(4) == 0 ? scene_.instantiate(model_, actor, place) : world_.spawn(place, actor);
    const throng::Entity prop =
        world_.spawn(throng::LocalTransform{}, throng::Parent{entity}, throng::Socket{play::hand});
    roles_.push_back({entity, prop, rig, x, time - clock_});
    ++spawns;
  }

  throng::World& world_;
  throng::Crowd crowd_;
  throng::Scene scene_;
  throng::Model model_ = play::arm_model();
  std::deque<Loaded> rigs_;
  std::vector<Role> roles_;
  Dice dice_;
  double clock_ = 0;
  std::uint32_t steps_ = 0;
};

}  // namespace soak
