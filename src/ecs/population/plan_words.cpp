#include "ecs/population/plan_words.hpp"

#include <algorithm>
#include <numeric>

namespace throng::detail::ecs {
namespace {

/// As in ranks.glsl.
constexpr std::uint32_t block_bits = 1024 * 32;
/// Of marks and of keys, so that both fit in a word with a bit to spare, and their buffers in 1 GiB.
constexpr std::uint64_t max_bits = (std::uint64_t{1} << 31) - 2 * block_bits;
constexpr std::uint64_t max_vote_bytes = std::uint64_t{512} << 20;

std::uint32_t position_in(const std::vector<ComponentState*>& components, const ComponentState* component) noexcept {
  return static_cast<std::uint32_t>(std::ranges::find(components, component) - components.begin());
}

template <class T>
std::uint32_t length_of(const std::vector<T>& all) noexcept {
  return static_cast<std::uint32_t>(all.size());
}

}  // namespace

PlanWords::Lane PlanWords::take_lane(std::uint64_t bits) noexcept {
  const std::uint64_t first = std::exchange(next_bit_, next_bit_ + bits);
  return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(next_bit_)};
}

/// The end of the last lane has a rank too.
std::uint32_t PlanWords::blocks_so_far() const noexcept {
  return static_cast<std::uint32_t>(next_bit_ / block_bits) + 1;
}

std::uint64_t PlanWords::mark_bytes() const noexcept {
  return std::uint64_t{std::ranges::max(blocks)} * block_bits / 8;
}

bool PlanWords::list_runs(const CommandPlan& plan) {
  runs_.clear();
  std::uint64_t positions = 0;
  std::uint64_t keys = 0;
  for (const KernelOutput* run : plan.runs) {
    const DeviceCommands& commands = *run->commands;
    runs_.push_back({commands.rows, static_cast<std::uint32_t>(commands.spawns_a_row),
                     static_cast<std::uint32_t>(positions), static_cast<std::uint32_t>(commands.commands_a_row),
                     static_cast<std::uint32_t>(keys)});
    positions += commands.rows * commands.spawns_a_row;
    keys += plan.has_votes() ? commands.rows * commands.commands_a_row : 0;
    if (positions > max_bits || keys > max_bits) return false;
  }
  header_.positions = static_cast<std::uint32_t>(positions);
  return true;
}

void PlanWords::lay_out_arrivals(const CommandPlan& plan) {
  next_bit_ = header_.positions;
  const bool one_home = std::has_single_bit(plan.homes);
  for_each_table(plan.homes,
                 [&](std::uint32_t home) { tables_[home].births = one_home ? 0 : take_lane(header_.positions).first; });
  routes_.clear();
  header_.movers.first = take_lane(0).first;
  for (std::uint32_t to = 0; to < tables_.size(); ++to) {
    Table& table = tables_[to];
    table.first_route = length_of(routes_);
    table.movers.first = take_lane(0).first;
    for (const std::uint32_t from : in_order_) {
      if (from != to && (plan.tables[from].leads_to >> to & 1) != 0)
        routes_.push_back({from, to, take_lane(plan.tables[from].archetype->size)});
    }
    table.end_route = length_of(routes_);
    table.movers.end = take_lane(0).first;
  }
  header_.movers.end = header_.gaps[0].first = take_lane(0).first;
  for (const std::uint32_t from : in_order_) {
    if (std::popcount(plan.tables[from].leads_to) > 1)
      tables_[from].gaps[0] = take_lane(plan.tables[from].archetype->size);
  }
  header_.gaps[0].end = take_lane(0).first;
}

bool PlanWords::lay_out(const CommandPlan& plan, const DeviceRows& rows) {
  header_ = {};
  tables_.assign(plan.tables.size(), {});
  in_order_.resize(tables_.size());
  std::iota(in_order_.begin(), in_order_.end(), 0u);
  std::ranges::sort(in_order_, [&](std::uint32_t a, std::uint32_t b) {
    return std::ranges::lexicographical_compare(plan.tables[a].archetype->components,
                                                plan.tables[b].archetype->components, named_before);
  });
  if (!list_runs(plan)) return false;
  lay_out_arrivals(plan);
  if (next_bit_ > max_bits) return false;
  blocks[0] = blocks_so_far();

  if (plan.deaths_come_later()) next_bit_ = 0;
  header_.gaps[1].first = take_lane(0).first;
  for (const std::uint32_t table : in_order_) {
    const Archetype& archetype = *plan.tables[table].archetype;
    if ((plan.mortal >> table & 1) != 0)
      tables_[table].gaps[1] = take_lane(plan.deaths_come_later() ? rows.room_of(archetype) : archetype.size);
  }
  header_.gaps[1].end = take_lane(0).first;
  blocks[1] = blocks_so_far();
  if (!plan.deaths_come_later()) blocks[0] = blocks[1];

  header_.resolves = plan.resolves ? 1 : 0;
  header_.toggled = length_of(plan.toggled);
  header_.votes_each = header_.toggled + length_of(plan.valued);
  vote_bytes_ = ((plan.resolves ? header_.positions : 0) + rows.slot_room()) * header_.votes_each * 4;
  return next_bit_ <= max_bits && vote_bytes_ <= max_vote_bytes;
}

std::uint64_t PlanWords::bytes_lacking() const noexcept {
  const auto lacking = [](const std::optional<Buffer>& buffer, std::uint64_t bytes) {
    return buffer && buffer->size() >= bytes ? 0 : bytes * 2;
  };
  return lacking(marks_, mark_bytes()) + lacking(ranks_, mark_bytes() * 2) + lacking(votes_, vote_bytes_);
}

void PlanWords::describe_tables(const CommandPlan& plan, const DeviceRows& rows) {
  columns_.clear();
  fields_.clear();
  // One more, for chunks that are not lent.
  table_by_lent_.assign(rows.lent_count() + 1, Archetype::absent);
  for (std::uint32_t number = 0; number < tables_.size(); ++number) {
    const Archetype& archetype = *plan.tables[number].archetype;
    Table& table = tables_[number];
    table_by_lent_[archetype.lent] = number;
    table.stamps = rows.stamps_of(archetype);
    table.places = rows.places_of(archetype);
    table.reach = plan.tables[number].leads_to | plan.tables[number].newborn_leads_to;
    table.lent = archetype.lent;
    table.shift = archetype.shift;
    table.first_column = length_of(columns_);
    table.column_count = length_of(archetype.columns);
    for (std::uint32_t i = 0; i < plan.toggled.size(); ++i)
      table.toggles |= archetype.has(plan.toggled[i]->id) ? 1u << i : 0;
    for (const ecs::Column& column : archetype.columns) {
      const ComponentState& component = column.component();
      const std::uint32_t first_field = length_of(fields_);
      fields_.insert(fields_.end(), component.entity_offsets.begin(), component.entity_offsets.end());
      columns_.push_back(
          {column.mirror().address(), component.size, number_of(component.id), first_field, length_of(fields_)});
    }
  }
}

void PlanWords::describe_lists(const CommandPlan& plan) {
  lists_.clear();
  parts_.clear();
  for (const CommandPlan::List& list : plan.lists) {
    const CommandShape& shape = *list.shape;
    const std::uint32_t first_part = length_of(parts_);
    std::uint32_t word = CommandShape::header_words;
    for (const ComponentState* component : shape.components) {
      Part& part = parts_.emplace_back(Part{number_of(component->id), word});
      word += shape.value_words(*component);
      if (shape.verb == Verb::add || shape.verb == Verb::remove)
        part.presence_vote = position_in(plan.toggled, component);
      if (shape.verb != Verb::spawn && word != part.first_word)
        part.value_vote = header_.toggled + position_in(plan.valued, component);
    }
    lists_.push_back({list.targets, static_cast<std::uint32_t>(shape.verb), shape.words, list.run, list.home,
                      first_part, length_of(parts_)});
  }
}

void PlanWords::publish(const CommandPlan& plan, Coherence& coherence) {
  Context& context = coherence.context();
  const DeviceRows& rows = coherence.rows;
  describe_tables(plan, rows);
  describe_lists(plan);
  extend_with_zeros(scratch_, context, "scratch for a sync point", PassScratch::bytes);
  extend_with_zeros(marks_, context, "marks of a sync point", mark_bytes());
  make_room(ranks_, context, "marks of a sync point", mark_bytes() * 2);
  make_room(blocks_, context, "marks of a sync point", (std::uint64_t{std::ranges::max(blocks)} + 1) * 4);
  extend_with_zeros(votes_, context, "votes of a sync point", vote_bytes_);

  Header& header = header_;
  header.counts = rows.counts_address();
  header.slots = coherence.slots_address();
  header.free_list = coherence.storage.device_slots->free_list().address();
  header.slot_stamps = rows.slot_stamps();
  header.chunks = rows.chunks_by_number();
  header.marks = marks_->address();
  header.ranks = ranks_->address();
  header.blocks = blocks_->address();
  header.votes = votes_->address();
  header.table_count = length_of(tables_);
  header.route_count = length_of(routes_);
  header.run_count = length_of(runs_);
  header.lent_count = static_cast<std::uint32_t>(rows.lent_count());

  std::vector<std::uint32_t>& words = words_.draft();
  words.resize(sizeof(Header) / 4);
  // Each array has a spare element, which a driver may load before it tests whether it is there.
  const auto append = [&words]<class T>(const std::vector<T>& array) {
    const std::size_t at = round_up(words.size(), 2);
    words.resize(at + (array.size() + 1) * sizeof(T) / 4);
    std::ranges::copy(std::as_bytes(std::span(array)), reinterpret_cast<std::byte*>(&words[at]));
    return at * 4;
  };
  const std::pair<DeviceAddress&, std::size_t> arrays[] = {
      {header.tables, append(tables_)}, {header.columns, append(columns_)},
      {header.routes, append(routes_)}, {header.runs, append(runs_)},
      {header.lists, append(lists_)},   {header.parts, append(parts_)},
      {header.fields, append(fields_)}, {header.table_by_lent, append(table_by_lent_)}};
  words_.reserve(context, words.size());
  for (const auto& [address, offset] : arrays) address = words_.address() + offset;
  std::memcpy(words.data(), &header, sizeof(header));
  words_.publish(context);
}

void PlanWords::add_uses(std::vector<Use>& uses) const {
  uses.push_back(words_.use());
  for (const auto* buffer : {&scratch_, &marks_, &ranks_, &blocks_, &votes_})
    uses.push_back((*buffer)->use(Access::write));
}

void PlanWords::clear_votes() {
  if (vote_bytes_ != 0) votes_->fill(0);
}

}  // namespace throng::detail::ecs
