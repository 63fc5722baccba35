#include "ecs/post.hpp"

#include <algorithm>
#include <exception>
#include <optional>

#include "core/bits.hpp"
#include "core/fail.hpp"
#include "ecs/coherence.hpp"
#include "ecs/playback.hpp"
#include "ecs/system.hpp"

namespace throng::detail::ecs {
namespace {

constexpr std::uint32_t max_parcels_a_tick = 1024;
constexpr std::uint64_t ticks_to_keep_a_spare = 256;

/// Turns the provisional entities that a kernel saw into those of the buffer that its commands land in. Spawns that
/// share a generation are numbered from zero and stand together.
class Provisionals {
 public:
  explicit Provisionals(const CommandBuffer& buffer) noexcept : buffer_(buffer) {}

  void note_spawn(Entity seen) noexcept {
    if (position_of(seen) == 0) first_ = static_cast<std::uint32_t>(buffer_.spawned.size());
    generation_ = seen.generation;
  }

  /// Any other provisional entity is dead, and must not pass for one of this sync point.
  [[nodiscard]] Entity operator()(Entity seen) const noexcept {
    if (!is_provisional(seen)) return seen;
    if (seen.generation != generation_ || first_ + position_of(seen) >= buffer_.spawned.size())
      return {seen.index, ~0u};
    return {seen.index + first_, buffer_.serial};
  }

  void convert_fields(const ComponentState& type, void* value) const noexcept {
    for (const std::uint32_t offset : type.entity_offsets) {
      Entity field;
      std::memcpy(&field, static_cast<std::byte*>(value) + offset, sizeof(field));
      field = (*this)(field);
      std::memcpy(static_cast<std::byte*>(value) + offset, &field, sizeof(field));
    }
  }

 private:
  static std::uint32_t position_of(Entity provisional) noexcept { return provisional.index << 1 >> 1; }

  const CommandBuffer& buffer_;
  std::uint32_t first_ = 0;
  std::uint32_t generation_ = 0;
};

}  // namespace

void Post::require_room() const {
  if (delayed_this_tick_ < max_parcels_a_tick) return;
  fail(ErrorCode::limit_exceeded,
       "{} runs of kernels in this tick have output waiting, which is the limit; call step(), which ends a tick",
       max_parcels_a_tick);
}

Parcel& Post::draft(const System& system, std::uint32_t latency) {
  // Were any spare good enough, each would in time grow to the room of the most demanding system.
  if (const auto own = std::ranges::find(spare_, system.label, &Parcel::label); own != spare_.end()) {
    spare_.splice(spare_.begin(), spare_, own);
  } else {
    spare_.emplace_front();
  }
  Parcel& parcel = spare_.front();
  parcel.clear();
  parcel.label = system.label;
  parcel.tick = world_.tick;
  parcel.due = world_.tick + latency;
  parcel.order = system.order;
  return parcel;
}

void Post::send() {
  const auto parcel = spare_.begin();
  auto before = waiting_.end();
  while (before != waiting_.begin() && std::prev(before)->order > parcel->order) --before;
  waiting_.splice(before, spare_, parcel);
  if (parcel->due > world_.tick) {
    ++delayed_this_tick_;
    return;
  }
  land(parcel);
  if (parcel->failure) throw Error(*parcel->failure);
}

bool Post::land_due(FirstFailure& failure) {
  for (auto& events : events_) events.clear();
  delayed_this_tick_ = 0;
  forget_idle_spares();
  bool landed = false;
  std::optional<Error> lost;
  for (auto next = waiting_.begin(); next != waiting_.end();) {
    const auto parcel = next++;
    if (parcel->due > world_.tick) continue;
    landed = true;
    parcel->order = world_.playback->take_order(1);
    try {
      land(parcel);
      if (!parcel->failure) continue;
      const std::string report = fmt::format("{}: {}", parcel->label, parcel->failure->what());
      lost = lost ? Error(lost->code(), fmt::format("{}\n{}", lost->what(), report))
                  : Error(parcel->failure->code(), report);
    } catch (...) {
      failure.blame(parcel->label, std::current_exception());
    }
  }
  if (lost) {
    // This matters more than a parcel that was only put off.
    failure = {};
    failure.note(std::make_exception_ptr(*lost));
  }
  return landed;
}

void Post::forget_idle_spares() noexcept {
  spare_.remove_if([this](const Parcel& parcel) { return parcel.due + ticks_to_keep_a_spare < world_.tick; });
}

/// If memory runs out, the parcel stays for the next tick.
void Post::land(std::list<Parcel>::iterator parcel) {
  parcel->collect();
  Playback& playback = *world_.playback;
  CommandBuffer& buffer = playback.buffer(playback.open(1, CommandBuffer::Mode::split, parcel->order, parcel->label));
  try {
    give_commands(*parcel, buffer);
    give_events(*parcel);
  } catch (...) {
    buffer.drop();
    throw;
  }
  spare_.splice(spare_.end(), waiting_, parcel);
}

void Post::give_commands(const Parcel& parcel, CommandBuffer& buffer) {
  Provisionals provisionals(buffer);
  std::optional<Letter> verb;
  const auto close_command = [&] {
    if (!verb) return;
    const Entity seen{verb->content[0], verb->content[1]};
    if (verb->kind == Letter::Kind::spawn) provisionals.note_spawn(seen);
    void* const* kept = buffer.record_ids(static_cast<Verb>(verb->kind), provisionals(seen), ids_, values_);
    for (std::size_t i = 0; i < values_.size(); ++i) provisionals.convert_fields(world_.registry.at(ids_[i]), kept[i]);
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

void Post::give_events(const Parcel& parcel) {
  events_.resize(std::max(events_.size(), world_.registry.size()));
  sizes_.resize(events_.size());
  std::ranges::transform(events_, sizes_.begin(), &std::vector<std::uint64_t>::size);
  try {
    parcel.for_each([&](const Letter& letter) {
      if (letter.kind != Letter::Kind::event) return;
      std::vector<std::uint64_t>& events = events_[number_of(letter.type->id)];
      const std::size_t at = events.size();
      events.resize(at + 1 + divide_up(std::max(letter.type->size, 1u), 8u));
      events[at] = parcel.tick;
      std::memcpy(&events[at + 1], letter.content.data(), letter.content.size_bytes());
    });
  } catch (...) {
    for (std::size_t i = 0; i < events_.size(); ++i) events_[i].resize(sizes_[i]);
    throw;
  }
}

std::span<const std::byte> Post::events(const ComponentState& type) const noexcept {
  if (number_of(type.id) >= events_.size()) return {};
  return std::as_bytes(std::span(events_[number_of(type.id)]));
}

const std::list<Parcel>& Post::collect_all() {
  for (Parcel& parcel : waiting_) {
    if (parcel.on_device) world_.coherence->count_wait("save", "the output of " + parcel.label, 0);
    parcel.collect();
  }
  return waiting_;
}

void Post::replace(std::list<Parcel>& parcels) noexcept {
  waiting_.swap(parcels);
  delayed_this_tick_ = 0;
  for (auto& events : events_) events.clear();
}

}  // namespace throng::detail::ecs
