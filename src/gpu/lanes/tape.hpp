#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "throng/gpu/pipeline.hpp"

#include "gpu/commands/commands.hpp"

namespace throng::detail {

using PushBytes = std::array<std::byte, Dispatch::max_push_bytes>;

/// One dispatch, fill or copy that has been captured.
struct TapedCommand {
  [[nodiscard]] bool is_transfer() const noexcept { return pipeline.object == nullptr; }

  ComputePipeline pipeline;  ///< Empty for a fill or a copy, whose `push` is its `TransferArguments`.
  DeviceAddress groups_at = 0;
  std::uint32_t groups = 0;
  std::uint32_t step = 0;  ///< Barriers stand between steps, and the commands of one step have no order.
  std::uint32_t push_size = 0;
  std::uint32_t label_at = 0;
  std::uint32_t label_size = 0;
  std::uint32_t first_varying = 0;
  std::uint32_t varying_count = 0;
  bool depends_on_tick = false;
  PushBytes push{};
};

/// The commands that one lane has captured, with the barriers between them. It keeps its memory when it is cleared.
class Tape {
 public:
  void clear() noexcept;
  /// Takes the command's pipeline and size. If it throws, the tape has the same commands as before.
  void add(const TapedCommand& command, std::span<const std::byte> push, std::string_view label);
  void add_barrier() noexcept { step_ = commands_.empty() ? 0 : commands_.back().step + 1; }
  /// For the last command.
  void vary(std::span<const TickWords> words);

  [[nodiscard]] std::span<const TapedCommand> commands() const noexcept { return commands_; }
  [[nodiscard]] std::string_view label_of(const TapedCommand& command) const noexcept {
    return std::string_view(labels_).substr(command.label_at, command.label_size);
  }
  /// The command's push constants, so many ticks after it was captured.
  [[nodiscard]] PushBytes push_of(const TapedCommand& command, std::uint64_t ticks) const noexcept;
  /// Records the command by itself, as it is so many ticks later.
  void record(const TapedCommand& command, std::uint64_t ticks, Commands& commands) const;

  /// Whether the two do the same work: they differ only in words that are said to vary, and in where they fill and
  /// copy.
  [[nodiscard]] bool matches(const Tape& other) const noexcept;

 private:
  [[nodiscard]] std::span<const TickWords> varying_of(const TapedCommand& command) const noexcept {
    return std::span(varying_).subspan(command.first_varying, command.varying_count);
  }
  [[nodiscard]] PushBytes lasting_push_of(const TapedCommand& command) const noexcept;

  std::vector<TapedCommand> commands_;
  std::vector<TickWords> varying_;
  std::string labels_;
  std::uint32_t step_ = 0;
};

[[nodiscard]] TransferArguments transfer_in(const PushBytes& push) noexcept;

}  // namespace throng::detail
