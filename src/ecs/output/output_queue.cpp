#include "ecs/output/output_queue.hpp"

#include <algorithm>
#include <exception>
#include <optional>

#include "core/containers.hpp"
#include "core/fail.hpp"

namespace throng::detail::ecs {
namespace {

constexpr std::uint32_t max_delayed_a_tick = 1024;
constexpr std::uint64_t ticks_to_keep_a_spare = 256;

bool can_name_entities(const KernelOutput& output) noexcept {
  return std::ranges::any_of(output.event_types, [](const auto* type) { return !type->entity_offsets.empty(); });
}

}  // namespace

void OutputQueue::make_room() {
  if (delayed_this_tick_ >= max_delayed_a_tick) {
    fail(ErrorCode::limit_exceeded,
         "{} runs of kernels with a latency have output waiting, which is the limit for one tick; call step(), which "
         "ends a tick",
         max_delayed_a_tick);
  }
  log.make_room();
}

KernelOutput& OutputQueue::draft(const System& system, std::uint32_t latency) {
  reserve_more(commanding_);
  // Were any spare good enough, each would in time grow to the room of the most demanding system.
  if (const auto own = std::ranges::find(spare_, system.label, &KernelOutput::label); own != spare_.end()) {
    spare_.splice(spare_.begin(), spare_, own);
  } else {
    spare_.emplace_front();
  }
  KernelOutput& output = spare_.front();
  output.label = system.label;
  log.pass_buffer_to(output);
  output.clear_content();
  output.event_types.clear();
  output.tick = timeline_.tick;
  output.due = timeline_.tick + latency;
  output.order = system.order;
  output.clock = system.tick;
  output.stores_entities = system.stores_entities;
  output.has_commands = system.takes_commands;
  for (const auto& [role, component] : system.bindings) {
    if (role == Role::output) output.event_types.push_back(component);
  }
  return output;
}

void OutputQueue::send() noexcept {
  const auto output = spare_.begin();
  if (output->due == timeline_.tick) return land(spare_, output);
  auto before = delayed_.end();
  while (before != delayed_.begin() && std::prev(before)->order > output->order) --before;
  delayed_.splice(before, spare_, output);
  ++delayed_this_tick_;
}

void OutputQueue::land(OutputList& from, OutputList::iterator output) noexcept {
  log.add(from, output);
  if (output->has_commands) commanding_.push_back(output);
}

bool OutputQueue::land_due() {
  reserve_more(commanding_, delayed_.size());
  const std::size_t before = delayed_.size();
  for (auto next = delayed_.begin(); next != delayed_.end();) {
    const auto output = next++;
    if (output->due > timeline_.tick) continue;
    output->order = commands_.take_order(1);
    land(delayed_, output);
  }
  return delayed_.size() != before;
}

void OutputQueue::end_tick() noexcept {
  delayed_this_tick_ = 0;
  log.end_tick();
  spare_.remove_if([this](const KernelOutput& output) { return output.due + ticks_to_keep_a_spare < timeline_.tick; });
}

void OutputQueue::drop_commands_from(std::size_t count) noexcept {
  for (; commanding_.size() > count; commanding_.pop_back()) log.settle(commanding_.back());
}

bool OutputQueue::may_name_entities_since(std::uint64_t clock) const noexcept {
  const auto may = [clock](const KernelOutput& output, bool is_delayed) {
    return output.clock >= clock && (can_name_entities(output) || (is_delayed && output.has_commands));
  };
  return std::ranges::any_of(log.outputs(), [&](const KernelOutput& output) { return may(output, false); }) ||
         std::ranges::any_of(delayed_, [&](const KernelOutput& output) { return may(output, true); });
}

void OutputQueue::give_commands(FirstFailure& failure) {
  if (given_ == commanding_.size()) return;
  const auto fresh = std::span(commanding_).subspan(given_);
  const bool from_device = std::ranges::any_of(fresh, [](const auto& output) { return output->on_device; });
  for (const auto& output : fresh) log.collect(*output);
  try {
    if (from_device) coherence_->transfers.gpu.faults.check();
  } catch (const DeviceFault&) {
    failure.note(std::current_exception());
  }

  std::optional<Error> lost;
  for (const auto& output : fresh) {
    CommandBuffer& buffer =
        commands_.buffer(commands_.open(1, CommandBuffer::Mode::split, output->order, output->label));
    try {
      record_commands(*output, buffer);
    } catch (...) {
      buffer.drop();
      throw;
    }
    ++given_;
    if (const std::optional<Error> error = output->take_failure())
      lost = lost ? Error(lost->code(), fmt::format("{}\n{}", lost->what(), error->what())) : *error;
  }
  if (lost) failure.note(std::make_exception_ptr(*lost));
}

void OutputQueue::record_commands(const KernelOutput& output, CommandBuffer& buffer) {
  if (output.stores_entities) buffer.stores_entities_since = output.clock;
  std::optional<OutputRecord> verb;
  const auto close_command = [&] {
    if (verb) buffer.record_ids(static_cast<Verb>(verb->kind), {verb->content[0], verb->content[1]}, ids_, values_);
  };
  output.for_each([&](const OutputRecord& record) {
    if (record.is_verb()) {
      close_command();
      verb = record;
      ids_.clear();
      values_.clear();
    } else if (verb && record.kind != OutputRecord::Kind::event) {
      const bool wants_value = verb->kind != OutputRecord::Kind::remove;
      if (verb->kind == OutputRecord::Kind::destroy || wants_value != (record.kind == OutputRecord::Kind::value))
        return;
      ids_.push_back(record.type->id);
      if (wants_value) values_.push_back(record.content.data());
    }
  });
  close_command();
}

/// Besides an output's own, any later run may have copied one from a component.
void OutputQueue::resolve_entities(const Provisionals& provisionals) {
  for (KernelOutput& output : log.outputs()) {
    if (!can_name_entities(output) || (!output.has_commands && output.clock < provisionals.stored_since())) continue;
    log.collect(output);
    output.resolve_entities(provisionals);
  }
  for (KernelOutput& output : delayed_) {
    if (output.clock < provisionals.stored_since() || (!output.has_commands && !can_name_entities(output))) continue;
    output.collect();
    output.resolve_entities(provisionals);
  }
}

void OutputQueue::settle_commands() noexcept {
  drop_commands_from(0);
  given_ = 0;
}

const std::list<KernelOutput>& OutputQueue::collect_all() {
  const auto count_wait = [this](const KernelOutput& output) {
    if (output.is_unfinished()) coherence_->count_wait("save", "the output of " + output.label, 0);
  };
  for (KernelOutput& output : delayed_) {
    count_wait(output);
    output.collect();
  }
  for (KernelOutput& output : log.outputs()) {
    count_wait(output);
    log.collect(output);
  }
  if (coherence_ != nullptr) coherence_->transfers.gpu.faults.check();
  return delayed_;
}

void OutputQueue::replace(std::list<KernelOutput>& delayed, std::list<KernelOutput>& landed,
                          std::vector<EventLog::Cursor>& cursors) noexcept {
  settle_commands();
  delayed_.swap(delayed);
  delayed_this_tick_ = 0;
  log.replace(landed, cursors);
}

}  // namespace throng::detail::ecs
