#pragma once

#include "throng/anim/rig.hpp"
#include "throng/scene/scene.hpp"

namespace throng::detail::scene {

/// `Scene::instantiate`, given the actor's rig.
Entity instantiate(World& world, const Model& model, const Rig& rig, const Actor& actor, const LocalTransform& where);

}  // namespace throng::detail::scene
