#include "ecs/parcel.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "ecs/provisionals.hpp"
#include "gpu/buffer_state.hpp"

namespace throng::detail::ecs {

void Parcel::clear() noexcept {
  clear_content();
  event_types.clear();
}

void Parcel::clear_content() noexcept {
  types_.clear();
  words_.clear();
  crate.reductions.clear();
  crate.first_word = sizeof(Crate::Tally) / 4;
  failure.reset();
  on_device = false;
}

std::uint32_t Parcel::number_of(ComponentState& type) {
  const auto number = static_cast<std::size_t>(std::ranges::find(types_, &type) - types_.begin());
  if (number == types_.size()) types_.push_back(&type);
  return static_cast<std::uint32_t>(number);
}

void Parcel::add(Letter::Kind verb, Entity entity) {
  words_.insert(words_.end(), {Letter::heading(verb), entity.index, entity.generation});
  has_commands = true;
}

void Parcel::add(Letter::Kind kind, ComponentState& type, const void* value) {
  const std::uint32_t heading = Letter::heading(kind, number_of(type));
  if (kind == Letter::Kind::event && !can_send(type)) event_types.push_back(&type);
  const std::size_t at = words_.size();
  const std::uint32_t size = kind == Letter::Kind::type ? 0 : type.size;
  words_.resize(at + 1 + size / 4);
  words_[at] = heading;
  if (size != 0) std::memcpy(&words_[at + 1], value, size);
}

bool Parcel::can_send(const ComponentState& type) const noexcept {
  return std::ranges::find(event_types, &type) != event_types.end();
}

bool Parcel::sends_provisional(const ComponentState& type) const noexcept {
  bool any = false;
  for_each([&](const Letter& letter) {
    if (letter.kind != Letter::Kind::event || letter.type != &type) return;
    for (const std::uint32_t offset : type.entity_offsets) any = any || is_provisional({letter.content[offset / 4]});
  });
  return any;
}

void Parcel::resolve_entities(const Provisionals& provisionals) noexcept {
  for_each([&](const Letter& letter) {
    std::uint32_t* const content = words_.data() + (letter.content.data() - words_.data());
    if (!letter.is_verb()) {
      if (!letter.content.empty()) provisionals.resolve_fields(*letter.type, content);
    } else if (letter.kind != Letter::Kind::spawn) {
      const Entity real = provisionals.resolve({content[0], content[1]});
      content[0] = real.index;
      content[1] = real.generation;
    }
  });
}

std::optional<Error> Parcel::take_failure() {
  if (!failure) return std::nullopt;
  Error named(failure->code(), fmt::format("{}: {}", label, failure->what()));
  failure.reset();
  return named;
}

std::optional<Letter> Parcel::letter_at(std::span<const std::uint32_t> words) const noexcept {
  if (words.empty()) return std::nullopt;
  Letter letter{static_cast<Letter::Kind>(words[0] % (1u << Letter::kind_bits))};
  std::size_t size = sizeof(Entity) / 4;
  if (!letter.is_verb()) {
    const std::uint32_t number = words[0] >> Letter::kind_bits;
    if (number >= types_.size()) return std::nullopt;
    letter.type = types_[number];
    size = letter.kind == Letter::Kind::type ? 0 : letter.type->size / 4;
  }
  if (size >= words.size()) return std::nullopt;
  letter.content = words.subspan(1, size);
  return letter;
}

std::uint32_t Parcel::expect_reduction(ComponentState& type) {
  crate.reductions.push_back(number_of(type));
  return std::exchange(crate.first_word, crate.first_word + type.size / 4) * 4;
}

void Parcel::prepare_crate(Context& context, std::uint32_t capacity) {
  const std::uint64_t bytes = (std::uint64_t{crate.first_word} + capacity) * 4;
  if (!crate.host || crate.host->size() < bytes) {
    crate.host.emplace(context, BufferOptions{.name = "kernel output", .size = bytes, .memory = MemoryKind::host});
  }
  if (!crate.tally) crate.tally.emplace(context, BufferOptions{.name = "kernel tally", .size = sizeof(Crate::Tally)});
  crate.capacity = capacity;
}

void Parcel::collect() {
  if (!on_device) return;
  try {
    unpack();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::device_lost && error.code() != ErrorCode::limit_exceeded) throw;
    failure = error;
  }
  on_device = false;
}

bool Parcel::is_unfinished() const noexcept {
  if (!on_device) return false;
  const BufferState& host = detail::state_of(*crate.host);
  return !host.gpu.queue.finished(host.resource.ticket);
}

Crate::Tally Parcel::await_tally() const {
  const BufferState& host = detail::state_of(*crate.host);
  host.gpu.commands.wait(host.resource.ticket);
  host.gpu.queue.throw_if_lost();
  host.gpu.allocator.invalidate(crate.host->address(), std::uint64_t{crate.first_word} * 4);
  Crate::Tally tally;
  std::memcpy(static_cast<void*>(&tally), host.allocation.data(), sizeof(tally));
  if (tally.stamp != crate.stamp) fail(ErrorCode::device_lost, "the device never wrote its output of tick {}", tick);
  return tally;
}

std::uint64_t Parcel::words_needed() const { return await_tally().needed(); }

void Parcel::unpack() {
  words_.clear();
  const Crate::Tally tally = await_tally();
  if (tally.faulted != 0) return;
  const BufferState& host = detail::state_of(*crate.host);
  const auto* const words = reinterpret_cast<const std::uint32_t*>(host.allocation.data());
  const std::uint32_t* value = words + sizeof(tally) / 4;
  for (const std::uint32_t number : crate.reductions) {
    add(Letter::Kind::event, *types_[number], value);
    value += types_[number]->size / 4;
  }
  if (tally.needed() > crate.capacity) {
    fail(ErrorCode::limit_exceeded,
         "its commands and events of tick {} needed {} bytes and had {}, so none of them has taken effect; raise "
         "KernelOptions::output_bytes, or leave grow_output on",
         tick, tally.needed() * 4, std::uint64_t{crate.capacity} * 4);
  }
  host.gpu.allocator.invalidate(crate.host->address(), (std::uint64_t{crate.first_word} + tally.words) * 4);
  take_in_row_order({words + crate.first_word, tally.words});
}

/// A row's letters are in order already: each took its place from one counter, after the one before.
void Parcel::take_in_row_order(std::span<const std::uint32_t> records) {
  sorted_.clear();
  for (std::size_t at = 0; at < records.size();) {
    const std::optional<Letter> letter = letter_at(records.subspan(at + 1));
    if (!letter) fail(ErrorCode::device_lost, "its output of tick {} is damaged", tick);
    sorted_.push_back(std::uint64_t{records[at]} << 32 | (at + 1));
    at += 2 + letter->content.size();
  }
  std::ranges::sort(sorted_);
  for (const std::uint64_t key : sorted_) {
    const std::span<const std::uint32_t> rest = records.subspan(static_cast<std::uint32_t>(key));
    words_.insert(words_.end(), rest.begin(), letter_at(rest)->content.end());
  }
}

}  // namespace throng::detail::ecs
