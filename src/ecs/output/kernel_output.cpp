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
  expect_lists(0);
  commands.reset();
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

bool KernelOutput::has_recorded_commands() const noexcept {
  bool any = false;
  for_each([&](const OutputRecord& record) { any = any || record.is_verb(); });
  return any;
}

void KernelOutput::expect_lists(std::uint32_t lists) noexcept {
  buffer.lists = lists;
  buffer.first_word = buffer.tally_words();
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
  const std::uint64_t tally_bytes = (OutputBuffer::lists_at(buffer.lists) + std::uint64_t{buffer.lists} * 3) * 4;
  if (!buffer.tally || buffer.tally->size() < tally_bytes) {
    buffer.tally.emplace(context, BufferOptions{.name = "kernel tally", .size = tally_bytes});
    buffer.described_lists.clear();
  }
  // The counts of more lists would overwrite the description.
  if (buffer.described_lists.size() != std::size_t{buffer.lists} * 3) buffer.described_lists.clear();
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
  commands.reset();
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

std::uint32_t KernelOutput::listed_count(std::uint32_t list) const noexcept {
  const auto* const words = reinterpret_cast<const std::uint32_t*>(detail::state_of(*buffer.host).allocation.data());
  return words[OutputBuffer::count_at(list)];
}

void KernelOutput::unpack() {
  words_.clear();
  const OutputBuffer::Tally tally = await_tally();
  if (tally.faulted != 0) return;
  const BufferState& host = detail::state_of(*buffer.host);
  const auto* const words = reinterpret_cast<const std::uint32_t*>(host.allocation.data());
  const std::uint32_t* value = words + buffer.tally_words();
  for (const std::uint32_t number : buffer.reductions) {
    add(OutputRecord::Kind::event, *types_[number], value);
    value += types_[number]->size / 4;
  }
  require_fit(tally.needed(), buffer.capacity);
  if (commands) read_lists();
  host.gpu.allocator.invalidate(buffer.host->address(), (std::uint64_t{buffer.first_word} + tally.words) * 4);
  if (commands) take_listed_commands();
  take_in_row_order({words + buffer.first_word, tally.words});
}

void KernelOutput::require_fit(std::uint64_t words_needed, std::uint64_t words) const {
  if (words_needed <= words) return;
  fail(ErrorCode::limit_exceeded,
       "its commands and events of tick {} needed {} bytes and had {}, so none of them has taken effect; raise "
       "KernelOptions::output_bytes, or leave grow_output on",
       tick, words_needed * 4, words * 4);
}

/// Copies the lists to `listed_words_`, end to end.
void KernelOutput::read_lists() {
  Gpu& gpu = detail::state_of(*buffer.host).gpu;
  Download& download = Transfers::of(gpu).start_download();
  listed_words_.clear();
  for (std::uint32_t i = 0; i < buffer.lists; ++i) {
    const std::uint64_t stride = commands->shapes->all[i].words;
    const std::uint64_t words = listed_count(i) * stride;
    const auto& [list, capacity] = commands->lists[i];
    require_fit(words, capacity * stride);
    if (words == 0) continue;
    if (commands->in_host_memory) {
      gpu.allocator.invalidate(list->address(), words * 4);
      const auto* const first = reinterpret_cast<const std::uint32_t*>(detail::state_of(*list).allocation.data());
      listed_words_.insert(listed_words_.end(), first, first + words);
    } else {
      download.add(list->address(), words * 4);
    }
  }
  if (download.size() == 0) return;
  listed_words_.resize(download.size() / 4);
  // The failed checks of other runs are for the caller to report.
  download.record();
  gpu.commands.wait(download.ticket());
  gpu.queue.throw_if_lost();
  if (!download.arrived()) {
    download.abandon();
    fail(ErrorCode::device_lost, "the device never wrote its commands of tick {}", tick);
  }
  download.read(0, listed_words_.data(), download.size());
  download.clear();
}

void KernelOutput::take_listed_commands() {
  listed_.clear();
  std::size_t at = 0;
  for (std::uint32_t shape = 0; shape < buffer.lists; ++shape) {
    for (std::uint32_t i = 0; i < listed_count(shape); ++i, at += commands->shapes->all[shape].words)
      listed_.push_back({std::uint64_t{listed_words_[at]} << 32 | listed_words_[at + 1], shape, at});
  }
  std::ranges::sort(listed_, {}, &Listed::order);
  for (const Listed& command : listed_) {
    const CommandShape& shape = commands->shapes->all[command.shape];
    const std::uint32_t* words = listed_words_.data() + command.first_word;
    add(static_cast<OutputRecord::Kind>(shape.verb), {words[2], words[3]});
    words += CommandShape::header_words;
    for (ComponentState* component : shape.components) {
      add(shape.verb != Verb::remove ? OutputRecord::Kind::value : OutputRecord::Kind::type, *component, words);
      words += shape.value_words(*component);
    }
  }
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
