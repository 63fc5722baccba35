#pragma once

#include <memory>
#include <vector>

#include "ecs/output/output_queue.hpp"
#include "ecs/structure/destroyer.hpp"
#include "ecs/structure/move_run.hpp"

namespace throng::detail::ecs {

/// Applies the commands of systems and kernels at a sync point.
///
/// The commands for each entity are first folded into one move, without touching a row. The moves are then made in
/// batches, one for each archetype that they lead to, and the destroys come last.
class CommandApplier {
 public:
  CommandApplier(Storage& storage, Coherence* coherence, MoveRun& run, Destroyer& destroyer, CommandQueue& commands,
                 OutputQueue& outputs) noexcept
      : storage_(storage),
        coherence_(coherence),
        run_(run),
        destroyer_(destroyer),
        commands_(commands),
        outputs_(outputs) {}

  /// Whether any command awaits a sync point.
  [[nodiscard]] bool pending() const noexcept {
    return !doomed_.empty() || outputs_.has_commands() || !commands_.empty();
  }
  /// A command that is refused is left out and noted. If memory runs out, or a strict world would wait, what is not yet
  /// applied stays for next time.
  void apply(FirstFailure& failure);
  void drop_all() noexcept;

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  /// The net effect of all the commands for one entity.
  struct Move {
    Entity entity;
    Archetype* from = nullptr;  ///< Null for a spawn.
    Archetype* to = nullptr;
    const CommandBuffer* buffer = nullptr;  ///< Of its latest command.
    /// While its only command takes a narrow edge, as most do: that edge and the command's values, which a run can take
    /// as they are. It then has no pending values.
    const Edge* edge = nullptr;
    void* const* values = nullptr;
    std::uint32_t first_value = none;
    bool replacing = false;
  };
  /// One of the values that a move will place, in a linked list.
  struct PendingValue {
    Value value;
    std::uint32_t next = none;
  };
  /// Where a holder was linked before the fold, in case the sync point fails.
  struct Undo {
    Links* links = nullptr;
    Links::Position position;
  };

  [[nodiscard]] bool will_live(Entity entity) const noexcept;
  Move& start_move(Entity entity, Archetype* from);
  PendingValue& value_of(Move& move, ComponentState& component);

  void fold_all(FirstFailure& failure);
  void fold(const CommandBuffer& buffer, const CommandBuffer::Command& command, Entity entity);
  const Edge& edge_of(Archetype& from, const CommandBuffer::Command& command);
  void unfold(Move& move);
  void check_values(const Move& move, const Edge& edge, void* const* values);
  void follow(Move& move, const Edge& edge);
  void fold_values(const CommandBuffer& buffer, Move& move, const Edge& edge, void* const* values);
  void fold_removal(Move& move, const Edge& edge);
  void link(const ComponentState& reference, Entity holder, Entity target);
  void doom(Entity entity, const CommandBuffer& buffer);

  void sort_into_batches();
  void make_room();
  void fetch_removed();
  void commit() noexcept;
  void take_edge(const Move& move) noexcept;
  void forget_moves() noexcept;
  void close_buffers() noexcept;
  void destroy_doomed(FirstFailure& failure);
  bool try_destroy(std::span<const Entity> entities);

  Storage& storage_;
  Coherence* coherence_;
  MoveRun& run_;
  Destroyer& destroyer_;
  CommandQueue& commands_;
  OutputQueue& outputs_;

  std::span<CommandBuffer* const> ordered_;
  Provisionals provisionals_;
  /// The edge that a command last took, since the next is most often like it.
  struct {
    const Archetype* from = nullptr;
    const CommandBuffer::Command* command = nullptr;
    const Edge* edge = nullptr;
  } latest_;
  std::vector<Move> moves_;
  std::vector<std::uint32_t> move_by_index_;
  std::vector<PendingValue> values_;
  std::vector<Value> placed_;  // Those of one move.
  std::vector<Undo> undo_;
  std::vector<std::uint32_t> batch_ends_;
  std::vector<const Move*> batched_;
  std::vector<Entity> doomed_;
  std::vector<const CommandBuffer*> doomed_by_;
};

}  // namespace throng::detail::ecs
