#pragma once

#include "ecs/commands/command_buffer.hpp"

namespace throng::detail::ecs {

/// Hands out a `CommandBuffer` to each task that gives commands, and keeps the buffers in order until a sync point has
/// applied them. Buffers are reused, so a steady step allocates nothing.
class CommandQueue {
 public:
  explicit CommandQueue(Storage& storage);

  /// The buffer of `World::commands`.
  [[nodiscard]] CommandBuffer& direct() const noexcept { return *buffers_.front(); }
  [[nodiscard]] CommandBuffer& buffer(std::size_t number) const noexcept { return *buffers_[number]; }
  /// The first of `count` places in the order of application, after all that were taken before.
  std::uint64_t take_order(std::size_t count) noexcept { return std::exchange(next_order_, next_order_ + count); }
  /// The number of the first of `count` empty buffers for one system's tasks.
  std::size_t open(std::size_t count, CommandBuffer::Mode mode, std::uint64_t order, std::string_view label);

  [[nodiscard]] std::size_t open_count() const noexcept { return open_; }
  [[nodiscard]] bool empty() const noexcept;

  /// Gives ids to the spawns that lack one, and returns the buffers that have commands, in the order of application.
  std::span<CommandBuffer* const> take_ids();
  /// Empties and closes the buffers, whose commands have been applied or dropped.
  void close() noexcept;
  void drop_all() noexcept;
  /// Drops the commands of the buffers that were opened since `open_count` was `number`.
  void drop_from(std::size_t number) noexcept;
  /// Drops the commands that point into a library, which only a sync point that ran out of memory leaves behind.
  void drop_typed() noexcept;

  /// The first of `count` generations for provisional entities, none of which has been given out lately.
  std::uint32_t take_serials(std::uint32_t count) noexcept;
  /// The next of those. A snapshot keeps it, since it shows in provisional entities.
  std::uint32_t next_serial = 1;

 private:
  std::span<const std::unique_ptr<CommandBuffer>> open_buffers() const noexcept { return {buffers_.data(), open_}; }

  Storage& storage_;
  std::vector<std::unique_ptr<CommandBuffer>> buffers_;
  std::size_t open_ = 1;
  std::uint64_t next_order_ = 1;
  std::vector<CommandBuffer*> ordered_;
};

}  // namespace throng::detail::ecs
