#include "scene/binding/skin_bindings.hpp"

#include <algorithm>

#include "throng/scene/binding.hpp"
#include "throng/scene/transform.hpp"

#include "anim/crowd/crowd_state.hpp"
#include "ecs/coherence.hpp"

namespace throng::detail::scene {
namespace {

constexpr std::uint32_t follow_joints_spirv[] =
#include "follow_joints.comp.inc"
    ;

constexpr std::uint32_t joints_at_once = 64;

}  // namespace

SkinBindings::SkinBindings(World& world, Crowd& crowd, ecs::FirstFailure& failure)
    : world_(world),
      crowd_(crowd),
      context_(ecs::state_of(world).coherence->context()),
      watch_(world, crowd, component_state<Joints>(world), failure) {
  world.add_reference<SkinnedBy>({.allow_cycles = true});
}

void SkinBindings::prepare() {
  if (!watch_.stale()) return;
  publish_lists();
  watch_.settle();
  const auto has_pose_slots = [](const CrowdState::Slot& slot) {
    return slot.instances && slot.instances->has_pose_slots();
  };
  if (std::ranges::any_of(state_of(crowd_).slots, has_pose_slots)) dispatch(true);
}

void SkinBindings::update() { dispatch(false); }

void SkinBindings::dispatch(bool only_watch) {
  if (mesh_count_ == 0) return;
  if (!pipeline_)
    pipeline_.emplace(context_, PipelineOptions{"follow joints", follow_joints_spirv, {&joints_at_once, 1}});
  const std::span<const Use> of_crowd = crowd_.uses(Access::write);
  uses_.assign(of_crowd.begin(), of_crowd.end());
  uses_.insert(uses_.end(), {joints_.use(), meshes_.use()});
  const struct {
    CrowdView crowd;
    EntityLookup::View transforms;
    DeviceAddress joints;
    DeviceAddress meshes;
    std::uint32_t mesh_count;
    std::uint32_t only_watch;
  } push{crowd_.view(),     transforms_.prepare(component_state<WorldTransform>(world_), world_, uses_),
         joints_.address(), meshes_.address(),
         mesh_count_,       only_watch ? 1U : 0U};
  pipeline_->dispatch({.groups = mesh_count_, .push = bytes_of(push), .uses = uses_});
}

/// follow_joints.comp says what they hold.
void SkinBindings::publish_lists() {
  std::vector<std::uint32_t>& joints = joints_.draft();
  std::vector<std::uint32_t>& meshes = meshes_.draft();
  mesh_count_ = 0;
  world_.each([&](Entity skin, const Joints& list) {
    if (!watch_.complete(list.entities)) return;
    const auto first = static_cast<std::uint32_t>(joints.size() / 2);
    const auto count = static_cast<std::uint32_t>(list.entities.size());
    for (const Entity joint : list.entities) joints.insert(joints.end(), {joint.index, joint.generation});
    for (const Entity mesh : world_.holders<SkinnedBy>(skin)) {
      const auto* character = world_.find<Character>(mesh);
      if (character == nullptr || !watch_.admits(mesh, *character, count)) continue;
      const auto& [rig, row, generation] = *character;
      meshes.insert(meshes.end(), {rig.index, rig.generation, row, generation, first, count});
      ++mesh_count_;
    }
  });
  if (mesh_count_ == 0) return;
  joints_.publish(context_);
  meshes_.publish(context_);
}

}  // namespace throng::detail::scene
