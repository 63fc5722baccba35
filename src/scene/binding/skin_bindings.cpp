#include "scene/binding/skin_bindings.hpp"

#include <algorithm>

#include "throng/scene/actor.hpp"
#include "throng/scene/binding.hpp"
#include "throng/scene/transform.hpp"

#include "anim/crowd/crowd_state.hpp"
#include "gpu/built_in_pipeline.hpp"
#include "scene/passes/components.hpp"

namespace throng::detail::scene {
namespace {

constexpr std::uint32_t follow_joints_spirv[] =
#include "follow_joints.comp.inc"
    ;
constexpr std::uint32_t follow_sockets_spirv[] =
#include "follow_sockets.comp.inc"
    ;

constexpr std::uint32_t joints_at_once = 64;

}  // namespace

SkinBindings::SkinBindings(World& world, Crowd& crowd, ecs::FirstFailure& failure)
    : world_(world),
      crowd_(crowd),
      context_(ecs::access_of(world).coherence->context()),
      watch_(world, crowd, component_state<Joints>(world), failure),
      sockets_(world, {"follow sockets",
                       follow_sockets_spirv,
                       world.filter<SceneSocketMatrix>(),
                       {column_use<Socket>(world), column_use<Parent>(world),
                        column_use<SceneSocketMatrix>(world, Access::write)}}) {
  world.add_reference<SkinnedBy>({.allow_cycles = true});
}

void SkinBindings::prepare(Hierarchy& hierarchy, Side side) {
  if (watch_.stale()) {
    publish_lists();
    watch_.settle();
    const auto has_pose_slots = [](const CrowdState::Slot& slot) {
      return slot.instances && slot.instances->has_pose_slots();
    };
    if (std::ranges::any_of(state_of(crowd_).slots, has_pose_slots)) dispatch(true);
  }
  for (std::uint32_t round = 0; round < socket_rounds_ && sockets_.begin(); ++round) {
    sockets_.uses.insert(sockets_.uses.end(), {joints_.use(), socket_ranges_.use()});
    const struct {
      EntityLookup::View transforms;
      DeviceAddress joints;
      DeviceAddress ranges;
      std::uint32_t range_count;
    } push{transforms_.prepare(component_state<WorldTransform>(world_), world_, sockets_.uses), joints_.address(),
           socket_ranges_.address(), range_count_};
    sockets_.dispatch(bytes_of(push));
    hierarchy.correct_children(side);
  }
}

/// Zero if the mesh has no socket, and otherwise one more than the sockets of skinned meshes that it hangs from.
std::uint32_t SkinBindings::socket_depth(Entity mesh) const {
  bool any = false;
  for (const Entity child : world_.holders<Parent>(mesh)) any = any || world_.has<Socket>(child);
  if (!any) return 0;
  std::uint32_t depth = 1;
  for (Entity entity = mesh; world_.has<LocalTransform>(entity) && world_.has<Parent>(entity);) {
    const auto [parent] = world_.get<Parent>(entity);
    if (world_.has<Socket>(entity) && world_.has<SkinnedBy>(parent)) ++depth;
    entity = parent;
  }
  return depth;
}

void SkinBindings::update() { dispatch(false); }

void SkinBindings::dispatch(bool only_watch) {
  if (mesh_count_ == 0) return;
  const Pipeline& pipeline = built_in_pipeline(context_, "follow joints", follow_joints_spirv, {joints_at_once});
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
  pipeline.dispatch({.groups = mesh_count_, .push = bytes_of(push), .uses = uses_});
}

/// follow_joints.comp and follow_sockets.comp say what they hold.
void SkinBindings::publish_lists() {
  std::vector<std::uint32_t>& joints = joints_.draft();
  std::vector<std::uint32_t>& meshes = meshes_.draft();
  std::vector<std::uint32_t>& ranges = socket_ranges_.draft();
  const bool any_socket = world_.count<SceneSocketMatrix>() != 0;
  mesh_count_ = socket_rounds_ = 0;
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
      const std::uint32_t depth = any_socket ? socket_depth(mesh) : 0;
      if (depth == 0) continue;
      socket_rounds_ = std::max(socket_rounds_, depth);
      const std::size_t at = std::size_t{2} * mesh.index;
      ranges.resize(std::max(ranges.size(), at + 2));
      ranges[at] = first;
      ranges[at + 1] = count;
    }
  });
  if (mesh_count_ == 0) return;
  joints_.publish(context_);
  meshes_.publish(context_);
  range_count_ = static_cast<std::uint32_t>(ranges.size() / 2);
  if (range_count_ != 0) socket_ranges_.publish(context_);
}

}  // namespace throng::detail::scene
