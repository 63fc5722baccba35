#include "scene/actors/actor_characters.hpp"

#include "throng/scene/binding.hpp"

#include "core/fail.hpp"
#include "ecs/rows.hpp"
#include "scene/actors/cue.hpp"

namespace throng::detail::scene {

std::vector<ActorCharacters::Member> ActorCharacters::members() const {
  std::vector<Member> living;
  for (const Member& member : members_) {
    if (world_.contains(member.entity)) living.push_back(member);
  }
  return living;
}

bool ActorCharacters::is_skinned(const Member& member) const { return world_.has<SkinnedBy>(member.entity); }

void ActorCharacters::dismiss_all() noexcept {
  for (Member& member : members_) (void)attempt([&] { dismiss(member); });
}

void ActorCharacters::follow(const Changes& changes) {
  catch_up();
  const bool anew = changes.added<Actor>() && changes.removed<Actor>();
  for (const Entity entity : changes.entities()) refresh(entity, anew);
}

void ActorCharacters::catch_up() {
  const std::uint64_t loads = ecs::state_of(world_).loads;
  if (loads_ == loads) return;
  for (Member& member : members_) {
    if (!world_.has<Actor>(member.entity)) dismiss(member);
  }
  for (const Entity entity : world_.select<Actor>()) refresh(entity, false);
  loads_ = loads;
}

void ActorCharacters::refresh(Entity entity, bool anew) noexcept {
  try {
    if (const auto* actor = world_.find<Actor>(entity)) {
      hire(entity, *actor, anew);
    } else if (entity.index < members_.size() && members_[entity.index].entity == entity) {
      dismiss(members_[entity.index]);
    }
  } catch (...) {
    failure_.blame(fmt::format("the Actor of {}", ecs::entity_text(entity)), std::current_exception());
  }
}

void ActorCharacters::hire(Entity entity, const Actor& actor, bool anew) {
  if (members_.size() <= entity.index) members_.resize(ecs::state_of(world_).slot_count);
  Member& member = members_[entity.index];
  const Owners owners{.playback = actor.playback, .placement = on_gpu};
  if (anew || member.entity != entity || member.character.rig != actor.rig || !crowd_.contains(member.character)) {
    dismiss(member);
    show(entity, {});
    member = {entity, crowd_.spawn(actor.rig, glm::mat4(1.0f), {layer_of(actor.first_layer)}, owners)};
  }
  show(entity, member.character);
  if (crowd_.owners(member.character) != owners) crowd_.set_owners(member.character, owners);
}

void ActorCharacters::dismiss(Member& member) {
  crowd_.destroy(member.character);
  member = {};
}

/// A rule derives the component, so no public call can set it.
void ActorCharacters::show(Entity entity, Character character) {
  if (world_.get<Character>(entity) == character) return;
  ecs::WorldState& world = ecs::state_of(world_);
  const ecs::ComponentState& component = world.intern(ecs::type_of<Character>);
  world.begin_plan();
  ecs::expect_writes(world, component, 1);
  const ecs::RowAt at = world.storage->row_of_entity(entity.index);
  std::memcpy(ecs::write_value(world, at, at.chunk->archetype->column_of(component.id), {0, sizeof(character)}),
              &character, sizeof(character));
}

}  // namespace throng::detail::scene
