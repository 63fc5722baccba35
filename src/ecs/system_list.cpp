#include "ecs/system_list.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "core/fail.hpp"
#include "ecs/rules.hpp"
#include "ecs/world_state.hpp"

namespace throng::detail::ecs {

std::vector<std::unique_ptr<System>>::iterator SystemList::find(std::string_view name) {
  return std::ranges::find_if(systems_, [&](const auto& system) { return system->name == name; });
}

void SystemList::add(std::string_view name, const Signature& signature, Closure<Batch> body,
                     const SystemOptions& options) {
  world_.require_idle("add a system");
  if (name.empty()) fail(ErrorCode::invalid_argument, "a system needs a name; run takes one that has none");
  auto system = std::make_unique<System>();
  system->name = name;
  system->label = fmt::format("system '{}'", name);
  system->declare(world_, signature, options, false);
  world_.depend_on(body.library());
  system->body = std::move(body);
  if (const auto saved = other_last_runs.extract(system->label)) system->last_run = saved.mapped();
  if (const auto old = find(name); old != systems_.end()) {
    *old = std::move(system);
  } else {
    systems_.push_back(std::move(system));
  }
  by_stage_.clear();
}

void SystemList::remove(std::string_view name) {
  world_.require_idle("remove a system");
  (void)named(name);
  systems_.erase(find(name));
  by_stage_.clear();
}

void SystemList::forget(const Library& library) noexcept {
  for (const auto& system : systems_) {
    if (system->body.library() == &library) system->body = {};
  }
}

std::span<const std::unique_ptr<System>> SystemList::all() {
  if (by_stage_.size() != systems_.size()) assign_stages();
  return systems_;
}

System& SystemList::named(std::string_view name) {
  const auto system = find(name);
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
  both.reserve(systems_.size() + world_.rules.size());
  for (const auto& system : systems_) both.push_back(system.get());
  for (const auto& rule : world_.rules) {
    if (rule->system) both.push_back(rule->system.get());
  }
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
