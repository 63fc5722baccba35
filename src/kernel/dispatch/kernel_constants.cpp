#include "kernel/dispatch/kernel_constants.hpp"

#include <algorithm>
#include <cstring>

#include "core/bits.hpp"
#include "gpu/lanes/lanes.hpp"

namespace throng::detail::kernel {

void KernelConstants::clear() noexcept {
  bytes_.clear();
  varying_.clear();
}

void KernelConstants::put(std::span<const std::byte> value, std::uint32_t alignment) {
  const std::size_t at = round_up(bytes_.size(), alignment);
  bytes_.resize(at + value.size());
  std::ranges::copy(value, &bytes_[at]);
}

void KernelConstants::put(TickWords words) {
  const std::uint64_t value = words.later(words.state, 0);
  words.offset = static_cast<std::uint32_t>(bytes_.size());
  put(bytes_of(value).first(words.size), 4);
  varying_.push_back(words);
}

/// An upload cannot be repeated, so in a lane the words that depend on the tick are left out of it and set by fills.
void KernelConstants::spill(Context& context, std::vector<Use>& uses) {
  const bool by_fills = !varying_.empty() && Lanes::of(gpu_of(context)).in_round();
  if (std::exchange(is_filled_in_, by_fills) && !by_fills) spilled_ = UploadedWords("kernel constants");
  std::vector<std::uint32_t>& words = spilled_.draft();
  words.resize(bytes_.size() / 4);
  std::memcpy(words.data(), bytes_.data(), bytes_.size());
  for (const TickWords& some : varying_) {
    if (by_fills) std::fill_n(&words[some.offset / 4], some.size / 4, 0);
  }
  spilled_.publish(context);
  if (by_fills) fill_in_tick_words(context);
  uses.push_back(spilled_.use());
  clear();
  const DeviceAddress address = spilled_.address();
  put(bytes_of(address), 4);
}

void KernelConstants::fill_in_tick_words(Context& context) const {
  Commands& commands = gpu_of(context).commands;
  const Use writing[] = {{spilled_.use().resource, Access::write}};
  commands.declare(writing);
  for (const TickWords& some : varying_) {
    const std::uint64_t value = some.later(some.state, 0);
    for (std::uint32_t at = 0; at < some.size; at += 4) {
      commands.fill(spilled_.address() + some.offset + at, 4, static_cast<std::uint32_t>(value >> at * 8));
      const TickWords word{offsetof(TransferArguments, word), 4, some.later, some.state, at * 8};
      commands.vary({&word, 1});
    }
  }
}

void KernelConstants::announce(Context& context, std::uint32_t offset) const noexcept {
  for (TickWords words : varying_) {
    words.offset += offset;
    gpu_of(context).commands.vary({&words, 1});
  }
}

}  // namespace throng::detail::kernel
