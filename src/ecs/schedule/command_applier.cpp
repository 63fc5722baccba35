#include "ecs/schedule/command_applier.hpp"

#include "core/fail.hpp"
#include "ecs/device/fetch.hpp"
#include "ecs/structure/destroyable.hpp"
#include "ecs/structure/gaps.hpp"
#include "gpu/commands/fault_log.hpp"

namespace throng::detail::ecs {

void CommandApplier::apply(FirstFailure& failure) {
  destroy_doomed(failure);
  if (!pending()) return close_buffers();
  outputs_.give_commands(failure);
  const auto buffers = commands_.take_ids();
  provisionals_.collect(buffers);
  if (!provisionals_.empty()) {
    provisionals_.resolve_stored(storage_, coherence_);
    outputs_.resolve_entities(provisionals_);
  }
  try {
    folder_.fold(buffers, failure);
    sort_moves();
    make_room();
    fetch_removed();
  } catch (...) {
    forget_sorting();
    folder_.undo();
    throw;
  }
  commit();
  forget_sorting();
  folder_.clear();
  close_buffers();
  destroy_doomed(failure);
}

void CommandApplier::drop_all() noexcept {
  commands_.drop_all();
  close_buffers();
  folder_.doomed.clear();
}

void CommandApplier::sort_moves() {
  leaving_.start(folder_.moves().size());
  for (const Move& move : folder_.moves()) {
    const Route& route = folder_.route_of(move);
    if (route.edge == nullptr && (has_hooks(*route.to) || (route.from != nullptr && has_hooks(*route.from)))) {
      hooked_.push_back(&move);
    } else if (route.from == route.to) {
      staying_.push_back(&move);
    } else if (route.from != nullptr) {
      leaving_.add(move.place);
    }
  }
  leaving_.sort();
}

/// An archetype's `batch` is the latest that leads to it.
void CommandApplier::batch_routes() {
  for (const Route& route : folder_.routes()) {
    if (route.count == 0) continue;
    bool replacing = false;
    folder_.for_each_value(route, [&](const Value& value) { replacing = replacing || value.after_removal; });
    std::uint32_t& batch = route.to->batch;
    if (batch == Archetype::absent || batches_[batch].first->from != route.from ||
        batches_[batch].replacing != replacing) {
      batches_.push_back({&route, 0, replacing});
      batch = static_cast<std::uint32_t>(batches_.size() - 1);
    }
    batches_[batch].count += route.count;
  }
}

void CommandApplier::make_room() {
  batch_routes();
  storage_.begin_plan();
  for (const auto [route, count, replacing] : batches_) {
    try {
      expect_moves(storage_, coherence_, route->from, route->to, count, replacing);
    } catch (const Error&) {
      rethrow_blaming(route->buffer->label, std::current_exception());
    }
    placed_.reserve(route->to->components.size());
  }
  for (const RowSorter::Group& group : leaving_.groups()) {
    if (fillers_.size() < group.rows.size()) fillers_.resize(group.rows.size());
  }
}

void CommandApplier::fetch_removed() {
  Fetch fetch(coherence_);
  if (!fetch || storage_.registry.watched.empty()) return;
  for (const Move& move : folder_.moves()) {
    if (move.place == nowhere) continue;
    const Route& route = folder_.route_of(move);
    const RowAt at = storage_.at(move.place);
    fetch.want_removed(at, route.to);
    folder_.for_each_value(route, [&](const Value& value) {
      if (value.after_removal && route.to->has(value.component->id)) fetch.want_removed(at, *value.component);
    });
  }
  fetch.run("a sync point");
}

void CommandApplier::commit() noexcept {
  for (const Move* move : staying_) write_in_place(*move);
  for (const Move& move : folder_.moves()) {
    if (move.place != nowhere) break;
    if (!has_hooks(*folder_.route_of(move).to)) append(move, {});
  }
  for (const auto [archetype, rows] : leaving_.groups()) {
    for (const std::uint32_t row : rows) {
      const RowAt at = archetype->at(row);
      append(folder_.move_of(at.chunk->entities()[at.row]), at);
    }
  }
  arrivals_.flush();
  for (const auto [archetype, rows] : leaving_.groups()) {
    close_gaps(storage_, coherence_, executor_, *archetype, rows.size(), pair_gaps_rising(*archetype, rows, fillers_));
  }
  for (const Move* move : hooked_) place(*move, Gap::close);
}

inline void CommandApplier::write_in_place(const Move& move) noexcept {
  const Edge* const edge = folder_.route_of(move).edge;
  if (edge == nullptr) return place(move, Gap::leave);
  for (const auto [from, to, size] : edge->given) {
    std::byte* const target = write_value(storage_, storage_.at(move.place), to, {0, static_cast<std::uint32_t>(size)});
    copy_value(target, static_cast<const std::byte*>(move.values[from]), size);
  }
}

inline void CommandApplier::append(const Move& move, RowAt from) noexcept {
  if (const Edge* edge = folder_.route_of(move).edge) return arrivals_.add(*edge, move.entity, from, move.values);
  arrivals_.flush();
  place(move, Gap::leave);
}

void CommandApplier::place(const Move& move, Gap gap) noexcept {
  const Route& route = folder_.route_of(move);
  placed_.clear();
  folder_.for_each_value(route, [&](const Value& value) {
    if (route.to->has(value.component->id)) placed_.push_back(value);
  });
  place_entity(storage_, coherence_, move.entity, *route.to, placed_, gap);
}

void CommandApplier::forget_sorting() noexcept {
  for (const Batch& batch : batches_) batch.first->to->batch = Archetype::absent;
  batches_.clear();
  staying_.clear();
  hooked_.clear();
}

void CommandApplier::close_buffers() noexcept {
  commands_.close();
  outputs_.settle_commands();
}

void CommandApplier::destroy_doomed(FirstFailure& failure) {
  const auto& [doomed, doomed_by] = folder_.doomed;
  if (doomed.empty()) return;
  // All at once, so that a holder and a target that it protects can go in either order.
  const bool together = try_destroy(doomed);
  const bool only_refused_left = !together && try_destroy(destroyable_among(storage_, doomed));
  // Each of those is tried for its error, of which only the first is kept.
  for (std::size_t i = 0; !together && !(only_refused_left && failure) && i < doomed.size(); ++i) {
    try {
      if (storage_.place_of(doomed[i]) != nowhere) destroyer_.destroy({&doomed[i], 1}, EraseOrder::by_row);
    } catch (const Error&) {
      failure.blame(doomed_by[i]->label, std::current_exception());
    }
  }
  folder_.doomed.clear();
}

bool CommandApplier::try_destroy(std::span<const Entity> entities) {
  try {
    destroyer_.destroy(entities, EraseOrder::by_row);
    return true;
  } catch (const RefusedWait&) {
    throw;
  } catch (const DeviceFault&) {
    throw;
  } catch (const Error& error) {
    if (error.code() == ErrorCode::out_of_memory) throw;
    return false;
  }
}

}  // namespace throng::detail::ecs
