#include "ecs/destroyer.hpp"

#include <algorithm>
#include <iterator>

#include "throng/ecs/any_world.hpp"

#include "core/fail.hpp"
#include "core/platform.hpp"
#include "ecs/edges.hpp"
#include "ecs/fetch.hpp"
#include "ecs/finalizers.hpp"
#include "ecs/row_mirroring.hpp"
#include "ecs/rows.hpp"

namespace throng::detail::ecs {

void Destroyer::destroy(std::span<const Entity> entities) {
  if (is_doomed_.size() < world_.slot_count) is_doomed_.resize(world_.slot_count);
  try {
    doom_all(entities);
    follow_references();
    find_losses();
    make_room();
  } catch (...) {
    clear();
    throw;
  }
  commit();
  clear();
}

void Destroyer::destroy_all(const Filter& filter) {
  world_.storage->select(filter.with, filter.without, selected_);
  // Last rows first: no row then has to move, and the ids come back in the order they had.
  std::ranges::reverse(selected_);
  destroy(selected_);
}

void Destroyer::doom_all(std::span<const Entity> entities) {
  for (std::size_t i = 0; i < entities.size(); ++i) {
    if (i + miss_lead < entities.size() && entities[i + miss_lead].index < world_.slot_count) {
      platform::prefetch(&world_.slots[entities[i + miss_lead].index]);
    }
    const std::uint32_t place = world_.place_of(entities[i]);
    if (place == nowhere) world_.raise_stale(entities[i], "destroy");
    doom(entities[i], place);
  }
}

void Destroyer::doom(Entity entity, std::uint32_t place) {
  if (is_doomed_[entity.index]) return;
  doomed_.push_back({entity, place});
  is_doomed_[entity.index] = true;
}

void Destroyer::follow_references() {
  // The list grows as it is read, which takes the place of recursion.
  for (std::size_t i = 0; i < doomed_.size() && !world_.references.empty(); ++i) {
    for (const ComponentState* reference : world_.references) {
      if (reference->reference->on_target_destroyed != OnTargetDestroyed::destroy_holder) continue;
      const Links& links = world_.storage->of(*reference).links;
      for (auto at = links.first_holder(doomed_[i].entity.index); at != Links::none; at = links.next_holder(at)) {
        doom(world_.storage->entity_at(at), world_.slots[at].place);
      }
    }
  }
}

void Destroyer::find_losses() {
  for (ComponentState* reference : world_.references) {
    const OnTargetDestroyed policy = reference->reference->on_target_destroyed;
    if (policy == OnTargetDestroyed::destroy_holder) continue;
    const Links& links = world_.storage->of(*reference).links;
    for (const auto [target, place] : doomed_) {
      for (auto at = links.first_holder(target.index); at != Links::none; at = links.next_holder(at)) {
        if (is_doomed_[at]) continue;
        if (policy == OnTargetDestroyed::refuse) {
          fail(ErrorCode::invalid_state, "cannot destroy {}: it is the {} of {}; remove that, or destroy both",
               entity_text(target), reference->name, entity_text(world_.storage->entity_at(at)));
        }
        losses_.push_back({at, reference});
      }
    }
  }
  std::ranges::sort(losses_, {}, &Loss::holder);
}

void Destroyer::make_room() {
  Storage& storage = *world_.storage;
  world_.begin_plan();
  Fetch fetch(world_);
  const bool watched = fetch && world_.finalizers->watching();
  for (auto loss = losses_.begin(); loss != losses_.end();) {
    const std::uint32_t holder = loss->holder;
    Archetype* from = storage.row_of_entity(holder).chunk->archetype;
    Archetype* to = from;
    for (; loss != losses_.end() && loss->holder == holder; ++loss) {
      to = edge_from(world_, *to, Verb::remove, list_by_id({&loss->reference->id, 1})).to;
    }
    std::prev(loss)->to = to;
    expect_moves(world_, from, to, 1);
    if (watched) fetch.want_removed(storage.row_of_entity(holder), to);
  }
  erasure_.plan(doomed_);
  for (std::size_t i = 0; watched && i < doomed_.size(); ++i) fetch.want_removed(storage.at(doomed_[i].place), nullptr);
  fetch.run("destroy");
}

void Destroyer::commit() noexcept {
  for (const Loss& loss : losses_) {
    world_.storage->of(*loss.reference).links.link(loss.holder, Links::none);
    if (loss.to != nullptr) place_entity(world_, world_.storage->entity_at(loss.holder), *loss.to, {});
  }
  if (!losses_.empty()) erasure_.update_places();
  erasure_.commit();
  for (const Doomed& one : doomed_) world_.storage->entities.recycle(one.entity);
}

void Destroyer::clear() noexcept {
  for (const Doomed& one : doomed_) is_doomed_[one.entity.index] = false;
  doomed_.clear();
  losses_.clear();
}

}  // namespace throng::detail::ecs

namespace throng {

using namespace detail::ecs;

void AnyWorld::destroy(Entity entity) {
  WorldState& world = *state_;
  world.require_no_iteration("destroy");
  const RowAt at = world.locate(entity, "destroy");
  bool simple = at.chunk->archetype->plain;
  for (const ComponentState* reference : world.references) {
    simple = simple && world.storage->of(*reference).links.first_holder(entity.index) == Links::none;
  }
  if (!simple) return world.destroyer->destroy({&entity, 1});
  const bool mirrored = at.chunk->archetype->mirrored;
  if (mirrored && world.coherence->any_ahead()) world.coherence->transfers.mover.reserve(at.chunk->cells.size());
  const RowAt last = close_plain_gap(world, at);
  world.storage->entities.release(entity.index);
  ++world.revision;
  if (!mirrored || (!world.storage->device_slots && try_mirror_closed_gap(at, last))) return;
  world.storage->mark_slot(entity.index);
  mirror_closed_gap(world, at, last);
}

void AnyWorld::destroy(std::span<const Entity> entities) {
  state_->require_no_iteration("destroy");
  state_->destroyer->destroy(entities);
}

void AnyWorld::destroy_all(const Filter& filter) {
  state_->require_no_iteration("destroy");
  state_->check(filter);
  state_->destroyer->destroy_all(filter);
}

Result<> AnyWorld::try_destroy(Entity entity) {
  return detail::attempt([&] { destroy(entity); });
}

}  // namespace throng
