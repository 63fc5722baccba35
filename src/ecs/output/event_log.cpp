#include "ecs/output/event_log.hpp"

#include <algorithm>
#include <ranges>

#include "core/bits.hpp"
#include "core/fail.hpp"

namespace throng::detail::ecs {
namespace {

/// A program that never steps is held to these. Past the first pair, what has been read goes; past the second, the
/// rest.
constexpr std::size_t read_runs_kept = 1024;
constexpr std::uint64_t read_bytes_kept = std::uint64_t{64} << 20;
constexpr std::size_t unread_runs_kept = 4096;
constexpr std::uint64_t unread_bytes_kept = std::uint64_t{1} << 30;
constexpr std::uint64_t buffer_bytes_kept = std::uint64_t{512} << 20;
constexpr std::ptrdiff_t recent_runs = 16;
constexpr std::uint64_t ticks_to_keep_a_cursor = 256;

}  // namespace

bool EventLog::all_have_read(const KernelOutput& output, const ComponentState* type) const noexcept {
  bool any = false;
  for (const Cursor& cursor : cursors_) {
    if (cursor.type != type) continue;
    if (cursor.end < output.sequence) return false;
    any = true;
  }
  return any;
}

bool EventLog::must_drop_oldest() const noexcept {
  if (outputs_.empty() || outputs_.front().has_commands) return false;
  if (outputs_.size() >= unread_runs_kept || held_.events > unread_bytes_kept) return true;
  const KernelOutput& oldest = outputs_.front();
  return (outputs_.size() > read_runs_kept || held_.events > read_bytes_kept) &&
         std::ranges::all_of(oldest.event_types, [&](const auto* type) { return all_have_read(oldest, type); });
}

void EventLog::make_room() {
  // The room that a run had on the device is mostly far more than it used.
  for (auto output = outputs_.begin(); held_.buffers > buffer_bytes_kept && output != outputs_.end(); ++output) {
    collect(*output);
    (void)take_buffer(*output);
  }
  // Even what has been read is a loss, to a reader that is still to come.
  for (; must_drop_oldest(); release(outputs_.begin())) {
    const KernelOutput& oldest = outputs_.front();
    for (const ComponentState* type : oldest.event_types) {
      auto loss = std::ranges::find(losses_, type, &Loss::type);
      if (loss == losses_.end()) loss = losses_.emplace(loss);
      *loss = {type, oldest.sequence, oldest.landed};
    }
  }
}

OutputBuffer EventLog::take_buffer(KernelOutput& output) noexcept {
  held_.buffers -= output.buffer_bytes();
  return std::exchange(output.buffer, {});
}

void EventLog::pass_buffer_to(KernelOutput& next) noexcept {
  for (KernelOutput& output : outputs_ | std::views::reverse | std::views::take(recent_runs)) {
    if (next.buffer.host) return;
    if (!output.on_device && output.label == next.label) next.buffer = take_buffer(output);
  }
}

void EventLog::count(const KernelOutput& output) noexcept {
  held_.events += output.record_bytes();
  held_.buffers += output.buffer_bytes();
}

void EventLog::add(OutputList& from, OutputList::iterator output) noexcept {
  outputs_.splice(outputs_.end(), from, output);
  output->sequence = ++sequence_;
  output->landed = timeline_.tick;
  count(*output);
  move_on_for(*output);
}

void EventLog::settle(OutputList::iterator output) noexcept {
  output->has_commands = false;
  output->commands.reset();
  move_on_for(*output);
  if (output->event_types.empty()) release(output);
}

void EventLog::release(OutputList::iterator output) noexcept {
  held_.events -= output->record_bytes();
  held_.buffers -= output->buffer_bytes();
  spares_.splice(spares_.end(), outputs_, output);
}

void EventLog::collect(KernelOutput& output) {
  struct Recount {
    ~Recount() { total += of.record_bytes() - before; }
    std::uint64_t& total;
    const KernelOutput& of;
    std::uint64_t before;
  } const recount{held_.events, output, output.record_bytes()};
  output.collect();
}

void EventLog::move_on_for(const KernelOutput& output) noexcept {
  for (Cursor& cursor : cursors_) cursor.current = cursor.current && !output.can_send(*cursor.type);
}

void EventLog::move_readers_on() noexcept {
  for (Cursor& cursor : cursors_) cursor.current = false;
}

void EventLog::move_on(std::string_view reader) noexcept {
  for (Cursor& cursor : cursors_) cursor.current = cursor.current && cursor.reader != reader;
}

void EventLog::end_tick() noexcept {
  const auto expired = [this](std::uint64_t tick) { return tick + 1 < timeline_.tick; };
  while (!outputs_.empty() && expired(outputs_.front().landed) && !outputs_.front().has_commands)
    release(outputs_.begin());
  std::erase_if(losses_, [&](const Loss& loss) { return expired(loss.tick); });
  std::erase_if(cursors_, [&](const Cursor& cursor) { return expired(cursor.tick + ticks_to_keep_a_cursor); });
}

EventLog::Cursor& EventLog::cursor_of(const ComponentState& type, std::string_view reader) {
  for (Cursor& cursor : cursors_) {
    if (cursor.type == &type && cursor.reader == reader) return cursor;
  }
  return cursors_.emplace_back(Cursor{.reader = std::string(reader), .type = &type});
}

std::span<const std::byte> EventLog::read(const ComponentState& type, std::string_view reader, bool commands_pending) {
  Cursor& cursor = cursor_of(type, reader);
  cursor.tick = timeline_.tick;
  if (!cursor.current) {
    report_loss(cursor);
    const std::uint64_t end = fill(cursor, cursor.end, sequence_, commands_pending);
    cursor.begin = std::exchange(cursor.end, end);
    cursor.current = true;
  } else if (!cursor.filled) {
    fill(cursor, cursor.begin, cursor.end, commands_pending);
  }
  return std::as_bytes(std::span(cursor.events));
}

void EventLog::report_loss(Cursor& cursor) {
  const auto loss = std::ranges::find(losses_, cursor.type, &Loss::type);
  if (loss == losses_.end() || loss->sequence <= cursor.end) return;
  cursor.end = loss->sequence;
  fail(ErrorCode::limit_exceeded,
       "the oldest events of {} are gone: a world keeps those of {} runs, up to {} MiB; read them more often, or step. "
       "The next call gives the rest",
       cursor.type->name, unread_runs_kept, unread_bytes_kept >> 20);
}

/// Returns how far it came.
std::uint64_t EventLog::fill(Cursor& cursor, std::uint64_t begin, std::uint64_t end, bool commands_pending) {
  const ComponentState& type = *cursor.type;
  cursor.filled = false;
  cursor.events.clear();
  auto output = outputs_.end();
  while (output != outputs_.begin() && std::prev(output)->sequence > begin) --output;
  for (; output != outputs_.end() && output->sequence <= end; ++output) {
    if (!output->can_send(type)) continue;
    if (output->due == output->tick && output->is_unfinished())
      coherence_->count_wait(cursor.reader.empty() ? "events" : std::string_view(cursor.reader), type.name, 0);
    collect(*output);
    if (coherence_ != nullptr) coherence_->transfers.gpu.faults.check();
    if (const std::optional<Error> failure = output->take_failure()) raise(*failure);
    // The sync point is yet to put the real entities in.
    if (!type.entity_offsets.empty() && commands_pending && output->sends_provisional(type)) {
      end = output->sequence - 1;
      break;
    }
    output->for_each([&](const OutputRecord& record) {
      if (record.kind != OutputRecord::Kind::event || record.type != &type) return;
      const std::size_t at = cursor.events.size();
      cursor.events.resize(at + 1 + divide_up(std::max(type.size, 1u), 8u));
      cursor.events[at] = output->tick;
      std::memcpy(&cursor.events[at + 1], record.content.data(), record.content.size_bytes());
    });
  }
  cursor.filled = true;
  return end;
}

void EventLog::replace(OutputList& outputs, std::vector<Cursor>& cursors) noexcept {
  outputs_.swap(outputs);
  cursors_.swap(cursors);
  losses_.clear();
  sequence_ = outputs_.size();
  held_ = {};
  for (const KernelOutput& output : outputs_) count(output);
}

}  // namespace throng::detail::ecs
