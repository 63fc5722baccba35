#include "scene/binding/binding_watch.hpp"

#include "throng/scene/transform.hpp"

#include "core/fail.hpp"
#include "scene/passes/chunk_pass.hpp"

namespace throng::detail::scene {

BindingWatch::BindingWatch(World& world, const Crowd& crowd, const ecs::ComponentState& lists,
                           ecs::FirstFailure& failure)
    : world_(world),
      state_(ecs::access_of(world)),
      crowd_(crowd),
      lists_(lists),
      characters_(component_state<Character>(world)),
      transform_(world.component<LocalTransform>()),
      failure_(failure) {}

bool BindingWatch::written(const ecs::ComponentState& component) const noexcept {
  bool any = false;
  kernel::for_each_column(state_, component, [&](const ecs::Archetype& archetype, std::uint32_t column) {
    for (const auto& chunk : archetype.used_chunks()) any = any || chunk->cells[column].written > tick_;
  });
  return any;
}

bool BindingWatch::stale() noexcept {
  const auto gone = [this](Character sample) { return sample.rig && !crowd_.contains(sample); };
  if (revision_ == state_.storage.revision && !written(lists_) && !written(characters_) &&
      std::ranges::none_of(rig_samples_, gone))
    return false;
  revision_ = 0;
  rig_samples_.clear();
  return true;
}

void BindingWatch::settle() noexcept {
  revision_ = state_.storage.revision;
  tick_ = state_.take_stamp();
}

bool BindingWatch::complete(std::span<const Entity> list) const noexcept {
  return std::ranges::all_of(list, [this](Entity entity) { return !entity || world_.has(entity, transform_); });
}

bool BindingWatch::admits(Entity actor, Character character, std::size_t length) {
  if (!crowd_.contains(character)) return false;
  if (rig_samples_.size() <= character.rig.index) rig_samples_.resize(std::size_t{character.rig.index} + 1);
  rig_samples_[character.rig.index] = character;
  const Rig& rig = crowd_.rig(character.rig);
  if (length == rig.node_count()) return true;
  failure_.note(std::make_exception_ptr(Error(
      ErrorCode::invalid_argument,
      fmt::format("the {} for {} has {} entities, and its rig '{}' has {} nodes; give one for each, null if need be",
                  lists_.name, ecs::entity_text(actor), length, rig.name(), rig.node_count()))));
  return false;
}

}  // namespace throng::detail::scene
