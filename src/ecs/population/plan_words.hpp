#pragma once

#include <array>
#include <optional>
#include <vector>

#include "ecs/population/command_plan.hpp"

namespace throng::detail::ecs {

/// The part of `Scratch` in plan.glsl that the host names: the sizes of the passes.
struct PassScratch {
  using Size = std::array<std::uint32_t, 4>;
  /// With the rest.
  static constexpr std::uint64_t bytes = 8 << 10;

  Size movers;
  Size gaps[2];
  Size lists[CommandPlan::max_lists];
};

/// A `CommandPlan` as its passes read it, and the scratch memory that they work in. The structs are plan.glsl's.
///
/// The passes sort commands by *marking* bits, whose order is the order that rows are to take. The bits are cut into
/// *lanes*: one with a bit for each spawn that could have been given, another such for each table that spawns can end
/// in, and one with a bit a row for each route between two tables, and for each table that can lose rows.
class PlanWords {
 public:
  struct Lane {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
  };

  /// Lays the plan out for the room that its tables have been given. False if it is too large.
  [[nodiscard]] bool lay_out(const CommandPlan& plan, const DeviceRows& rows);
  /// The device memory that `publish` would take, beyond what it has.
  [[nodiscard]] std::uint64_t bytes_lacking() const noexcept;
  /// Brings it to the device, unless that has the same.
  void publish(const CommandPlan& plan, Coherence& coherence);
  void add_uses(std::vector<Use>& uses) const;
  /// For after a rehearsal. The passes that apply commands leave them so by themselves.
  void clear_votes();

  [[nodiscard]] DeviceAddress address() const noexcept { return words_.address(); }
  [[nodiscard]] DeviceAddress scratch() const noexcept { return scratch_->address(); }
  /// The blocks of marks in the first round, and in that of the deaths if they have their own.
  std::array<std::uint32_t, 2> blocks{};

 private:
  struct Table {
    DeviceAddress stamps = 0;
    DeviceAddress places = 0;
    CommandPlan::TableSet reach = 0;
    std::uint32_t lent = 0;
    std::uint32_t shift = 0;
    std::uint32_t first_column = 0;
    std::uint32_t column_count = 0;
    std::uint32_t toggles = 0;      ///< Which of the plan's toggled components it has.
    std::uint32_t first_route = 0;  ///< Of those that lead to it.
    std::uint32_t end_route = 0;
    std::uint32_t births = Archetype::absent;  ///< The start of that lane.
    Lane movers{};                             ///< The lanes of those routes together.
    Lane gaps[2]{};                            ///< Of the rows that move away, and of those that die.
  };
  struct Column {
    DeviceAddress pages = 0;
    std::uint32_t bytes = 0;
    std::uint32_t component = 0;
    std::uint32_t first_field = 0;  ///< Among the offsets of entities.
    std::uint32_t end_field = 0;
  };
  struct Route {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    Lane lane;
  };
  struct Run {
    std::uint32_t rows = 0;
    std::uint32_t spawns_a_row = 0;
    std::uint32_t first_position = 0;
    std::uint32_t commands_a_row = 0;
    std::uint32_t first_key = 0;
  };
  struct List {
    CommandPlan::TableSet targets = 0;
    std::uint32_t verb = 0;
    std::uint32_t words = 0;
    std::uint32_t run = 0;
    std::uint32_t home = 0;
    std::uint32_t first_part = 0;
    std::uint32_t end_part = 0;
  };
  /// One component of a list's commands.
  struct Part {
    std::uint32_t component = 0;
    std::uint32_t first_word = 0;
    std::uint32_t presence_vote = Archetype::absent;
    std::uint32_t value_vote = Archetype::absent;
  };
  struct Header {
    DeviceAddress tables, columns, routes, runs, lists, parts, fields, table_by_lent;
    DeviceAddress counts, slots, free_list, slot_stamps, chunks, marks, ranks, blocks, votes;
    std::uint32_t table_count, route_count, run_count, lent_count, positions, toggled, votes_each, resolves;
    Lane movers;
    Lane gaps[2];
  };

  [[nodiscard]] bool list_runs(const CommandPlan& plan);
  void lay_out_arrivals(const CommandPlan& plan);
  Lane take_lane(std::uint64_t bits) noexcept;
  [[nodiscard]] std::uint32_t blocks_so_far() const noexcept;
  [[nodiscard]] std::uint64_t mark_bytes() const noexcept;
  void describe_tables(const CommandPlan& plan, const DeviceRows& rows);
  void describe_lists(const CommandPlan& plan);

  Header header_{};
  std::vector<Table> tables_;
  std::vector<Column> columns_;
  std::vector<Route> routes_;
  std::vector<Run> runs_;
  std::vector<List> lists_;
  std::vector<Part> parts_;
  std::vector<std::uint32_t> fields_;
  std::vector<std::uint32_t> table_by_lent_;
  std::vector<std::uint32_t> in_order_;  // The tables, as `Storage::archetypes` has them.
  std::uint64_t next_bit_ = 0;
  std::uint64_t vote_bytes_ = 0;

  UploadedWords words_{"plan of a sync point"};
  std::optional<Buffer> scratch_;
  std::optional<Buffer> marks_;  // Zero between passes, as are the votes.
  std::optional<Buffer> ranks_;
  std::optional<Buffer> blocks_;
  std::optional<Buffer> votes_;
};

}  // namespace throng::detail::ecs
