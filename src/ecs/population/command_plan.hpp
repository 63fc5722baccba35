#pragma once

#include <string>
#include <vector>

#include "ecs/device/coherence.hpp"
#include "ecs/output/output_queue.hpp"

namespace throng::detail::ecs {

/// Why the rows of an archetype can be changed only by the host. It is empty if the device can change them too.
[[nodiscard]] std::string host_reason(const Storage& storage, const Archetype& archetype);

/// Works out from the shapes of a sync point's commands, without seeing the commands, which archetypes they can touch
/// and how, and so whether the device can apply them.
class CommandPlan {
 public:
  /// Some of `tables`, a bit each.
  using TableSet = std::uint64_t;
  // As in plan.glsl.
  static constexpr std::size_t max_tables = 64;
  static constexpr std::size_t max_runs = 32;
  static constexpr std::size_t max_lists = 256;
  static constexpr std::size_t max_toggled = 32;

  /// An archetype that the commands can touch.
  struct Table {
    Archetype* archetype = nullptr;
    TableSet leads_to = 0;          ///< Where its rows can end, itself included.
    TableSet newborn_leads_to = 0;  ///< The same for what is spawned with its components.
  };
  /// The commands of one shape from one run.
  struct List {
    std::uint32_t run = 0;
    std::uint32_t number = 0;  ///< In its run.
    const CommandShape* shape = nullptr;
    std::uint32_t home = 0;        ///< For spawns: the table with just their components.
    TableSet targets = 0;          ///< For others: the tables whose rows they can be aimed at,
    TableSet newborn_targets = 0;  ///< and the homes whose spawns they can.
  };
  /// A column in which a kernel may have stored provisional entities.
  struct Stored {
    std::uint32_t table = 0;
    std::uint32_t column = 0;
  };

  CommandPlan(Coherence& coherence, const OutputQueue& outputs) noexcept
      : coherence_(coherence), storage_(coherence.storage), outputs_(outputs) {}

  /// False if the host must apply them, and `reason` then says why.
  [[nodiscard]] bool make();
  /// The most that they can add. The tables must have been lent.
  void find_growth(Growth& growth) const;

  [[nodiscard]] bool has(Verb verb) const noexcept { return (verbs_ >> static_cast<unsigned>(verb) & 1) != 0; }
  [[nodiscard]] bool has_votes() const noexcept { return has(Verb::add) || has(Verb::set) || has(Verb::remove); }
  /// Whether deaths must be marked after the rest is done, since the doomed may not be in their rows until then.
  [[nodiscard]] bool deaths_come_later() const noexcept { return has(Verb::destroy) && (resolves || !toggled.empty()); }

  std::string reason;
  std::vector<const KernelOutput*> runs;  ///< In the order of application.
  std::vector<List> lists;
  std::vector<Table> tables;
  std::vector<Stored> stored;
  std::vector<ComponentState*> toggled;  ///< Those that are added or removed.
  std::vector<ComponentState*> valued;   ///< Those that are added or set, but for tags.
  TableSet homes = 0;                    ///< Where the newborn can end.
  TableSet mortal = 0;                   ///< Where rows can be destroyed.
  bool resolves = false;                 ///< Commands or components may name provisional entities.
  /// A command may turn out to be aimed at an archetype that is not among the tables.
  bool may_stray = false;

 private:
  /// These return false with a `reason`.
  bool refuse(std::string_view why);
  bool find_runs();
  bool find_lists();
  bool find_targets(List& list);
  bool find_routes();
  bool follow(std::size_t start, bool newborn, TableSet& reached);
  bool find_stored();
  bool add_table(Archetype& archetype, TableSet& set);
  [[nodiscard]] Archetype& after(Archetype& from, const CommandShape& shape);
  [[nodiscard]] TableSet homes_of(std::uint32_t run) const noexcept;

  Coherence& coherence_;
  Storage& storage_;
  const OutputQueue& outputs_;
  std::uint32_t verbs_ = 0;
  bool spawns_escape_ = false;
  std::vector<ComponentId> ids_;
};

/// Calls `visit(number)` for each table of the set.
template <class Visit>
void for_each_table(CommandPlan::TableSet set, Visit&& visit) {
  for (; set != 0; set &= set - 1) visit(static_cast<std::uint32_t>(std::countr_zero(set)));
}

}  // namespace throng::detail::ecs
