#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "gpu/lanes/tape.hpp"
#include "gpu/pipeline_state.hpp"

namespace throng::detail {

/// Records several tapes side by side, which must not depend on each other. Their steps share barriers, and the
/// dispatches of one pipeline in one step become one dispatch, as do the fills and copies.
class Lockstep {
 public:
  struct Lane {
    const Tape* tape = nullptr;
    DeviceAddress switch_at = 0;  ///< If not null, the lane's commands do nothing once the word here is not zero.
  };

  explicit Lockstep(Gpu& gpu) noexcept : gpu_(gpu) {}

  /// Works out what to merge, and makes the pipelines for that. False if a lane has a switch, and a command that cannot
  /// obey one. The tapes must stay as they are while the plan is used.
  [[nodiscard]] bool plan(std::span<const Lane> lanes);
  /// How many rounds' tables are worth sending together.
  [[nodiscard]] std::uint64_t rounds_at_once() const noexcept;
  /// Sends the tables for `count` rounds, of which the first is `first` ticks after the tapes were captured.
  void send_tables(std::uint64_t first, std::uint64_t count);
  /// Records one of those rounds, after a barrier.
  void record(std::uint64_t ticks);
  void drop_tables() noexcept { tables_ = {}; }

 private:
  /// One command of one lane.
  struct Member {
    Lane lane;
    const TapedCommand* command = nullptr;
    const void* shader = nullptr;  // Null for a transfer that no shader can do.
    std::uint32_t groups = 0;
    std::uint32_t size_class = 0;
    std::uint32_t number = 0;
  };
  /// Members that can be one dispatch, and if `pipeline` is set, are.
  struct Batch {
    std::span<const Member> members;
    ComputePipeline pipeline;
    std::uint32_t groups = 0;
    bool depends_on_tick = false;  // It has a table for each round.
    std::uint64_t table_at = 0;
  };

  void list_members(std::span<const Lane> lanes);
  [[nodiscard]] bool add_batch(std::span<const Member> members);
  [[nodiscard]] std::uint64_t table_offset(const Batch& batch, std::uint64_t ticks) const noexcept;
  void write_table(const Batch& batch, std::uint64_t ticks, std::byte* tables) const noexcept;

  Gpu& gpu_;
  std::optional<PipelineState> transfer_;
  std::vector<Member> members_;
  std::vector<Batch> batches_;
  std::uint64_t lasting_bytes_ = 0;  // Of the tables that serve every round,
  std::uint64_t round_bytes_ = 0;    // and of the others.
  Allocation tables_;
  std::uint64_t first_round_ = 0;
};

}  // namespace throng::detail
