#include "gpu/lanes/tape.hpp"

#include <algorithm>
#include <cstring>

namespace throng::detail {

TransferArguments transfer_in(const PushBytes& push) noexcept {
  TransferArguments arguments;
  std::memcpy(static_cast<void*>(&arguments), push.data(), sizeof(arguments));
  return arguments;
}

void Tape::clear() noexcept {
  commands_.clear();
  varying_.clear();
  labels_.clear();
  step_ = 0;
}

void Tape::add(const TapedCommand& command, std::span<const std::byte> push, std::string_view label) {
  const auto label_at = static_cast<std::uint32_t>(labels_.size());
  labels_ += label;
  TapedCommand& added = commands_.emplace_back(command);
  added.step = step_;
  added.push_size = static_cast<std::uint32_t>(push.size());
  added.label_at = label_at;
  added.label_size = static_cast<std::uint32_t>(label.size());
  added.first_varying = static_cast<std::uint32_t>(varying_.size());
  std::ranges::copy(push, added.push.begin());
}

void Tape::vary(std::span<const TickWords> words) {
  if (commands_.empty()) return;
  varying_.insert(varying_.end(), words.begin(), words.end());
  TapedCommand& last = commands_.back();
  last.varying_count += static_cast<std::uint32_t>(words.size());
  for (const TickWords& some : words) last.depends_on_tick = last.depends_on_tick || some.later != nullptr;
}

PushBytes Tape::push_of(const TapedCommand& command, std::uint64_t ticks) const noexcept {
  PushBytes push = command.push;
  if (ticks == 0) return push;
  for (const TickWords& words : varying_of(command)) {
    if (words.later == nullptr) continue;
    const std::uint64_t value = words.later(words.state, ticks);
    std::memcpy(&push[words.offset], &value, words.size);
  }
  return push;
}

void Tape::record(const TapedCommand& command, std::uint64_t ticks, Commands& commands) const {
  const PushBytes push = push_of(command, ticks);
  if (!command.is_transfer()) {
    return commands.dispatch(command.pipeline, command.groups, std::span(push).first(command.push_size),
                             label_of(command), command.groups_at);
  }
  const TransferArguments transfer = transfer_in(push);
  if (transfer.region.from != 0) return commands.copy({&transfer.region, 1});
  commands.fill(transfer.region.to, transfer.region.size, transfer.word);
}

PushBytes Tape::lasting_push_of(const TapedCommand& command) const noexcept {
  PushBytes push = command.push;
  for (const TickWords& words : varying_of(command)) std::fill_n(&push[words.offset], words.size, std::byte{});
  if (command.is_transfer()) std::fill_n(push.begin(), offsetof(Copy, size), std::byte{});
  return push;
}

bool Tape::matches(const Tape& other) const noexcept {
  return std::ranges::equal(commands_, other.commands_, [&](const TapedCommand& a, const TapedCommand& b) {
    return a.pipeline.object == b.pipeline.object && a.groups == b.groups && a.groups_at == b.groups_at &&
           a.step == b.step && lasting_push_of(a) == other.lasting_push_of(b);
  });
}

}  // namespace throng::detail
