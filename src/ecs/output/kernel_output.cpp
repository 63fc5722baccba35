#include "ecs/output/kernel_output.hpp"

#include <algorithm>

#include "core/bits.hpp"
#include "core/fail.hpp"
#include "gpu/buffer_state.hpp"

namespace throng::detail::ecs {

void KernelOutput::clear_content() noexcept {
  types_.clear();
  words_.clear();
  buffer.reductions.clear();
  buffer.first_word = sizeof(OutputBuffer::Tally) / 4;
  failure.reset();
  on_device = false;
}

std::uint32_t KernelOutput::number_of(ComponentState& type) {
  const auto number = static_cast<std::size_t>(std::ranges::find(types_, &type) - types_.begin());
  if (number == types_.size()) types_.push_back(&type);
  return static_cast<std::uint32_t>(number);
}

void KernelOutput::add(OutputRecord::Kind verb, Entity entity) {
  words_.insert(words_.end(), {OutputRecord::heading(verb), entity.index, entity.generation});
  has_commands = true;
}

void KernelOutput::add(OutputRecord::Kind kind, ComponentState& type, const void* value) {
  const std::uint32_t heading = OutputRecord::heading(kind, number_of(type));
  if (kind == OutputRecord::Kind::event && !can_send(type)) event_types.push_back(&type);
  const std::size_t at = words_.size();
  const std::uint32_t size = kind == OutputRecord::Kind::type ? 0 : type.size;
  words_.resize(at + 1 + words_for(size));
  words_[at] = heading;
  if (size != 0) std::memcpy(&words_[at + 1], value, size);
}

bool KernelOutput::can_send(const ComponentState& type) const noexcept {
  return std::ranges::find(event_types, &type) != event_types.end();
}

bool KernelOutput::sends_provisional(const ComponentState& type) const noexcept {
  bool any = false;
  for_each([&](const OutputRecord& record) {
    if (record.kind != OutputRecord::Kind::event || record.type != &type) return;
    for (const std::uint32_t offset : type.entity_offsets) any = any || is_provisional({record.content[offset / 4]});
  });
  return any;
}

void KernelOutput::resolve_entities(const Provisionals& provisionals) noexcept {
  for_each([&](const OutputRecord& record) {
    std::uint32_t* const content = words_.data() + (record.content.data() - words_.data());
    if (!record.is_verb()) {
      if (!record.content.empty()) provisionals.resolve_fields(*record.type, content);
    } else if (record.kind != OutputRecord::Kind::spawn) {
      const Entity real = provisionals.resolve({content[0], content[1]});
      content[0] = real.index;
      content[1] = real.generation;
    }
  });
}

std::optional<Error> KernelOutput::take_failure() {
  if (!failure) return std::nullopt;
  Error named(failure->code(), fmt::format("{}: {}", label, failure->what()));
  failure.reset();
  return named;
}

std::optional<OutputRecord> KernelOutput::record_at(std::span<const std::uint32_t> words) const noexcept {
  if (words.empty()) return std::nullopt;
  OutputRecord record{static_cast<OutputRecord::Kind>(words[0] % (1u << OutputRecord::kind_bits))};
  std::size_t size = sizeof(Entity) / 4;
  if (!record.is_verb()) {
    const std::uint32_t number = words[0] >> OutputRecord::kind_bits;
    if (number >= types_.size()) return std::nullopt;
    record.type = types_[number];
    size = record.kind == OutputRecord::Kind::type ? 0 : words_for(record.type->size);
  }
  if (size >= words.size()) return std::nullopt;
  record.content = words.subspan(1, size);
  return record;
}

std::uint32_t KernelOutput::expect_reduction(ComponentState& type) {
  buffer.reductions.push_back(number_of(type));
  return std::exchange(buffer.first_word, buffer.first_word + type.size / 4) * 4;
}

void KernelOutput::prepare_output_buffer(Context& context, std::uint32_t capacity) {
  const std::uint64_t bytes = (std::uint64_t{buffer.first_word} + capacity) * 4;
  if (!buffer.host || buffer.host->size() < bytes) {
    buffer.host.emplace(context, BufferOptions{.name = "kernel output", .size = bytes, .memory = MemoryKind::host});
  }
  if (!buffer.tally)
    buffer.tally.emplace(context, BufferOptions{.name = "kernel tally", .size = sizeof(OutputBuffer::Tally)});
  buffer.capacity = capacity;
}

void KernelOutput::collect() {
  if (!on_device) return;
  try {
    unpack();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::device_lost && error.code() != ErrorCode::limit_exceeded) throw;
    failure = error;
  }
  on_device = false;
}

bool KernelOutput::is_unfinished() const noexcept {
  if (!on_device) return false;
  const BufferState& host = detail::state_of(*buffer.host);
  return !host.gpu.queue.finished(host.resource.ticket);
}

OutputBuffer::Tally KernelOutput::await_tally() const {
  const BufferState& host = detail::state_of(*buffer.host);
  host.gpu.commands.wait(host.resource.ticket);
  host.gpu.queue.throw_if_lost();
  host.gpu.allocator.invalidate(buffer.host->address(), std::uint64_t{buffer.first_word} * 4);
  OutputBuffer::Tally tally;
  std::memcpy(static_cast<void*>(&tally), host.allocation.data(), sizeof(tally));
  if (tally.stamp != buffer.stamp) fail(ErrorCode::device_lost, "the device never wrote its output of tick {}", tick);
  return tally;
}

std::uint64_t KernelOutput::words_needed() const { return await_tally().needed(); }

void KernelOutput::unpack() {
  words_.clear();
  const OutputBuffer::Tally tally = await_tally();
  if (tally.faulted != 0) return;
  const BufferState& host = detail::state_of(*buffer.host);
  const auto* const words = reinterpret_cast<const std::uint32_t*>(host.allocation.data());
  const std::uint32_t* value = words + sizeof(tally) / 4;
  for (const std::uint32_t number : buffer.reductions) {
    add(OutputRecord::Kind::event, *types_[number], value);
    value += types_[number]->size / 4;
  }
  if (tally.needed() > buffer.capacity) {
    fail(ErrorCode::limit_exceeded,
         "its commands and events of tick {} needed {} bytes and had {}, so none of them has taken effect; raise "
         "KernelOptions::output_bytes, or leave grow_output on",
         tick, tally.needed() * 4, std::uint64_t{buffer.capacity} * 4);
  }
  host.gpu.allocator.invalidate(buffer.host->address(), (std::uint64_t{buffer.first_word} + tally.words) * 4);
  take_in_row_order({words + buffer.first_word, tally.words});
}

/// A row's records are in order already: each took its place from one counter, after the one before.
void KernelOutput::take_in_row_order(std::span<const std::uint32_t> records) {
  sorted_.clear();
  for (std::size_t at = 0; at < records.size();) {
    const std::optional<OutputRecord> record = record_at(records.subspan(at + 1));
    if (!record) fail(ErrorCode::device_lost, "its output of tick {} is damaged", tick);
    sorted_.push_back(std::uint64_t{records[at]} << 32 | (at + 1));
    at += 2 + record->content.size();
  }
  std::ranges::sort(sorted_);
  for (const std::uint64_t key : sorted_) {
    const std::span<const std::uint32_t> rest = records.subspan(static_cast<std::uint32_t>(key));
    words_.insert(words_.end(), rest.begin(), record_at(rest)->content.end());
  }
}

}  // namespace throng::detail::ecs
