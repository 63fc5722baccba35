#include "ecs/structure/rules.hpp"

#include "core/fail.hpp"
#include "ecs/device/fetch.hpp"
#include "ecs/structure/rows.hpp"

namespace throng::detail::ecs {
namespace {

void apply_rule(const Rule& rule, ComponentSet& set) {
  const auto present = [&](ComponentId id) { return std::ranges::find(set, id, &ComponentState::id) != set.end(); };
  include(set, *rule.derived,
          std::ranges::all_of(rule.filter.with, present) && std::ranges::none_of(rule.filter.without, present));
}

/// One of `rules` that derives an input of `rule`, or null.
Rule* feeder_of(const Rule& rule, const std::vector<Rule*>& rules) {
  const auto feeds = [&](const Rule* other) { return std::ranges::count(rule.inputs, other->derived->id) != 0; };
  const auto found = std::ranges::find_if(rules, feeds);
  return found != rules.end() ? *found : nullptr;
}

[[noreturn]] void raise_rule_cycle(const std::vector<Rule*>& stuck) {
  // Each of these has a feeder among them, so following feeders ends in a loop.
  const Rule* start = stuck.front();
  for (std::size_t i = 0; i < stuck.size(); ++i) start = feeder_of(*start, stuck);
  std::string path = fmt::format("'{}'", start->name);
  const Rule* at = start;
  do {
    at = feeder_of(*at, stuck);
    path += fmt::format(" needs {} from '{}'", at->derived->name, at->name);
    if (at != start) path += ", which";
  } while (at != start);
  fail(ErrorCode::invalid_argument, "rules cannot form a cycle: {}", path);
}

/// Each after those that feed it, and otherwise by name.
std::vector<Rule*> in_feeding_order(std::vector<Rule*> waiting) {
  std::ranges::sort(waiting, {}, &Rule::name);
  std::vector<Rule*> sorted;
  while (!waiting.empty()) {
    const auto ready = std::ranges::find_if(waiting, [&](const Rule* rule) { return !feeder_of(*rule, waiting); });
    if (ready == waiting.end()) raise_rule_cycle(waiting);
    sorted.push_back(*ready);
    waiting.erase(ready);
  }
  return sorted;
}

void check_rule(Storage& storage, const Rule& rule) {
  const ComponentState& derived = *rule.derived;
  const auto refuse = [&](std::string_view reason) {
    fail(ErrorCode::invalid_argument, "rule '{}' cannot derive {}: {}", rule.name, derived.name, reason);
  };
  if (rule.name.empty()) fail(ErrorCode::invalid_argument, "a rule needs a name");
  if (rule.filter.with.empty()) refuse("it must require at least one component");
  if (derived.reference) refuse("that is a reference");
  if (derived.rule != nullptr && derived.rule->name != rule.name) {
    refuse(fmt::format("rule '{}' does that already", derived.rule->name));
  }
  if (derived.rule == nullptr && storage.count({&derived.id, 1}, {}) != 0) {
    refuse("entities were given it by hand; remove it from them first");
  }
  derived.require_code();
  if (derived.trivial ? derived.initial.size() != derived.size : derived.hooks.construct == nullptr) {
    refuse("it needs a default constructor that does not throw");
  }
}

/// The entities of one archetype that a change of rules moves to another.
struct Relocation {
  Archetype* to = nullptr;
  std::vector<Entity> entities;
};

/// Makes room for every entity to go where these rules put it, with `dropped` derived no longer.
std::vector<Relocation> plan_relocations(Storage& storage, Coherence* coherence, const std::vector<Rule*>& rules,
                                         ComponentState* dropped) {
  std::vector<Relocation> relocations;
  const std::vector<Archetype*> archetypes(storage.archetypes().begin(), storage.archetypes().end());
  storage.begin_plan();
  Fetch fetch(coherence);
  for (const Archetype* from : archetypes) {
    if (from->size == 0) continue;
    ComponentSet set = from->components;
    if (dropped != nullptr) include(set, *dropped, false);
    for (const Rule* rule : rules) apply_rule(*rule, set);
    if (set == from->components) continue;
    Relocation& relocation = relocations.emplace_back(Relocation{&storage.archetype(set)});
    for (const auto& chunk : from->used_chunks()) {
      relocation.entities.insert(relocation.entities.end(), chunk->entities(), chunk->entities() + chunk->count());
    }
    expect_moves(storage, coherence, from, relocation.to, from->size);
    for (std::uint32_t row = 0; fetch && row < from->size; ++row) fetch.want_removed(from->at(row), relocation.to);
  }
  fetch.run("a change of rules");
  return relocations;
}

}  // namespace

void apply_rules(const Registry& registry, ComponentSet& set) {
  for (const auto& rule : registry.rules) apply_rule(*rule, set);
}

void replace_rule(Storage& storage, Coherence* coherence, std::string_view name, std::unique_ptr<Rule> fresh) {
  std::vector<Rule*> rules;
  std::unique_ptr<Rule>* old = nullptr;
  for (auto& rule : storage.registry.rules) {
    if (rule->name == name) old = &rule;
    if (rule->name != name) rules.push_back(rule.get());
  }
  if (!fresh && old == nullptr) fail(ErrorCode::not_found, "there is no rule '{}'", name);
  if (fresh) {
    check_rule(storage, *fresh);
    rules.push_back(fresh.get());
  }
  rules = in_feeding_order(std::move(rules));
  ComponentState* dropped = old != nullptr ? (*old)->derived : nullptr;
  const std::vector<Relocation> relocations = plan_relocations(storage, coherence, rules, dropped);
  storage.registry.rules.reserve(rules.size());

  if (old != nullptr) {
    dropped->rule = nullptr;
    storage.registry.rules.erase(storage.registry.rules.begin() + (old - storage.registry.rules.data()));
  }
  if (fresh) {
    fresh->derived->rule = fresh.get();
    storage.registry.rules.push_back(std::move(fresh));
  }
  std::ranges::sort(storage.registry.rules, {}, [&](const auto& rule) { return std::ranges::find(rules, rule.get()); });
  storage.roles_changed();
  for (const auto& [to, entities] : relocations) {
    for (const Entity entity : entities) place_entity(storage, coherence, entity, *to, {});
  }
}

}  // namespace throng::detail::ecs
