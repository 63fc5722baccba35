#include "ecs/systems/system_list.hpp"

#include <algorithm>
#include <tuple>

#include "core/fail.hpp"
#include "ecs/structure/rules.hpp"

namespace throng::detail::ecs {

void SystemList::add(std::string_view name, const Signature& signature, Closure<Batch> body,
                     const SystemOptions& options) {
  storage_.activity.require_idle("add a system");
  if (name.empty()) fail(ErrorCode::invalid_argument, "a system needs a name; run takes one that has none");
  auto system = std::make_unique<System>();
  system->name = name;
  system->label = fmt::format("system '{}'", name);
  system->declare(storage_, indexes_, signature, options, false);
  storage_.registry.depend_on(body.library());
  system->body = std::move(body);
  if (const auto saved = other_last_runs.extract(system->label)) system->last_run = saved.mapped();
  if (const auto old = std::ranges::find(systems_, name, &System::name); old != systems_.end()) {
    *old = std::move(system);
  } else {
    systems_.push_back(std::move(system));
  }
  by_stage_.clear();
}

void SystemList::remove(std::string_view name) {
  storage_.activity.require_idle("remove a system");
  (void)named(name);
  systems_.erase(std::ranges::find(systems_, name, &System::name));
  by_stage_.clear();
}

void SystemList::add_rule(std::string_view name, const Signature& signature, Closure<Batch> body) {
  storage_.activity.require_idle("add a rule");
  auto rule = std::make_unique<Rule>(
      Rule{.name = std::string(name), .derived = &storage_.intern(*signature.terms.front().type), .computed = true});
  auto owned = std::make_unique<System>();
  System& system = *owned;
  system.name = name;
  system.label = fmt::format("rule '{}'", name);
  system.derived = rule->derived;
  system.declare(storage_, indexes_, signature, {}, false);
  for (const auto& [role, component] : std::span(system.bindings).subspan(1)) {
    if (!reads_column(role) && role != Role::has && role != Role::without) {
      fail(ErrorCode::invalid_argument,
           "{} can take only its entity, const components, Optional, Has and Without; use a system for more",
           system.label);
    }
    if (reads_column(role)) system.changed.push_back(component->id);
    if (role == Role::read || role == Role::has) rule->filter.with.push_back(component->id);
    rule->inputs.push_back(component->id);
  }
  rule->filter.without = system.without;
  storage_.registry.depend_on(body.library());
  system.body = std::move(body);
  set_rule(name, std::move(rule), std::move(owned));
}

void SystemList::set_rule(std::string_view name, std::unique_ptr<Rule> rule, std::unique_ptr<System> system) {
  rule_systems_.reserve(rule_systems_.size() + 1);
  replace_rule(storage_, coherence_, name, std::move(rule));
  std::erase_if(rule_systems_, [&](const auto& old) { return old->name == name; });
  if (system) rule_systems_.push_back(std::move(system));
  std::ranges::sort(rule_systems_, {}, [this](const auto& one) {
    return std::ranges::find(storage_.registry.rules, one->derived, &Rule::derived);
  });
}

void SystemList::forget(const Library& library) noexcept {
  for (const auto* list : {&systems_, &rule_systems_}) {
    for (const auto& system : *list) {
      if (system->body.library() == &library) system->body = {};
    }
  }
}

std::span<const std::unique_ptr<System>> SystemList::all() {
  if (by_stage_.size() != systems_.size()) assign_stages();
  return systems_;
}

System& SystemList::named(std::string_view name) {
  const auto system = std::ranges::find(systems_, name, &System::name);
  if (system == systems_.end()) fail(ErrorCode::not_found, "there is no system '{}'", name);
  return **system;
}

std::span<System* const> SystemList::in_schedule(std::string_view schedule) {
  if (by_stage_.size() != systems_.size()) assign_stages();
  return std::ranges::equal_range(by_stage_, schedule, {},
                                  [](const System* s) { return std::string_view(s->schedule); });
}

std::vector<System*> SystemList::with_rules() const {
  std::vector<System*> both;
  both.reserve(systems_.size() + rule_systems_.size());
  for (const auto& system : systems_) both.push_back(system.get());
  for (const auto& system : rule_systems_) both.push_back(system.get());
  return both;
}

/// A system's stage is the first after all the earlier systems that it conflicts with, and after any sync point.
void SystemList::assign_stages() {
  std::vector<System*> sorted;
  std::map<std::string_view, std::uint32_t> floors;
  for (const auto& system : systems_) {
    std::uint32_t& floor = floors[system->schedule];
    system->stage = floor;
    for (const System* earlier : sorted) {
      if (earlier->schedule != system->schedule || earlier->stage < system->stage) continue;
      if (system->sync_before || system->conflicts_with(*earlier)) system->stage = earlier->stage + 1;
    }
    if (system->sync_before) floor = system->stage;
    system->position = sorted.size();
    sorted.push_back(system.get());
  }
  std::ranges::sort(sorted, {}, [](const System* s) { return std::tie(s->schedule, s->stage, s->position); });
  by_stage_ = std::move(sorted);
}

}  // namespace throng::detail::ecs
