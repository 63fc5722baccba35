#include "ecs/event_log.hpp"

#include <algorithm>
#include <ranges>

#include "core/bits.hpp"
#include "core/fail.hpp"
#include "ecs/coherence.hpp"
#include "ecs/playback.hpp"

namespace throng::detail::ecs {
namespace {

/// A program that never steps is held to these. Past the first pair, what has been read goes; past the second, the
/// rest.
constexpr std::size_t read_runs_kept = 1024;
constexpr std::uint64_t read_bytes_kept = std::uint64_t{64} << 20;
constexpr std::size_t unread_runs_kept = 4096;
constexpr std::uint64_t unread_bytes_kept = std::uint64_t{1} << 30;
constexpr std::uint64_t crate_bytes_kept = std::uint64_t{512} << 20;
constexpr std::ptrdiff_t recent_runs = 16;
constexpr std::uint64_t ticks_to_keep_a_cursor = 256;

}  // namespace

bool EventLog::all_have_read(const Parcel& parcel, const ComponentState* type) const noexcept {
  bool any = false;
  for (const Cursor& cursor : cursors_) {
    if (cursor.type != type) continue;
    if (cursor.end < parcel.sequence) return false;
    any = true;
  }
  return any;
}

bool EventLog::must_drop_oldest() const noexcept {
  if (parcels_.empty() || parcels_.front().has_commands) return false;
  if (parcels_.size() >= unread_runs_kept || held_.events > unread_bytes_kept) return true;
  const Parcel& oldest = parcels_.front();
  return (parcels_.size() > read_runs_kept || held_.events > read_bytes_kept) &&
         std::ranges::all_of(oldest.event_types, [&](const auto* type) { return all_have_read(oldest, type); });
}

void EventLog::make_room() {
  // The room that a run had on the device is mostly far more than it used.
  for (auto parcel = parcels_.begin(); held_.crates > crate_bytes_kept && parcel != parcels_.end(); ++parcel) {
    collect(*parcel);
    (void)take_crate(*parcel);
  }
  // Even what has been read is a loss, to a reader that is still to come.
  for (; must_drop_oldest(); release(parcels_.begin())) {
    const Parcel& oldest = parcels_.front();
    for (const ComponentState* type : oldest.event_types) {
      auto loss = std::ranges::find(losses_, type, &Loss::type);
      if (loss == losses_.end()) loss = losses_.emplace(loss);
      *loss = {type, oldest.sequence, oldest.landed};
    }
  }
}

Crate EventLog::take_crate(Parcel& parcel) noexcept {
  held_.crates -= parcel.crate_bytes();
  return std::exchange(parcel.crate, {});
}

void EventLog::pass_crate_to(Parcel& next) noexcept {
  for (Parcel& parcel : parcels_ | std::views::reverse | std::views::take(recent_runs)) {
    if (next.crate.host) return;
    if (!parcel.on_device && parcel.label == next.label) next.crate = take_crate(parcel);
  }
}

void EventLog::count(const Parcel& parcel) noexcept {
  held_.events += parcel.letter_bytes();
  held_.crates += parcel.crate_bytes();
}

void EventLog::add(Parcels& from, Parcels::iterator parcel) noexcept {
  parcels_.splice(parcels_.end(), from, parcel);
  parcel->sequence = ++sequence_;
  parcel->landed = world_.tick;
  count(*parcel);
  move_on_for(*parcel);
}

void EventLog::settle(Parcels::iterator parcel) noexcept {
  parcel->has_commands = false;
  move_on_for(*parcel);
  if (parcel->event_types.empty()) release(parcel);
}

void EventLog::release(Parcels::iterator parcel) noexcept {
  held_.events -= parcel->letter_bytes();
  held_.crates -= parcel->crate_bytes();
  spares_.splice(spares_.end(), parcels_, parcel);
}

void EventLog::collect(Parcel& parcel) {
  struct Recount {
    ~Recount() { total += of.letter_bytes() - before; }
    std::uint64_t& total;
    const Parcel& of;
    std::uint64_t before;
  } const recount{held_.events, parcel, parcel.letter_bytes()};
  parcel.collect();
}

void EventLog::move_on_for(const Parcel& parcel) noexcept {
  for (Cursor& cursor : cursors_) cursor.current = cursor.current && !parcel.can_send(*cursor.type);
}

void EventLog::move_readers_on() noexcept {
  for (Cursor& cursor : cursors_) cursor.current = false;
}

void EventLog::move_on(std::string_view reader) noexcept {
  for (Cursor& cursor : cursors_) cursor.current = cursor.current && cursor.reader != reader;
}

void EventLog::end_tick() noexcept {
  const auto expired = [this](std::uint64_t tick) { return tick + 1 < world_.tick; };
  while (!parcels_.empty() && expired(parcels_.front().landed) && !parcels_.front().has_commands)
    release(parcels_.begin());
  std::erase_if(losses_, [&](const Loss& loss) { return expired(loss.tick); });
  std::erase_if(cursors_, [&](const Cursor& cursor) { return expired(cursor.tick + ticks_to_keep_a_cursor); });
}

EventLog::Cursor& EventLog::cursor_of(const ComponentState& type, std::string_view reader) {
  for (Cursor& cursor : cursors_) {
    if (cursor.type == &type && cursor.reader == reader) return cursor;
  }
  return cursors_.emplace_back(Cursor{.reader = std::string(reader), .type = &type});
}

std::span<const std::byte> EventLog::read(const ComponentState& type, std::string_view reader) {
  Cursor& cursor = cursor_of(type, reader);
  cursor.tick = world_.tick;
  if (!cursor.current) {
    report_loss(cursor);
    const std::uint64_t end = fill(cursor, cursor.end, sequence_);
    cursor.begin = std::exchange(cursor.end, end);
    cursor.current = true;
  } else if (!cursor.filled) {
    fill(cursor, cursor.begin, cursor.end);
  }
  return std::as_bytes(std::span(cursor.events));
}

void EventLog::report_loss(Cursor& cursor) {
  const auto loss = std::ranges::find(losses_, cursor.type, &Loss::type);
  if (loss == losses_.end() || loss->sequence <= cursor.end) return;
  cursor.end = loss->sequence;
  fail(ErrorCode::limit_exceeded,
       "the oldest events of {} are gone: a world keeps those of {} runs, up to {} MiB; read them more often, or step. "
       "The next "
       "call gives the rest",
       cursor.type->name, unread_runs_kept, unread_bytes_kept >> 20);
}

/// Returns how far it came.
std::uint64_t EventLog::fill(Cursor& cursor, std::uint64_t begin, std::uint64_t end) {
  const ComponentState& type = *cursor.type;
  cursor.filled = false;
  cursor.events.clear();
  auto parcel = parcels_.end();
  while (parcel != parcels_.begin() && std::prev(parcel)->sequence > begin) --parcel;
  for (; parcel != parcels_.end() && parcel->sequence <= end; ++parcel) {
    if (!parcel->can_send(type)) continue;
    if (parcel->due == parcel->tick && parcel->is_unfinished())
      world_.coherence->count_wait(cursor.reader.empty() ? "events" : std::string_view(cursor.reader), type.name, 0);
    collect(*parcel);
    if (world_.coherence) world_.coherence->transfers.gpu.faults.check();
    if (const std::optional<Error> failure = parcel->take_failure()) raise(*failure);
    // The sync point is yet to put the real entities in.
    if (!type.entity_offsets.empty() && world_.playback->pending() && parcel->sends_provisional(type)) {
      end = parcel->sequence - 1;
      break;
    }
    parcel->for_each([&](const Letter& letter) {
      if (letter.kind != Letter::Kind::event || letter.type != &type) return;
      const std::size_t at = cursor.events.size();
      cursor.events.resize(at + 1 + divide_up(std::max(type.size, 1u), 8u));
      cursor.events[at] = parcel->tick;
      std::memcpy(&cursor.events[at + 1], letter.content.data(), letter.content.size_bytes());
    });
  }
  cursor.filled = true;
  return end;
}

void EventLog::replace(Parcels& parcels, std::vector<Cursor>& cursors) noexcept {
  parcels_.swap(parcels);
  cursors_.swap(cursors);
  losses_.clear();
  sequence_ = parcels_.size();
  held_ = {};
  for (const Parcel& parcel : parcels_) count(parcel);
}

}  // namespace throng::detail::ecs
