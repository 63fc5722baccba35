#include "ecs/population/command_plan.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "ecs/structure/edges.hpp"

namespace throng::detail::ecs {
namespace {

using Target = CommandShape::Target;

/// One invocation copies a row, and lavapipe ends its loops early.
constexpr std::uint32_t largest_row = 16 << 10;

constexpr CommandPlan::TableSet only_table(std::size_t number) noexcept { return CommandPlan::TableSet{1} << number; }

/// What follows the component's name in a reason, or null.
const char* host_need_of(const ComponentState& component) noexcept {
  if (component.kind == ComponentKind::cpu_only) return "is CPU-only";
  if (component.reference) return "is a reference";
  if (component.journal) return "has a finalizer";
  if (!component.indexes.empty()) return "has an index";
  return component.rule != nullptr ? "has a rule" : nullptr;
}

bool has_large_rows(const Archetype& archetype) noexcept {
  std::uint64_t bytes = 0;
  for (const ComponentState* component : archetype.components) bytes += component->size;
  return bytes > largest_row;
}

bool needs_host(const Archetype& archetype) noexcept {
  return std::ranges::any_of(archetype.components, [](const auto* each) { return host_need_of(*each) != nullptr; }) ||
         has_large_rows(archetype);
}

void explain_host_need(const Archetype& archetype, std::string& reason) {
  reason.clear();
  for (const ComponentState* component : archetype.components) {
    if (const char* need = host_need_of(*component))
      return void(reason.append(component->name).append(" ").append(need));
  }
  if (has_large_rows(archetype))
    fmt::format_to(std::back_inserter(reason), "its rows take more than {} KiB", largest_row >> 10);
}

/// A large archetype that no kernel has used is not sent to the device on the chance that a command is aimed at it.
bool is_near_device(const Archetype& archetype) noexcept {
  return archetype.size <= archetype.chunk_rows() || std::ranges::any_of(archetype.columns, &Column::attached);
}

/// One that some entity holds, or null.
const ComponentState* held_reference(const Storage& storage) {
  const auto found = std::ranges::find_if(storage.registry.references, [&](const ComponentState* reference) {
    return storage.count({&reference->id, 1}, {}) != 0;
  });
  return found != storage.registry.references.end() ? *found : nullptr;
}

void add_once(std::vector<ComponentState*>& components, ComponentState* component) {
  if (std::ranges::find(components, component) == components.end()) components.push_back(component);
}

bool toggles(const CommandShape& shape) noexcept { return shape.verb == Verb::add || shape.verb == Verb::remove; }

}  // namespace

std::string host_reason(const Storage& storage, const Archetype& archetype) {
  std::string reason;
  explain_host_need(archetype, reason);
  if (const ComponentState* reference = reason.empty() ? held_reference(storage) : nullptr)
    reason = fmt::format("for destroys, since a {} may point here", reference->name);
  return reason;
}

bool CommandPlan::refuse(std::string_view why) {
  reason = why;
  return false;
}

bool CommandPlan::make() {
  runs.clear();
  lists.clear();
  tables.clear();
  stored.clear();
  toggled.clear();
  valued.clear();
  homes = mortal = verbs_ = 0;
  resolves = may_stray = spawns_escape_ = false;
  try {
    return find_runs() && find_lists() && find_routes() && find_stored();
  } catch (const Error&) {
    return refuse("a command may be refused");
  }
}

bool CommandPlan::find_runs() {
  for (const auto& output : outputs_.commanding()) {
    const DeviceCommands* commands = output->commands.get();
    if (output->due != output->tick) return refuse("a kernel has a latency");
    if (commands == nullptr && output->on_device) return refuse("a kernel is raw GLSL");
    if (commands == nullptr && (output->failure || output->has_recorded_commands()))
      return refuse("the CPU has some of the commands");
    if (commands != nullptr && !commands->sure_to_fit) return refuse("a kernel's output may not have fitted");
    if (commands != nullptr && commands->rows != 0) runs.push_back(&*output);
  }
  std::ranges::sort(runs, {}, [](const KernelOutput* run) { return std::pair(run->order, run->sequence); });
  return runs.size() <= max_runs || refuse("too many kernels gave commands");
}

bool CommandPlan::find_lists() {
  for (std::uint32_t run = 0; run < runs.size(); ++run) {
    const CommandShapes& shapes = *runs[run]->commands->shapes;
    spawns_escape_ = spawns_escape_ || shapes.spawns_escape;
    for (std::uint32_t number = 0; number < shapes.all.size(); ++number) {
      const CommandShape& shape = shapes.all[number];
      List& list = lists.emplace_back(List{run, number, &shape});
      verbs_ |= 1u << static_cast<unsigned>(shape.verb);
      if (shape.verb != Verb::spawn) continue;
      TableSet home = 0;
      if (!add_table(after(storage_.root(), shape), home)) return false;
      list.home = static_cast<std::uint32_t>(std::countr_zero(home));
    }
  }
  if (lists.size() > max_lists) return refuse("there are too many kinds of command");
  resolves = spawns_escape_;
  for (List& list : lists) {
    if (list.shape->verb != Verb::spawn && !find_targets(list)) return false;
  }
  if (has(Verb::destroy) && held_reference(storage_) != nullptr)
    return refuse("a reference may point at what is destroyed");
  return toggled.size() <= max_toggled || refuse("too many components are added and removed");
}

CommandPlan::TableSet CommandPlan::homes_of(std::uint32_t run) const noexcept {
  TableSet set = 0;
  for (const List& list : lists) {
    if (list.shape->verb == Verb::spawn && list.run == run) set |= only_table(list.home);
  }
  return set;
}

bool CommandPlan::find_targets(List& list) {
  const CommandShape& shape = *list.shape;
  for (ComponentState* component : shape.components) {
    if (toggles(shape)) add_once(toggled, component);
    if (shape.value_words(*component) != 0) add_once(valued, component);
  }
  const DeviceCommands& commands = *runs[list.run]->commands;
  if (shape.target == Target::own_spawn) {
    list.newborn_targets = homes_of(list.run);
    resolves = true;
    return true;
  }
  if (shape.target == Target::own_row && commands.host_revision == coherence_.rows.host_revision())
    return std::ranges::all_of(commands.archetypes, [&](Archetype* own) { return add_table(*own, list.targets); });

  for (std::uint32_t run = 0; spawns_escape_ && run < runs.size(); ++run) list.newborn_targets |= homes_of(run);
  for (Archetype* archetype : storage_.archetypes()) {
    if (archetype->size == 0) continue;
    if (needs_host(*archetype) || !is_near_device(*archetype)) {
      may_stray = true;
    } else if (!add_table(*archetype, list.targets)) {
      return false;
    }
  }
  return true;
}

bool CommandPlan::add_table(Archetype& archetype, TableSet& set) {
  const auto number =
      static_cast<std::size_t>(std::ranges::find(tables, &archetype, &Table::archetype) - tables.begin());
  if (number == tables.size()) {
    explain_host_need(archetype, reason);
    if (!reason.empty()) return false;
    if (number == max_tables) return refuse("the commands can reach too many archetypes");
    tables.push_back({&archetype});
  }
  set |= only_table(number);
  return true;
}

/// Throws as the command would.
Archetype& CommandPlan::after(Archetype& from, const CommandShape& shape) {
  ids_.clear();
  for (const ComponentState* component : shape.components) ids_.push_back(component->id);
  return *edge_from(storage_, from, shape.verb == Verb::spawn ? Verb::add : shape.verb, list_by_id(ids_)).to;
}

/// Any of the commands that can be aimed at an entity may be, in any order.
bool CommandPlan::follow(std::size_t start, bool newborn, TableSet& reached) {
  const auto aims_here = [&](const List& list) {
    return ((newborn ? list.newborn_targets : list.targets) >> start & 1) != 0;
  };
  reached = only_table(start);
  for (TableSet done = 0; done != reached;) {
    const auto next = static_cast<std::size_t>(std::countr_zero(reached & ~done));
    done |= only_table(next);
    for (const List& list : lists) {
      if (!aims_here(list) || list.shape->verb == Verb::destroy) continue;
      if (!add_table(after(*tables[next].archetype, *list.shape), reached)) return false;
    }
  }
  for (const List& list : lists) mortal |= list.shape->verb == Verb::destroy && aims_here(list) ? reached : 0;
  return true;
}

bool CommandPlan::find_routes() {
  TableSet spawned = 0;
  for (std::uint32_t run = 0; run < runs.size(); ++run) spawned |= homes_of(run);
  for (std::size_t start = 0, count = tables.size(); start < count; ++start) {
    TableSet reached = 0;
    if (!follow(start, false, reached)) return false;
    tables[start].leads_to = reached;
    if ((spawned >> start & 1) == 0) continue;
    if (!follow(start, true, reached)) return false;
    tables[start].newborn_leads_to = reached;
    homes |= reached;
  }
  return true;
}

/// As `Provisionals::resolve_stored`, and `OutputQueue::resolve_entities`.
bool CommandPlan::find_stored() {
  std::uint64_t since = never;
  bool is_stored = false;
  for (const KernelOutput* run : runs) {
    if (!run->commands->shapes->spawns_escape) continue;
    since = std::min(since, run->clock);
    is_stored = is_stored || run->stores_entities;
    if (run->commands->bytes_read_back != coherence_.statistics.bytes_read_back)
      return refuse("the CPU may have copied a provisional entity");
  }
  if (outputs_.may_name_entities_since(since)) return refuse("an event may name a provisional entity");
  if (!is_stored) return true;
  for (Archetype* archetype : storage_.archetypes()) {
    for (std::uint32_t column = 1; column < archetype->columns.size(); ++column) {
      const auto is_written = [&](const auto& chunk) {
        return std::max(chunk->arrived, chunk->cells[column].written) >= since;
      };
      if (archetype->columns[column].component().entity_offsets.empty() ||
          std::ranges::none_of(archetype->used_chunks(), is_written))
        continue;
      TableSet table = 0;
      if (!add_table(*archetype, table)) return false;
      stored.push_back({static_cast<std::uint32_t>(std::countr_zero(table)), column});
    }
  }
  return true;
}

void CommandPlan::find_growth(Growth& growth) const {
  growth.births.clear();
  growth.routes.clear();
  const auto lent_of = [this](std::uint32_t table) { return tables[table].archetype->lent; };
  for (std::uint32_t run = 0; run < runs.size(); ++run) {
    const DeviceCommands& commands = *runs[run]->commands;
    if (homes_of(run) == 0) continue;
    Growth::Births& births = growth.births.emplace_back(Growth::Births{commands.spawns_a_row, commands.rows});
    for_each_table(homes_of(run), [&](std::uint32_t home) {
      for_each_table(tables[home].newborn_leads_to, [&](std::uint32_t end) { births.homes.set(lent_of(end)); });
    });
    if (commands.spawns) {
      births.a_row = 1;
      births.other_rows = *commands.spawns;
    } else if (!commands.archetypes.empty() && commands.host_revision == coherence_.rows.host_revision()) {
      births.other_rows = 0;
      for (const Archetype* parent : commands.archetypes) {
        parent->is_lent() ? void(births.parents.set(parent->lent)) : void(births.other_rows += parent->size);
      }
    }
  }
  for (std::uint32_t from = 0; from < tables.size(); ++from) {
    for_each_table(tables[from].leads_to & ~only_table(from),
                   [&](std::uint32_t to) { growth.routes.push_back({lent_of(from), lent_of(to)}); });
  }
}

}  // namespace throng::detail::ecs
