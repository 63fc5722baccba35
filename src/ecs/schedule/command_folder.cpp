#include "ecs/schedule/command_folder.hpp"

#include <algorithm>
#include <ranges>

#include "core/fail.hpp"
#include "core/platform.hpp"
#include "ecs/structure/edges.hpp"
#include "ecs/structure/references.hpp"
#include "mirror/pages/row_move.hpp"

namespace throng::detail::ecs {

void CommandFolder::fold(std::span<CommandBuffer* const> buffers, FirstFailure& failure) {
  if (serial_by_index_.size() < storage_.slot_count) serial_by_index_.resize(storage_.slot_count);
  // Each slot has one move at most, so the serials cannot wrap during the fold.
  if (UINT32_MAX - first_serial_ < storage_.slot_count) {
    std::ranges::fill(serial_by_index_, 0U);
    first_serial_ = 1;
  }
  latest_ = {};
  shared_ = none;
  start_spawns(buffers);
  std::size_t spawns = 0;
  for (const CommandBuffer* buffer : buffers) fold_buffer(*buffer, spawns, failure);
}

void CommandFolder::clear() noexcept {
  first_serial_ += static_cast<std::uint32_t>(moves_.size());
  moves_.clear();
  routes_.clear();
  values_.clear();
  undo_.clear();
}

void CommandFolder::undo() noexcept {
  for (const Undo& undo : std::views::reverse(undo_)) undo.links->relink(undo.position);
  clear();
  doomed.clear();
}

inline bool CommandFolder::will_live(Entity entity) const noexcept {
  if (storage_.place_of(entity) != nowhere) return true;
  return entity.index < storage_.slot_count && number_of_move(entity) < moves_.size() &&
         move_of(entity).entity == entity;
}

inline CommandFolder::Move& CommandFolder::start_move(Entity entity, std::uint32_t place) {
  const auto serial = static_cast<std::uint32_t>(first_serial_ + moves_.size());
  // Filled in place: a temporary would be copied by loads that must wait for its narrower stores.
  Move& move = moves_.emplace_back();
  move.entity = entity;
  move.place = place;
  serial_by_index_[entity.index] = serial;
  return move;
}

/// A command may name an entity that a later one spawns.
void CommandFolder::start_spawns(std::span<CommandBuffer* const> buffers) {
  for (const CommandBuffer* buffer : buffers) {
    const std::span<const Entity> spawned = buffer->spawned;
    for (std::size_t i = 0; i < spawned.size(); ++i) {
      if (i + miss_lead < spawned.size()) platform::prefetch(&serial_by_index_[spawned[i + miss_lead].index]);
      start_move(spawned[i], nowhere);
    }
  }
}

/// `spawns` counts the spawn commands so far, which is the number of the next one's move.
void CommandFolder::fold_buffer(const CommandBuffer& buffer, std::size_t& spawns, FirstFailure& failure) {
  const std::span<const Command> commands = buffer.commands;
  for (std::size_t i = 0; i < commands.size(); ++i) {
    if (i + miss_lead < commands.size() && commands[i + miss_lead].entity.index < storage_.slot_count) {
      const Command& soon = commands[i + miss_lead];
      platform::prefetch(&storage_.slots[soon.entity.index]);
      if (soon.verb != Verb::destroy) platform::prefetch(&serial_by_index_[soon.entity.index]);
    }
    const Command& command = commands[i];
    try {
      if (command.verb == Verb::spawn) {
        fold_into(moves_[spawns++], buffer, command);
      } else {
        fold_change(buffer, command, provisionals_.resolve(command.entity, &buffer));
      }
    } catch (const Error&) {
      failure.blame(buffer.label, std::current_exception());
      if (command.verb != Verb::spawn) continue;
      own_route(moves_[spawns - 1], buffer);
      doom(moves_[spawns - 1].entity, buffer);
    }
  }
}

inline void CommandFolder::fold_change(const CommandBuffer& buffer, const Command& command, Entity entity) {
  if (!will_live(entity)) return;
  if (command.verb == Verb::destroy) return doom(entity, buffer);
  const std::uint32_t known = number_of_move(entity);
  if (known < moves_.size()) return fold_into(moves_[known], buffer, command);
  const std::uint32_t place = storage_.slots[entity.index].place;
  Archetype* const from = archetype_at(place);
  const Edge& edge = edge_of(*from, command);
  Move& move = start_move(entity, place);
  edge.plain ? share_route(move, buffer, command, from, edge) : fold_listed(move, buffer, command);
}

/// Only a spawned entity's move can lack a route, and only until its first command.
inline void CommandFolder::fold_into(Move& move, const CommandBuffer& buffer, const Command& command) {
  if (move.route == none) {
    const Edge& edge = edge_of(storage_.root(), command);
    if (edge.plain) return share_route(move, buffer, command, nullptr, edge);
  }
  fold_listed(move, buffer, command);
}

inline const Edge& CommandFolder::edge_of(Archetype& from, const Command& command) {
  if (latest_.from != &from || !command.is_like(*latest_.command)) {
    const Edge& edge =
        edge_from(storage_, from, command.verb == Verb::spawn ? Verb::add : command.verb, command.list());
    latest_ = {&from, &command, &edge};
  }
  return *latest_.edge;
}

inline Archetype* CommandFolder::archetype_at(std::uint32_t place) const noexcept {
  return place != nowhere ? storage_.at(place).chunk->archetype : nullptr;
}

inline void CommandFolder::share_route(Move& move, const CommandBuffer& buffer, const Command& command, Archetype* from,
                                       const Edge& edge) {
  if (shared_ == none || routes_[shared_].edge != &edge || routes_[shared_].from != from ||
      routes_[shared_].buffer != &buffer) {
    routes_.push_back({from, edge.to, &buffer, &edge});
    shared_ = static_cast<std::uint32_t>(routes_.size() - 1);
  }
  ++routes_[shared_].count;
  move.route = shared_;
  move.values = command.verb != Verb::remove ? command.values : nullptr;
  if (provisionals_.empty()) return;
  for (const Edge::Copy& copy : edge.given) {
    const ComponentState& component = *edge.components[copy.from];
    if (!component.entity_offsets.empty()) provisionals_.resolve_fields(component, move.values[copy.from], &buffer);
  }
}

/// The command of a move that shared a route becomes the first in its own.
CommandFolder::Route& CommandFolder::own_route(Move& move, const CommandBuffer& buffer) {
  const Edge* const shared = move.route != none ? routes_[move.route].edge : nullptr;
  if (move.route == none || shared != nullptr) {
    if (shared != nullptr) --routes_[move.route].count;
    Archetype* const from = archetype_at(move.place);
    routes_.push_back({.from = from, .to = from != nullptr ? from : &storage_.root(), .count = 1});
    move.route = static_cast<std::uint32_t>(routes_.size() - 1);
  }
  Route& route = routes_[move.route];
  route.buffer = &buffer;
  if (shared == nullptr) return route;
  move.values != nullptr ? fold_values(move.entity, route, *shared, move.values)
                         : fold_removal(move.entity, route, *shared);
  return route;
}

/// Throws an `Error` only before it has folded in any of the command.
void CommandFolder::fold_listed(Move& move, const CommandBuffer& buffer, const Command& command) {
  Route& route = own_route(move, buffer);
  const Edge& edge = edge_of(*route.to, command);
  if (command.verb == Verb::remove) return fold_removal(move.entity, route, edge);
  if (!edge.plain || !provisionals_.empty()) check_values(move.entity, route, edge, command.values);
  fold_values(move.entity, route, edge, command.values);
}

Value& CommandFolder::value_of(Route& route, ComponentState& component) {
  for (std::uint32_t at = route.first_value; at != none; at = values_[at].next) {
    if (values_[at].value.component == &component) return values_[at].value;
  }
  ListedValue& listed = values_.emplace_back();
  listed.value.component = &component;
  listed.next = std::exchange(route.first_value, static_cast<std::uint32_t>(values_.size() - 1));
  return listed.value;
}

void CommandFolder::check_values(Entity entity, const Route& route, const Edge& edge, void* const* values) {
  if (!edge.plain && edge.to != route.to) {
    for (const ComponentState* component : edge.to->components) component->require_code();
  }
  for (std::size_t i = 0; i < edge.components.size(); ++i) {
    const ComponentState& component = *edge.components[i];
    if (!edge.to->has(component.id)) continue;
    component.require_code();
    if (!component.entity_offsets.empty()) provisionals_.resolve_fields(component, values[i], route.buffer);
    if (!component.reference) continue;
    const Entity target = component.target_in(values[i]);
    if (!target || will_live(target)) {
      require_no_cycle(component, *component.reference, storage_.of(component).links, entity, target);
    } else if (component.reference->on_target_destroyed == OnTargetDestroyed::refuse) {
      raise_stale(storage_, target, fmt::format("point {} at", component.name));
    }
  }
}

/// A derived value that is lost on the way starts afresh if it comes back, as it does when the changes are direct.
void CommandFolder::follow(Route& route, const Edge& edge) {
  const Archetype& left = *std::exchange(route.to, edge.to);
  if (storage_.registry.rules.empty() || route.from == nullptr) return;
  for (ComponentState* component : left.components) {
    if (component->rule == nullptr || edge.to->has(component->id) || !route.from->has(component->id)) continue;
    value_of(route, *component).after_removal = true;
  }
}

void CommandFolder::fold_values(Entity entity, Route& route, const Edge& edge, void* const* values) {
  follow(route, edge);
  for (std::size_t i = 0; i < edge.components.size(); ++i) {
    ComponentState& component = *edge.components[i];
    if (!edge.to->has(component.id)) continue;
    value_of(route, component).data = values[i];
    if (!component.reference) continue;
    if (const Entity target = component.target_in(values[i]); !target || will_live(target)) {
      link(component, entity, target);
      continue;
    }
    // As if the target had died just after this command.
    fold_removal(entity, route, edge_from(storage_, *route.to, Verb::remove, list_by_id({&component.id, 1})));
    if (component.reference->on_target_destroyed == OnTargetDestroyed::destroy_holder) doom(entity, *route.buffer);
  }
}

void CommandFolder::fold_removal(Entity entity, Route& route, const Edge& edge) {
  const Archetype& from = *route.to;
  if (!edge.plain && edge.to != &from) {
    for (const ComponentState* component : from.components) component->require_code();
    for (const ComponentState* component : edge.to->components) component->require_code();
  }
  follow(route, edge);
  for (ComponentState* component : edge.components) {
    if (!from.has(component->id)) continue;
    value_of(route, *component).after_removal = true;
    if (component->reference) link(*component, entity, {});
  }
}

void CommandFolder::link(const ComponentState& reference, Entity holder, Entity target) {
  Links& links = storage_.of(reference).links;
  links.cover(storage_.slot_count);
  undo_.push_back({&links, links.position(holder.index)});
  links.link(holder.index, Links::index_of(target));
  ++storage_.revision;
}

inline void CommandFolder::doom(Entity entity, const CommandBuffer& buffer) {
  doomed.entities.push_back(entity);
  doomed.by.push_back(&buffer);
}

}  // namespace throng::detail::ecs
