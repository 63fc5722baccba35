#pragma once

#include <memory>
#include <vector>

#include "ecs/output/output_queue.hpp"
#include "ecs/structure/arrival_batch.hpp"
#include "ecs/structure/destroyer.hpp"

namespace throng::detail::ecs {

/// Applies the commands of systems and kernels at a sync point.
///
/// The commands for each entity are first folded into one move, without touching a row. Rows then change in an order
/// that needs no serial pass, so that shaders can give the same result; docs/ecs.md states it. Moves that run hooks
/// follow one by one, and the destroys come last.
class CommandApplier {
 public:
  CommandApplier(Storage& storage, Coherence* coherence, Executor& executor, Destroyer& destroyer,
                 CommandQueue& commands, OutputQueue& outputs) noexcept
      : storage_(storage),
        coherence_(coherence),
        executor_(executor),
        destroyer_(destroyer),
        commands_(commands),
        outputs_(outputs),
        leaving_(storage),
        arrivals_(storage, coherence) {}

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
    /// While its only command takes a plain edge, as most do: that edge and the command's values, which are copied
    /// as they are. It then has no pending values.
    const Edge* edge = nullptr;
    void* const* values = nullptr;
    std::uint32_t first_value = none;
    std::uint32_t place = nowhere;  ///< Before the sync point.
  };
  /// Moves for which room is made together.
  struct Batch {
    const Move* first = nullptr;
    std::size_t count = 0;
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
  Move& start_move(Entity entity, std::uint32_t place);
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

  [[nodiscard]] bool replaces(const Move& move) const noexcept;
  void sort_moves();
  void make_room();
  void fetch_removed();
  void commit() noexcept;
  void write_in_place(const Move& move) noexcept;
  void append(const Move& move) noexcept;
  void place(const Move& move, Gap gap) noexcept;
  void forget_moves() noexcept;
  void close_buffers() noexcept;
  void destroy_doomed(FirstFailure& failure);
  bool try_destroy(std::span<const Entity> entities);

  Storage& storage_;
  Coherence* coherence_;
  Executor& executor_;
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
  std::vector<Move> moves_;  // The spawns come first.
  std::vector<std::uint32_t> move_by_index_;
  std::vector<PendingValue> values_;
  std::vector<Value> placed_;  // Those of one move.
  std::vector<Undo> undo_;
  std::vector<Batch> batches_;
  // The moves by kind, other than the spawns that run no hooks.
  std::vector<const Move*> staying_;
  std::vector<const Move*> hooked_;
  RowSorter leaving_;
  ArrivalBatch arrivals_;
  std::vector<RowMove> fillers_;
  std::vector<Entity> doomed_;
  std::vector<const CommandBuffer*> doomed_by_;
};

}  // namespace throng::detail::ecs
