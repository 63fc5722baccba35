#include "ecs/commands/command_queue.hpp"

#include <tuple>

namespace throng::detail::ecs {

CommandQueue::CommandQueue(Storage& storage) : storage_(storage) {
  buffers_.push_back(std::make_unique<CommandBuffer>(storage));
}

std::size_t CommandQueue::open(std::size_t count, CommandBuffer::Mode mode, std::uint64_t order,
                               std::string_view label) {
  while (buffers_.size() < open_ + count) buffers_.push_back(std::make_unique<CommandBuffer>(storage_));
  for (std::size_t number = open_; number < open_ + count; ++number) {
    CommandBuffer& opened = *buffers_[number];
    opened.label = label;
    opened.mode = mode;
    opened.order = order;
    opened.serial = take_serials(1);
    opened.number = number;
  }
  return std::exchange(open_, open_ + count);
}

std::uint32_t CommandQueue::take_serials(std::uint32_t count) noexcept {
  if (std::uint64_t{next_serial} + count >= 1u << 31) next_serial = 1;
  const std::uint32_t first = next_serial;
  next_serial = std::min(first + count, (1u << 31) - 1);
  return first;
}

void CommandQueue::drop_from(std::size_t number) noexcept {
  for (std::size_t at = open_; at-- > number;) buffers_[at]->drop();
}

void CommandQueue::drop_typed() noexcept {
  for (std::size_t number = 0; number < open_; ++number) {
    if (buffers_[number]->mode != CommandBuffer::Mode::lasting) buffers_[number]->drop();
  }
}

std::span<CommandBuffer* const> CommandQueue::take_ids() {
  ordered_.clear();
  std::size_t wanted = 0;
  for (const auto& buffer : open_buffers()) {
    if (!buffer->commands.empty()) ordered_.push_back(buffer.get());
    wanted += static_cast<std::size_t>(std::ranges::count(buffer->spawned, Entity{}));
  }
  std::ranges::sort(ordered_, {}, [](const CommandBuffer* buffer) { return std::tie(buffer->order, buffer->number); });
  storage_.reserve_entities(wanted);
  for (CommandBuffer* buffer : ordered_) {
    for (Entity& entity : buffer->spawned) {
      if (!entity) entity = storage_.entities.take();
    }
  }
  return ordered_;
}

bool CommandQueue::empty() const noexcept {
  return std::ranges::all_of(open_buffers(), [](const auto& buffer) { return buffer->commands.empty(); });
}

void CommandQueue::drop_all() noexcept {
  for (const auto& buffer : open_buffers()) buffer->drop();
}

void CommandQueue::close() noexcept {
  for (const auto& buffer : open_buffers()) buffer->clear();
  open_ = 1;
}

}  // namespace throng::detail::ecs
