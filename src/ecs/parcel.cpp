#include "ecs/parcel.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "gpu/buffer_state.hpp"

namespace throng::detail::ecs {

void Parcel::clear() noexcept {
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
}

void Parcel::add(Letter::Kind kind, ComponentState& type, const void* value) {
  const std::uint32_t heading = Letter::heading(kind, number_of(type));
  const std::size_t at = words_.size();
  const std::uint32_t size = kind == Letter::Kind::type ? 0 : type.size;
  words_.resize(at + 1 + size / 4);
  words_[at] = heading;
  if (size != 0) std::memcpy(&words_[at + 1], value, size);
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
  crate.stamp = static_cast<std::uint32_t>(mix(1, context.statistics().dispatches)) | 1u;
}

void Parcel::collect() {
  if (!on_device) return;
  try {
    unpack();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::out_of_memory) throw;
    failure = error;
  }
  on_device = false;
}

void Parcel::unpack() {
  const BufferState& host = detail::state_of(*crate.host);
  words_.clear();
  host.gpu.commands.wait(host.resource.ticket);
  host.gpu.queue.throw_if_lost();
  const auto* const words = reinterpret_cast<const std::uint32_t*>(host.allocation.data());
  const auto invalidate = [&](std::uint64_t count) { host.gpu.allocator.invalidate(crate.host->address(), count * 4); };
  invalidate(crate.first_word);
  Crate::Tally tally;
  std::memcpy(static_cast<void*>(&tally), words, sizeof(tally));
  if (tally.stamp != crate.stamp) fail(ErrorCode::device_lost, "the device never wrote its output of tick {}", tick);

  const std::uint32_t* value = words + sizeof(tally) / 4;
  for (const std::uint32_t number : crate.reductions) {
    add(Letter::Kind::event, *types_[number], value);
    value += types_[number]->size / 4;
  }
  if (const std::uint64_t needed = std::uint64_t{tally.wraps} << 32 | tally.words; needed > crate.capacity) {
    fail(ErrorCode::limit_exceeded,
         "its commands and events of tick {} needed {} bytes and had {}, so none of them has taken effect; raise "
         "KernelOptions::output_bytes",
         tick, needed * 4, std::uint64_t{crate.capacity} * 4);
  }
  invalidate(std::uint64_t{crate.first_word} + tally.words);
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
