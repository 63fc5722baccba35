#include "ecs/command_queue.hpp"

#include <ranges>
#include <tuple>

#include "core/containers.hpp"
#include "core/fail.hpp"
#include "ecs/destroyer.hpp"
#include "ecs/edges.hpp"
#include "ecs/fetch.hpp"
#include "ecs/finalizers.hpp"
#include "ecs/output_queue.hpp"
#include "ecs/references.hpp"
#include "ecs/refusals.hpp"
#include "ecs/rows.hpp"
#include "ecs/wait_log.hpp"
#include "gpu/commands/fault_log.hpp"

namespace throng::detail::ecs {

CommandQueue::CommandQueue(WorldState& world) : world_(world) {
  buffers_.push_back(std::make_unique<CommandBuffer>(world));
}

std::size_t CommandQueue::open(std::size_t count, CommandBuffer::Mode mode, std::uint64_t order,
                               std::string_view label) {
  while (buffers_.size() < open_ + count) buffers_.push_back(std::make_unique<CommandBuffer>(world_));
  for (std::size_t number = open_; number < open_ + count; ++number) {
    CommandBuffer& opened = *buffers_[number];
    opened.label = label;
    opened.mode = mode;
    opened.order = order;
    opened.serial = take_serials(1);
    opened.number = number;
  }
  return std::exchange(open_, open_ + count);
}

std::uint32_t CommandQueue::take_serials(std::uint32_t count) noexcept {
  if (std::uint64_t{next_serial} + count >= 1u << 31) next_serial = 1;
  const std::uint32_t first = next_serial;
  next_serial = std::min(first + count, (1u << 31) - 1);
  return first;
}

bool CommandQueue::pending() const noexcept {
  const auto holds_any = [](const auto& buffer) { return !buffer->commands.empty(); };
  return !doomed_.empty() || world_.outputs->commands_waiting() != 0 ||
         std::ranges::any_of(std::span(buffers_).first(open_), holds_any);
}

void CommandQueue::apply(FirstFailure& failure) {
  destroy_doomed(failure);
  if (!pending()) return close_buffers();
  world_.outputs->give_commands(failure);
  take_ids();
  provisionals_.collect(ordered_);
  if (!provisionals_.empty()) {
    provisionals_.resolve_stored(world_);
    world_.outputs->resolve_entities(provisionals_);
  }
  try {
    fold_all(failure);
    sort_into_batches();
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

void CommandQueue::drop_all() noexcept {
  for (std::size_t number = 0; number < open_; ++number) buffers_[number]->drop();
  close_buffers();
  doomed_.clear();
  doomed_by_.clear();
}

void CommandQueue::drop_from(std::size_t number) noexcept {
  for (std::size_t at = open_; at-- > number;) buffers_[at]->drop();
}

void CommandQueue::drop_typed() noexcept {
  for (std::size_t number = 0; number < open_; ++number) {
    if (buffers_[number]->mode != CommandBuffer::Mode::lasting) buffers_[number]->drop();
  }
}

void CommandQueue::take_ids() {
  ordered_.clear();
  std::size_t wanted = 0;
  for (const auto& buffer : std::span(buffers_).first(open_)) {
    if (!buffer->commands.empty()) ordered_.push_back(buffer.get());
    wanted += static_cast<std::size_t>(std::ranges::count(buffer->spawned, Entity{}));
  }
  std::ranges::sort(ordered_, {}, [](const CommandBuffer* buffer) { return std::tie(buffer->order, buffer->number); });
  world_.storage->reserve_entities(wanted);
  if (move_by_index_.size() < world_.slot_count) move_by_index_.resize(world_.slot_count, none);
  for (CommandBuffer* buffer : ordered_) {
    for (Entity& entity : buffer->spawned) {
      if (!entity) entity = world_.storage->entities.take();
    }
  }
}

bool CommandQueue::will_live(Entity entity) const noexcept {
  if (entity.index >= world_.slot_count) return false;
  const std::uint32_t move = move_by_index_[entity.index];
  return move != none ? moves_[move].entity == entity : world_.place_of(entity) != nowhere;
}

inline CommandQueue::Move& CommandQueue::start_move(Entity entity, Archetype* from) {
  const auto number = static_cast<std::uint32_t>(moves_.size());
  // Filled in place: a temporary would be copied by loads that must wait for its narrower stores.
  Move& move = moves_.emplace_back();
  move.entity = entity;
  move.from = from;
  move.to = from != nullptr ? from : &world_.storage->root();
  move_by_index_[entity.index] = number;
  return move;
}

CommandQueue::PendingValue& CommandQueue::value_of(Move& move, ComponentState& component) {
  for (std::uint32_t at = move.first_value; at != none; at = values_[at].next) {
    if (values_[at].value.component == &component) return values_[at];
  }
  values_.push_back({{&component}, move.first_value});
  move.first_value = static_cast<std::uint32_t>(values_.size() - 1);
  return values_.back();
}

void CommandQueue::fold_all(FirstFailure& failure) {
  latest_ = {};
  for (const CommandBuffer* buffer : ordered_) {
    for (const Entity entity : buffer->spawned) start_move(entity, nullptr).buffer = buffer;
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
void CommandQueue::fold(const CommandBuffer& buffer, const CommandBuffer::Command& command, Entity entity) {
  if (!will_live(entity)) return;
  if (command.verb == Verb::destroy) return doom(entity, buffer);
  const std::uint32_t known = move_by_index_[entity.index];
  Move& move =
      known != none ? moves_[known] : start_move(entity, world_.storage->row_of_entity(entity.index).chunk->archetype);
  if (move.edge != nullptr) unfold(move);
  move.buffer = &buffer;
  const Edge& edge = edge_of(*move.to, command);
  if (command.verb != Verb::remove && (!edge.plain || !provisionals_.empty())) check_values(move, edge, command.values);
  if (known == none && edge.narrow) {
    move.to = edge.to;
    move.edge = &edge;
    move.values = command.verb != Verb::remove ? command.values : nullptr;
  } else if (command.verb == Verb::remove) {
    fold_removal(move, edge);
  } else {
    fold_values(buffer, move, edge, command.values);
  }
}

inline const Edge& CommandQueue::edge_of(Archetype& from, const CommandBuffer::Command& command) {
  if (latest_.from != &from || !command.is_like(*latest_.command)) {
    const Edge& edge = edge_from(world_, from, command.verb == Verb::spawn ? Verb::add : command.verb, command.list());
    latest_ = {&from, &command, &edge};
  }
  return *latest_.edge;
}

/// Turns a move's only command into pending values, for another to be folded into.
void CommandQueue::unfold(Move& move) {
  const Edge& edge = *std::exchange(move.edge, nullptr);
  move.to = move.from;
  move.values != nullptr ? fold_values(*move.buffer, move, edge, move.values) : fold_removal(move, edge);
}

void CommandQueue::check_values(const Move& move, const Edge& edge, void* const* values) {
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
      require_no_cycle(component, *component.reference, world_.storage->of(component).links, move.entity, target);
    } else if (component.reference->on_target_destroyed == OnTargetDestroyed::refuse) {
      world_.raise_stale(target, fmt::format("point {} at", component.name));
    }
  }
}

/// A derived value that is lost on the way starts afresh if it comes back, as it does when the changes are direct.
void CommandQueue::follow(Move& move, const Edge& edge) {
  const Archetype& left = *std::exchange(move.to, edge.to);
  if (world_.rules.empty() || move.from == nullptr) return;
  for (ComponentState* component : left.components) {
    if (component->rule == nullptr || edge.to->has(component->id) || !move.from->has(component->id)) continue;
    value_of(move, *component).value.after_removal = true;
    move.replacing = true;
  }
}

void CommandQueue::fold_values(const CommandBuffer& buffer, Move& move, const Edge& edge, void* const* values) {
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
    fold_removal(move, edge_from(world_, *move.to, Verb::remove, list_by_id({&component.id, 1})));
    if (component.reference->on_target_destroyed == OnTargetDestroyed::destroy_holder) doom(move.entity, buffer);
  }
}

void CommandQueue::fold_removal(Move& move, const Edge& edge) {
  const Archetype& from = *move.to;
  if (!edge.plain && edge.to != &from) {
    for (const ComponentState* component : from.components) component->require_code();
    for (const ComponentState* component : edge.to->components) component->require_code();
  }
  follow(move, edge);
  for (ComponentState* component : edge.components) {
    if (!from.has(component->id)) continue;
    value_of(move, *component).value.after_removal = true;
    move.replacing = true;
    if (component->reference) link(*component, move.entity, {});
  }
}

/// Links change during the fold, since each check for a cycle depends on those before it.
void CommandQueue::link(const ComponentState& reference, Entity holder, Entity target) {
  Links& links = world_.storage->of(reference).links;
  links.cover(world_.slot_count);
  undo_.push_back({&links, links.position(holder.index)});
  links.link(holder.index, Links::index_of(target));
  ++world_.revision;
}

void CommandQueue::doom(Entity entity, const CommandBuffer& buffer) {
  doomed_.push_back(entity);
  doomed_by_.push_back(&buffer);
}

/// Batches are in the order of their first moves, which does not depend on the world's history.
void CommandQueue::sort_into_batches() {
  batch_starts_.clear();
  for (const Move& move : moves_) {
    if (move.to->batch == Archetype::absent) {
      batch_starts_.push_back(0);
      move.to->batch = static_cast<std::uint32_t>(batch_starts_.size() - 1);
    }
    ++batch_starts_[move.to->batch];
  }
  std::uint32_t total = 0;
  for (std::uint32_t& start : batch_starts_) total += std::exchange(start, total);
  batched_.resize(total);
  for (const Move& move : moves_) batched_[batch_starts_[move.to->batch]++] = &move;
}

void CommandQueue::make_room() {
  world_.begin_plan();
  for (auto first = batched_.begin(); first != batched_.end();) {
    const Move& move = **first;
    const auto end = std::find_if(first, batched_.end(), [&](const Move* other) {
      return other->from != move.from || other->to != move.to || other->replacing != move.replacing;
    });
    try {
      expect_moves(world_, move.from, move.to, static_cast<std::size_t>(end - first), move.replacing);
    } catch (const Error&) {
      FirstFailure failure;
      failure.blame(move.buffer->label, std::current_exception());
      failure.rethrow();
    }
    world_.values.reserve(move.to->components.size());
    first = end;
  }
}

void CommandQueue::fetch_removed() {
  Fetch fetch(world_);
  if (!fetch || !world_.finalizers->watching()) return;
  for (const Move& move : moves_) {
    if (move.from == nullptr) continue;
    const RowAt at = world_.storage->row_of_entity(move.entity.index);
    fetch.want_removed(at, move.to);
    for (std::uint32_t next = move.first_value; next != none; next = values_[next].next) {
      const Value& value = values_[next].value;
      if (value.after_removal && move.to->has(value.component->id)) fetch.want_removed(at, *value.component);
    }
  }
  fetch.run("a sync point");
}

void CommandQueue::commit() noexcept {
  for (const Move* move : batched_) {
    if (move->edge != nullptr) {
      take_edge(*move);
      continue;
    }
    world_.values.clear();
    for (std::uint32_t at = move->first_value; at != none; at = values_[at].next) {
      if (move->to->has(values_[at].value.component->id)) world_.values.push_back(values_[at].value);
    }
    place_entity(world_, move->entity, *move->to, world_.values);
  }
}

inline void CommandQueue::take_edge(const Move& move) noexcept {
  if (!world_.move_run.continues(move.edge->key, world_.slots[move.entity.index].place)) {
    world_.move_run.start(world_, *move.from, *move.edge);
  }
  take_run(world_, move.entity, move.values);
}

void CommandQueue::forget_moves() noexcept {
  for (const Move& move : moves_) {
    move_by_index_[move.entity.index] = none;
    move.to->batch = Archetype::absent;
  }
  moves_.clear();
  values_.clear();
  undo_.clear();
}

void CommandQueue::close_buffers() noexcept {
  for (std::size_t number = 0; number < open_; ++number) buffers_[number]->clear();
  world_.outputs->settle_commands();
  open_ = 1;
}

void CommandQueue::destroy_doomed(FirstFailure& failure) {
  if (doomed_.empty()) return;
  // All at once, so that a holder and a target that it protects can go in either order.
  const bool together = try_destroy(doomed_);
  const bool only_refused_left = !together && try_destroy(without_refused(world_, doomed_));
  // Each of those is tried for its error, of which only the first is kept.
  for (std::size_t i = 0; !together && !(only_refused_left && failure) && i < doomed_.size(); ++i) {
    try {
      if (world_.place_of(doomed_[i]) != nowhere) world_.destroyer->destroy({&doomed_[i], 1});
    } catch (const Error&) {
      failure.blame(doomed_by_[i]->label, std::current_exception());
    }
  }
  doomed_.clear();
  doomed_by_.clear();
}

bool CommandQueue::try_destroy(std::span<const Entity> entities) {
  try {
    world_.destroyer->destroy(entities);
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
