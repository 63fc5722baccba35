#include "ecs/population/passes.hpp"

#include "gpu/built_in_pipeline.hpp"

namespace throng::detail::ecs {
namespace {

constexpr std::uint32_t pass_group_size = 128;

constexpr std::uint32_t open_list_spirv[] =
#include "open_list.comp.inc"
    ;
constexpr std::uint32_t cast_votes_spirv[] =
#include "cast_votes.comp.inc"
    ;
constexpr std::uint32_t mark_changes_spirv[] =
#include "mark_changes.comp.inc"
    ;
constexpr std::uint32_t count_marks_spirv[] =
#include "count_marks.comp.inc"
    ;
constexpr std::uint32_t sum_marks_spirv[] =
#include "sum_marks.comp.inc"
    ;
constexpr std::uint32_t resolve_stored_spirv[] =
#include "resolve_stored.comp.inc"
    ;
constexpr std::uint32_t add_newborn_spirv[] =
#include "add_newborn.comp.inc"
    ;
constexpr std::uint32_t move_rows_spirv[] =
#include "move_rows.comp.inc"
    ;
constexpr std::uint32_t write_values_spirv[] =
#include "write_values.comp.inc"
    ;
constexpr std::uint32_t close_gaps_spirv[] =
#include "close_gaps.comp.inc"
    ;

/// By `Passes::Shader`.
constexpr std::pair<std::string_view, std::span<const std::uint32_t>> pass_shaders[] = {
    {"sync: open", open_list_spirv},    {"sync: vote", cast_votes_spirv}, {"sync: mark", mark_changes_spirv},
    {"sync: count", count_marks_spirv}, {"sync: sum", sum_marks_spirv},   {"sync: resolve", resolve_stored_spirv},
    {"sync: spawn", add_newborn_spirv}, {"sync: move", move_rows_spirv},  {"sync: write", write_values_spirv},
    {"sync: close", close_gaps_spirv}};

constexpr std::initializer_list<Verb> all_verbs{Verb::spawn, Verb::add, Verb::set, Verb::remove, Verb::destroy};
constexpr std::initializer_list<Verb> voting_verbs{Verb::add, Verb::set, Verb::remove};

/// The most that a pass over the list can take. An ensemble's merged dispatch has no more workgroups than that.
std::uint32_t groups_for_list(const DeviceCommands& commands, std::uint32_t list) noexcept {
  const std::uint64_t a_row = commands.shapes->all[list].most_a_row.value_or(commands.commands_a_row);
  const std::uint64_t most = std::min<std::uint64_t>(commands.rows * a_row, commands.lists[list].capacity);
  return divide_up(static_cast<std::uint32_t>(most), pass_group_size);
}

}  // namespace

void Passes::make(Shader shader) {
  const auto& [name, spirv] = pass_shaders[shader];
  if (pipelines_[shader] == nullptr) pipelines_[shader] = &built_in_pipeline(coherence_.context(), name, spirv);
}

void Passes::prepare() {
  for (const Shader shader : {open, mark, count, sum, close}) make(shader);
  if (plan_.has(Verb::spawn)) make(birth);
  if (!plan_.toggled.empty()) make(move);
  if (!plan_.stored.empty()) make(resolve);
  if (plan_.has_votes()) {
    make(vote);
    make(write);
  }
  words_.publish(plan_, coherence_);

  const DeviceRows& rows = coherence_.rows;
  uses_.clear();
  words_.add_uses(uses_);
  rows.add_uses(uses_);
  for (const CommandPlan::Table& table : plan_.tables) rows.add_uses(*table.archetype, uses_);
  for (const KernelOutput* run : plan_.runs) {
    uses_.push_back(run->buffer.tally->use(Access::read));
    for (const DeviceCommands::List& list : run->commands->lists) uses_.push_back(list.buffer->use(Access::read));
  }
  coherence_.transfers.gpu.prepare(uses_, "a sync point");
  // No pass can fail after this.
  (void)coherence_.transfers.gpu.queue.open();
  arguments_ = {.plan = words_.address(),
                .scratch = words_.scratch(),
                .report = rows.report_address(),
                .stamp = rows.stamp(),
                .report_stamp = rows.report_stamp()};
}

void Passes::dispatch(Shader shader, std::uint32_t groups, std::optional<std::size_t> size_at) {
  const bool waits = std::exchange(waits_, false);
  pipelines_[shader]->dispatch({.groups = std::max(groups, 1u),
                                .push = bytes_of(arguments_),
                                .uses = waits ? uses_ : std::span<const Use>(),
                                .groups_at = size_at ? arguments_.scratch + *size_at : 0});
  if (!waits) coherence_.transfers.gpu.commands.resume(uses_);
}

void Passes::over_lists(Shader shader, std::initializer_list<Verb> verbs) {
  for (std::uint32_t number = 0; number < plan_.lists.size(); ++number) {
    const CommandPlan::List& list = plan_.lists[number];
    if (std::ranges::find(verbs, list.shape->verb) == verbs.end()) continue;
    const KernelOutput& run = *plan_.runs[list.run];
    arguments_.commands = run.commands->lists[list.number].buffer->address();
    arguments_.tally = run.buffer.tally->address();
    arguments_.subject = number;
    arguments_.detail = OutputBuffer::count_at(list.number);
    arguments_.serial = run.commands->serial;
    if (shader == open) {
      dispatch(shader, 1);
    } else {
      dispatch(shader, groups_for_list(*run.commands, list.number),
               offsetof(PassScratch, lists) + number * sizeof(PassScratch::Size));
    }
  }
}

/// The most that a pass over movers or gaps can take. The newborn can die too, so it goes by the room.
std::uint32_t Passes::groups_for_rows() const noexcept {
  std::uint32_t groups = 0;
  for (const CommandPlan::Table& table : plan_.tables)
    groups += divide_up(coherence_.rows.room_of(*table.archetype), pass_group_size);
  return groups;
}

void Passes::open_and_vote() {
  next_pass();
  over_lists(open, all_verbs);
  next_pass();
  over_lists(vote, voting_verbs);
}

void Passes::rank(std::uint32_t phases, std::initializer_list<Verb> verbs) {
  arguments_.phases = phases;
  arguments_.block_count = words_.blocks[phases == deaths ? 1 : 0];
  next_pass();
  over_lists(mark, verbs);
  next_pass();
  dispatch(count, arguments_.block_count);
  next_pass();
  dispatch(sum, 1);
}

void Passes::close_gaps(std::uint32_t kind) {
  arguments_.subject = kind;
  next_pass();
  dispatch(close, groups_for_rows(), offsetof(PassScratch, gaps) + kind * sizeof(PassScratch::Size));
}

void Passes::rehearse() {
  open_and_vote();
  rank(arrivals | rehearsal, all_verbs);
  words_.clear_votes();
}

void Passes::apply() {
  open_and_vote();
  if (plan_.deaths_come_later()) {
    rank(arrivals, {Verb::spawn, Verb::add, Verb::remove});
  } else {
    rank(arrivals | deaths, {Verb::spawn, Verb::add, Verb::remove, Verb::destroy});
  }
  next_pass();
  for (const auto [table, column] : plan_.stored) {
    arguments_.subject = table;
    arguments_.detail = column;
    dispatch(resolve, divide_up(plan_.tables[table].archetype->size, pass_group_size));
  }
  next_pass();
  over_lists(birth, {Verb::spawn});
  if (!plan_.toggled.empty()) dispatch(move, groups_for_rows(), offsetof(PassScratch, movers));
  next_pass();
  over_lists(write, voting_verbs);
  if (!plan_.toggled.empty()) close_gaps(0);
  if (plan_.deaths_come_later()) rank(deaths, {Verb::destroy});
  if (plan_.has(Verb::destroy)) close_gaps(1);
}

}  // namespace throng::detail::ecs
