#include "ecs/post.hpp"

#include <algorithm>
#include <exception>
#include <optional>

#include "core/containers.hpp"
#include "core/fail.hpp"
#include "ecs/coherence.hpp"
#include "ecs/playback.hpp"
#include "ecs/system.hpp"

namespace throng::detail::ecs {
namespace {

constexpr std::uint32_t max_delayed_a_tick = 1024;
constexpr std::uint64_t ticks_to_keep_a_spare = 256;

bool can_name_entities(const Parcel& parcel) noexcept {
  return std::ranges::any_of(parcel.event_types, [](const auto* type) { return !type->entity_offsets.empty(); });
}

}  // namespace

void Post::make_room() {
  if (delayed_this_tick_ >= max_delayed_a_tick) {
    fail(ErrorCode::limit_exceeded,
         "{} runs of kernels with a latency have output waiting, which is the limit for one tick; call step(), which "
         "ends a tick",
         max_delayed_a_tick);
  }
  log.make_room();
}

Parcel& Post::draft(const System& system, std::uint32_t latency) {
  reserve_more(commanding_);
  // Were any spare good enough, each would in time grow to the room of the most demanding system.
  if (const auto own = std::ranges::find(spare_, system.label, &Parcel::label); own != spare_.end()) {
    spare_.splice(spare_.begin(), spare_, own);
  } else {
    spare_.emplace_front();
  }
  Parcel& parcel = spare_.front();
  parcel.label = system.label;
  log.pass_crate_to(parcel);
  parcel.clear();
  parcel.tick = world_.tick;
  parcel.due = world_.tick + latency;
  parcel.order = system.order;
  parcel.clock = system.tick;
  parcel.stores_entities = system.stores_entities;
  parcel.has_commands = system.takes_commands;
  for (const auto& [role, component] : system.bindings) {
    if (role == Role::output) parcel.event_types.push_back(component);
  }
  return parcel;
}

void Post::send() noexcept {
  const auto parcel = spare_.begin();
  if (parcel->due == world_.tick) return land(spare_, parcel);
  auto before = delayed_.end();
  while (before != delayed_.begin() && std::prev(before)->order > parcel->order) --before;
  delayed_.splice(before, spare_, parcel);
  ++delayed_this_tick_;
}

void Post::land(Parcels& from, Parcels::iterator parcel) noexcept {
  log.add(from, parcel);
  if (parcel->has_commands) commanding_.push_back(parcel);
}

bool Post::land_due() {
  reserve_more(commanding_, delayed_.size());
  const std::size_t before = delayed_.size();
  for (auto next = delayed_.begin(); next != delayed_.end();) {
    const auto parcel = next++;
    if (parcel->due > world_.tick) continue;
    parcel->order = world_.playback->take_order(1);
    land(delayed_, parcel);
  }
  return delayed_.size() != before;
}

void Post::end_tick() noexcept {
  delayed_this_tick_ = 0;
  log.end_tick();
  spare_.remove_if([this](const Parcel& parcel) { return parcel.due + ticks_to_keep_a_spare < world_.tick; });
}

void Post::drop_commands_from(std::size_t count) noexcept {
  for (; commanding_.size() > count; commanding_.pop_back()) log.settle(commanding_.back());
}

void Post::give_commands(FirstFailure& failure) {
  if (given_ == commanding_.size()) return;
  const auto fresh = std::span(commanding_).subspan(given_);
  const bool from_device = std::ranges::any_of(fresh, [](const auto& parcel) { return parcel->on_device; });
  for (const auto& parcel : fresh) log.collect(*parcel);
  try {
    if (from_device) world_.coherence->transfers.gpu.faults.check();
  } catch (const DeviceFault&) {
    failure.note(std::current_exception());
  }

  Playback& playback = *world_.playback;
  std::optional<Error> lost;
  for (const auto& parcel : fresh) {
    CommandBuffer& buffer = playback.buffer(playback.open(1, CommandBuffer::Mode::split, parcel->order, parcel->label));
    try {
      record_commands(*parcel, buffer);
    } catch (...) {
      buffer.drop();
      throw;
    }
    ++given_;
    if (const std::optional<Error> error = parcel->take_failure())
      lost = lost ? Error(lost->code(), fmt::format("{}\n{}", lost->what(), error->what())) : *error;
  }
  if (lost) failure.note(std::make_exception_ptr(*lost));
}

void Post::record_commands(const Parcel& parcel, CommandBuffer& buffer) {
  if (parcel.stores_entities) buffer.stores_entities_since = parcel.clock;
  std::optional<Letter> verb;
  const auto close_command = [&] {
    if (verb) buffer.record_ids(static_cast<Verb>(verb->kind), {verb->content[0], verb->content[1]}, ids_, values_);
  };
  parcel.for_each([&](const Letter& letter) {
    if (letter.is_verb()) {
      close_command();
      verb = letter;
      ids_.clear();
      values_.clear();
    } else if (verb && letter.kind != Letter::Kind::event) {
      const bool wants_value = verb->kind != Letter::Kind::remove;
      if (verb->kind == Letter::Kind::destroy || wants_value != (letter.kind == Letter::Kind::value)) return;
      ids_.push_back(letter.type->id);
      if (wants_value) values_.push_back(letter.content.data());
    }
  });
  close_command();
}

/// Besides a parcel's own, any later run may have copied one from a component.
void Post::resolve_entities(const Provisionals& provisionals) {
  for (Parcel& parcel : log.parcels()) {
    if (!can_name_entities(parcel) || (!parcel.has_commands && parcel.clock < provisionals.stored_since())) continue;
    log.collect(parcel);
    parcel.resolve_entities(provisionals);
  }
  for (Parcel& parcel : delayed_) {
    if (parcel.clock < provisionals.stored_since() || (!parcel.has_commands && !can_name_entities(parcel))) continue;
    parcel.collect();
    parcel.resolve_entities(provisionals);
  }
}

void Post::settle_commands() noexcept {
  drop_commands_from(0);
  given_ = 0;
}

const std::list<Parcel>& Post::collect_all() {
  const auto count_wait = [this](const Parcel& parcel) {
    if (parcel.is_unfinished()) world_.coherence->count_wait("save", "the output of " + parcel.label, 0);
  };
  for (Parcel& parcel : delayed_) {
    count_wait(parcel);
    parcel.collect();
  }
  for (Parcel& parcel : log.parcels()) {
    count_wait(parcel);
    log.collect(parcel);
  }
  if (world_.coherence) world_.coherence->transfers.gpu.faults.check();
  return delayed_;
}

void Post::replace(std::list<Parcel>& delayed, std::list<Parcel>& landed,
                   std::vector<EventLog::Cursor>& cursors) noexcept {
  settle_commands();
  delayed_.swap(delayed);
  delayed_this_tick_ = 0;
  log.replace(landed, cursors);
}

}  // namespace throng::detail::ecs
