#include "ecs/structure/destroyer.hpp"

#include <algorithm>
#include <iterator>

#include "core/fail.hpp"
#include "core/platform.hpp"
#include "ecs/device/fetch.hpp"
#include "ecs/structure/edges.hpp"

namespace throng::detail::ecs {

void Destroyer::destroy(std::span<const Entity> entities, EraseOrder order) {
  if (is_doomed_.size() < storage_.slot_count) is_doomed_.resize(storage_.slot_count);
  try {
    doom_all(entities);
    follow_references();
    find_losses();
    make_room(order);
  } catch (...) {
    clear();
    throw;
  }
  commit();
  clear();
}

void Destroyer::destroy_all(const Filter& filter) {
  storage_.select(filter.with, filter.without, selected_);
  // Last rows first: no row then has to move, and the ids come back in the order they had.
  std::ranges::reverse(selected_);
  destroy(selected_);
}

void Destroyer::doom_all(std::span<const Entity> entities) {
  for (std::size_t i = 0; i < entities.size(); ++i) {
    if (i + miss_lead < entities.size() && entities[i + miss_lead].index < storage_.slot_count) {
      platform::prefetch(&storage_.slots[entities[i + miss_lead].index]);
    }
    const std::uint32_t place = storage_.place_of(entities[i]);
    if (place == nowhere) raise_stale(storage_, entities[i], "destroy");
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
  for (std::size_t i = 0; i < doomed_.size() && !storage_.registry.references.empty(); ++i) {
    for (const ComponentState* reference : storage_.registry.references) {
      if (reference->reference->on_target_destroyed != OnTargetDestroyed::destroy_holder) continue;
      const Links& links = storage_.of(*reference).links;
      for (auto at = links.first_holder(doomed_[i].entity.index); at != Links::none; at = links.next_holder(at)) {
        doom(storage_.entity_at(at), storage_.slots[at].place);
      }
    }
  }
}

void Destroyer::find_losses() {
  for (ComponentState* reference : storage_.registry.references) {
    const OnTargetDestroyed policy = reference->reference->on_target_destroyed;
    if (policy == OnTargetDestroyed::destroy_holder) continue;
    const Links& links = storage_.of(*reference).links;
    for (const auto [target, place] : doomed_) {
      for (auto at = links.first_holder(target.index); at != Links::none; at = links.next_holder(at)) {
        if (is_doomed_[at]) continue;
        if (policy == OnTargetDestroyed::refuse) {
          fail(ErrorCode::invalid_state, "cannot destroy {}: it is the {} of {}; remove that, or destroy both",
               entity_text(target), reference->name, entity_text(storage_.entity_at(at)));
        }
        losses_.push_back({at, reference});
      }
    }
  }
  std::ranges::sort(losses_, {}, &Loss::holder);
}

void Destroyer::make_room(EraseOrder order) {
  storage_.begin_plan();
  Fetch fetch(coherence_);
  const bool watched = fetch && !storage_.registry.watched.empty();
  for (auto loss = losses_.begin(); loss != losses_.end();) {
    const std::uint32_t holder = loss->holder;
    Archetype* from = storage_.row_of_entity(holder).chunk->archetype;
    Archetype* to = from;
    for (; loss != losses_.end() && loss->holder == holder; ++loss) {
      to = edge_from(storage_, *to, Verb::remove, list_by_id({&loss->reference->id, 1})).to;
    }
    std::prev(loss)->to = to;
    expect_moves(storage_, coherence_, from, to, 1);
    if (watched) fetch.want_removed(storage_.row_of_entity(holder), to);
  }
  eraser_.plan(doomed_, order);
  for (std::size_t i = 0; watched && i < doomed_.size(); ++i)
    fetch.want_removed(storage_.at(doomed_[i].place), nullptr);
  fetch.run("destroy");
}

void Destroyer::commit() noexcept {
  for (const Loss& loss : losses_) {
    storage_.of(*loss.reference).links.link(loss.holder, Links::none);
    if (loss.to != nullptr) place_entity(storage_, coherence_, storage_.entity_at(loss.holder), *loss.to, {});
  }
  if (!losses_.empty()) eraser_.update_places();
  eraser_.commit(doomed_);
}

void Destroyer::clear() noexcept {
  for (const Doomed& one : doomed_) is_doomed_[one.entity.index] = false;
  doomed_.clear();
  losses_.clear();
}

}  // namespace throng::detail::ecs
