#include "ecs/schedule/command_applier.hpp"

#include <ranges>

#include "core/fail.hpp"
#include "ecs/device/fetch.hpp"
#include "ecs/structure/destroyable.hpp"
#include "ecs/structure/edges.hpp"
#include "ecs/structure/gaps.hpp"
#include "ecs/structure/references.hpp"
#include "gpu/commands/fault_log.hpp"

namespace throng::detail::ecs {

void CommandApplier::apply(FirstFailure& failure) {
  destroy_doomed(failure);
  if (!pending()) return close_buffers();
  outputs_.give_commands(failure);
  ordered_ = commands_.take_ids();
  if (move_by_index_.size() < storage_.slot_count) move_by_index_.resize(storage_.slot_count, none);
  provisionals_.collect(ordered_);
  if (!provisionals_.empty()) {
    provisionals_.resolve_stored(storage_, coherence_);
    outputs_.resolve_entities(provisionals_);
  }
  try {
    fold_all(failure);
    sort_moves();
    make_room();
    fetch_removed();
  } catch (...) {
    for (const Undo& undo : std::views::reverse(undo_)) undo.links->relink(undo.position);
    forget_moves();
    doomed_.clear();
    doomed_by_.clear();
    throw;
  }
  commit();
  forget_moves();
  close_buffers();
  destroy_doomed(failure);
}

void CommandApplier::drop_all() noexcept {
  commands_.drop_all();
  close_buffers();
  doomed_.clear();
  doomed_by_.clear();
}

bool CommandApplier::will_live(Entity entity) const noexcept {
  if (entity.index >= storage_.slot_count) return false;
  const std::uint32_t move = move_by_index_[entity.index];
  return move != none ? moves_[move].entity == entity : storage_.place_of(entity) != nowhere;
}

inline CommandApplier::Move& CommandApplier::start_move(Entity entity, std::uint32_t place) {
  Archetype* const from = place != nowhere ? storage_.at(place).chunk->archetype : nullptr;
  const auto number = static_cast<std::uint32_t>(moves_.size());
  // Filled in place: a temporary would be copied by loads that must wait for its narrower stores.
  Move& move = moves_.emplace_back();
  move.entity = entity;
  move.place = place;
  move.from = from;
  move.to = from != nullptr ? from : &storage_.root();
  move_by_index_[entity.index] = number;
  return move;
}

CommandApplier::PendingValue& CommandApplier::value_of(Move& move, ComponentState& component) {
  for (std::uint32_t at = move.first_value; at != none; at = values_[at].next) {
    if (values_[at].value.component == &component) return values_[at];
  }
  values_.push_back({{&component}, move.first_value});
  move.first_value = static_cast<std::uint32_t>(values_.size() - 1);
  return values_.back();
}

void CommandApplier::fold_all(FirstFailure& failure) {
  latest_ = {};
  for (const CommandBuffer* buffer : ordered_) {
    for (const Entity entity : buffer->spawned) start_move(entity, nowhere).buffer = buffer;
  }
  for (const CommandBuffer* buffer : ordered_) {
    auto spawned = buffer->spawned.begin();
    for (const CommandBuffer::Command& command : buffer->commands) {
      const Entity entity = command.verb == Verb::spawn ? *spawned++ : provisionals_.resolve(command.entity, buffer);
      try {
        fold(*buffer, command, entity);
      } catch (const Error&) {
        failure.blame(buffer->label, std::current_exception());
        if (command.verb == Verb::spawn) doom(entity, *buffer);
      }
    }
  }
}

/// Throws an `Error` only before it has folded in any of the command.
void CommandApplier::fold(const CommandBuffer& buffer, const CommandBuffer::Command& command, Entity entity) {
  if (!will_live(entity)) return;
  if (command.verb == Verb::destroy) return doom(entity, buffer);
  const std::uint32_t known = move_by_index_[entity.index];
  Move& move = known != none ? moves_[known] : start_move(entity, storage_.slots[entity.index].place);
  if (move.edge != nullptr) unfold(move);
  move.buffer = &buffer;
  const Edge& edge = edge_of(*move.to, command);
  if (command.verb != Verb::remove && (!edge.plain || !provisionals_.empty())) check_values(move, edge, command.values);
  const bool first = known == none || (move.from == nullptr && move.to == &storage_.root() && move.first_value == none);
  if (first && edge.plain) {
    move.to = edge.to;
    move.edge = &edge;
    move.values = command.verb != Verb::remove ? command.values : nullptr;
  } else if (command.verb == Verb::remove) {
    fold_removal(move, edge);
  } else {
    fold_values(buffer, move, edge, command.values);
  }
}

inline const Edge& CommandApplier::edge_of(Archetype& from, const CommandBuffer::Command& command) {
  if (latest_.from != &from || !command.is_like(*latest_.command)) {
    const Edge& edge =
        edge_from(storage_, from, command.verb == Verb::spawn ? Verb::add : command.verb, command.list());
    latest_ = {&from, &command, &edge};
  }
  return *latest_.edge;
}

/// Turns a move's only command into pending values, for another to be folded into.
void CommandApplier::unfold(Move& move) {
  const Edge& edge = *std::exchange(move.edge, nullptr);
  move.to = move.from != nullptr ? move.from : &storage_.root();
  move.values != nullptr ? fold_values(*move.buffer, move, edge, move.values) : fold_removal(move, edge);
}

void CommandApplier::check_values(const Move& move, const Edge& edge, void* const* values) {
  if (!edge.plain && edge.to != move.to) {
    for (const ComponentState* component : edge.to->components) component->require_code();
  }
  for (std::size_t i = 0; i < edge.components.size(); ++i) {
    const ComponentState& component = *edge.components[i];
    if (!edge.to->has(component.id)) continue;
    component.require_code();
    if (!component.entity_offsets.empty()) provisionals_.resolve_fields(component, values[i], move.buffer);
    if (!component.reference) continue;
    const Entity target = component.target_in(values[i]);
    if (!target || will_live(target)) {
      require_no_cycle(component, *component.reference, storage_.of(component).links, move.entity, target);
    } else if (component.reference->on_target_destroyed == OnTargetDestroyed::refuse) {
      raise_stale(storage_, target, fmt::format("point {} at", component.name));
    }
  }
}

/// A derived value that is lost on the way starts afresh if it comes back, as it does when the changes are direct.
void CommandApplier::follow(Move& move, const Edge& edge) {
  const Archetype& left = *std::exchange(move.to, edge.to);
  if (storage_.registry.rules.empty() || move.from == nullptr) return;
  for (ComponentState* component : left.components) {
    if (component->rule == nullptr || edge.to->has(component->id) || !move.from->has(component->id)) continue;
    value_of(move, *component).value.after_removal = true;
  }
}

void CommandApplier::fold_values(const CommandBuffer& buffer, Move& move, const Edge& edge, void* const* values) {
  follow(move, edge);
  for (std::size_t i = 0; i < edge.components.size(); ++i) {
    ComponentState& component = *edge.components[i];
    if (!edge.to->has(component.id)) continue;
    value_of(move, component).value.data = values[i];
    if (!component.reference) continue;
    if (const Entity target = component.target_in(values[i]); !target || will_live(target)) {
      link(component, move.entity, target);
      continue;
    }
    // As if the target had died just after this command.
    fold_removal(move, edge_from(storage_, *move.to, Verb::remove, list_by_id({&component.id, 1})));
    if (component.reference->on_target_destroyed == OnTargetDestroyed::destroy_holder) doom(move.entity, buffer);
  }
}

void CommandApplier::fold_removal(Move& move, const Edge& edge) {
  const Archetype& from = *move.to;
  if (!edge.plain && edge.to != &from) {
    for (const ComponentState* component : from.components) component->require_code();
    for (const ComponentState* component : edge.to->components) component->require_code();
  }
  follow(move, edge);
  for (ComponentState* component : edge.components) {
    if (!from.has(component->id)) continue;
    value_of(move, *component).value.after_removal = true;
    if (component->reference) link(*component, move.entity, {});
  }
}

/// Links change during the fold, since each check for a cycle depends on those before it.
void CommandApplier::link(const ComponentState& reference, Entity holder, Entity target) {
  Links& links = storage_.of(reference).links;
  links.cover(storage_.slot_count);
  undo_.push_back({&links, links.position(holder.index)});
  links.link(holder.index, Links::index_of(target));
  ++storage_.revision;
}

void CommandApplier::doom(Entity entity, const CommandBuffer& buffer) {
  doomed_.push_back(entity);
  doomed_by_.push_back(&buffer);
}

inline bool CommandApplier::replaces(const Move& move) const noexcept {
  for (std::uint32_t at = move.first_value; at != none; at = values_[at].next) {
    if (values_[at].value.after_removal) return true;
  }
  return false;
}

/// An archetype's `batch` is the latest that leads to it.
void CommandApplier::sort_moves() {
  leaving_.start(moves_.size());
  for (const Move& move : moves_) {
    const bool replacing = replaces(move);
    std::uint32_t& batch = move.to->batch;
    if (batch == Archetype::absent || batches_[batch].first->from != move.from ||
        batches_[batch].replacing != replacing) {
      batches_.push_back({&move, 0, replacing});
      batch = static_cast<std::uint32_t>(batches_.size() - 1);
    }
    ++batches_[batch].count;
    if (move.edge == nullptr && (has_hooks(*move.to) || (move.from != nullptr && has_hooks(*move.from)))) {
      hooked_.push_back(&move);
    } else if (move.from == move.to) {
      staying_.push_back(&move);
    } else if (move.from != nullptr) {
      leaving_.add(move.place);
    }
  }
  leaving_.sort();
}

void CommandApplier::make_room() {
  storage_.begin_plan();
  for (const auto [move, count, replacing] : batches_) {
    try {
      expect_moves(storage_, coherence_, move->from, move->to, count, replacing);
    } catch (const Error&) {
      rethrow_blaming(move->buffer->label, std::current_exception());
    }
    placed_.reserve(move->to->components.size());
  }
  for (const RowSorter::Group& group : leaving_.groups()) {
    if (fillers_.size() < group.rows.size()) fillers_.resize(group.rows.size());
  }
}

void CommandApplier::fetch_removed() {
  Fetch fetch(coherence_);
  if (!fetch || storage_.registry.watched.empty()) return;
  for (const Move& move : moves_) {
    if (move.from == nullptr) continue;
    const RowAt at = storage_.at(move.place);
    fetch.want_removed(at, move.to);
    for (std::uint32_t next = move.first_value; next != none; next = values_[next].next) {
      const Value& value = values_[next].value;
      if (value.after_removal && move.to->has(value.component->id)) fetch.want_removed(at, *value.component);
    }
  }
  fetch.run("a sync point");
}

void CommandApplier::commit() noexcept {
  for (const Move* move : staying_) write_in_place(*move);
  for (const Move& move : moves_) {
    if (move.from != nullptr) break;
    if (!has_hooks(*move.to)) append(move);
  }
  for (const auto [archetype, rows] : leaving_.groups()) {
    for (const std::uint32_t row : rows) {
      const RowAt at = archetype->at(row);
      append(moves_[move_by_index_[at.chunk->entities()[at.row].index]]);
    }
  }
  arrivals_.flush();
  for (const auto [archetype, rows] : leaving_.groups()) {
    close_gaps(storage_, coherence_, executor_, *archetype, rows.size(), pair_gaps_rising(*archetype, rows, fillers_));
  }
  for (const Move* move : hooked_) place(*move, Gap::close);
}

inline void CommandApplier::write_in_place(const Move& move) noexcept {
  if (move.edge == nullptr) return place(move, Gap::leave);
  for (const auto [from, to, size] : move.edge->given) {
    std::byte* const target = write_value(storage_, storage_.at(move.place), to, {0, static_cast<std::uint32_t>(size)});
    copy_value(target, static_cast<const std::byte*>(move.values[from]), size);
  }
}

inline void CommandApplier::append(const Move& move) noexcept {
  if (move.edge != nullptr) return arrivals_.add(*move.edge, move.entity, storage_.at(move.place), move.values);
  arrivals_.flush();
  place(move, Gap::leave);
}

void CommandApplier::place(const Move& move, Gap gap) noexcept {
  placed_.clear();
  for (std::uint32_t at = move.first_value; at != none; at = values_[at].next) {
    if (move.to->has(values_[at].value.component->id)) placed_.push_back(values_[at].value);
  }
  place_entity(storage_, coherence_, move.entity, *move.to, placed_, gap);
}

void CommandApplier::forget_moves() noexcept {
  for (const Move& move : moves_) move_by_index_[move.entity.index] = none;
  for (const Batch& batch : batches_) batch.first->to->batch = Archetype::absent;
  moves_.clear();
  values_.clear();
  undo_.clear();
  batches_.clear();
  staying_.clear();
  hooked_.clear();
}

void CommandApplier::close_buffers() noexcept {
  commands_.close();
  outputs_.settle_commands();
}

void CommandApplier::destroy_doomed(FirstFailure& failure) {
  if (doomed_.empty()) return;
  // All at once, so that a holder and a target that it protects can go in either order.
  const bool together = try_destroy(doomed_);
  const bool only_refused_left = !together && try_destroy(destroyable_among(storage_, doomed_));
  // Each of those is tried for its error, of which only the first is kept.
  for (std::size_t i = 0; !together && !(only_refused_left && failure) && i < doomed_.size(); ++i) {
    try {
      if (storage_.place_of(doomed_[i]) != nowhere) destroyer_.destroy({&doomed_[i], 1}, EraseOrder::by_row);
    } catch (const Error&) {
      failure.blame(doomed_by_[i]->label, std::current_exception());
    }
  }
  doomed_.clear();
  doomed_by_.clear();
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
