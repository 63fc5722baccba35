#pragma once

#include <memory>
#include <vector>

#include "ecs/command_buffer.hpp"
#include "ecs/provisionals.hpp"

namespace throng::detail::ecs {

/// Hands out command buffers, and applies them at a sync point.
///
/// The commands for each entity are first folded into one move, without touching a row. The moves are then made in
/// batches, one for each archetype that they lead to, and the destroys come last.
class CommandQueue {
 public:
  explicit CommandQueue(WorldState& world);

  /// The buffer of `World::commands`.
  [[nodiscard]] CommandBuffer& direct() const noexcept { return *buffers_.front(); }
  [[nodiscard]] CommandBuffer& buffer(std::size_t number) const noexcept { return *buffers_[number]; }
  /// The first of `count` places in the order of application, after all that were taken before.
  std::uint64_t take_order(std::size_t count) noexcept { return std::exchange(next_order_, next_order_ + count); }
  /// The number of the first of `count` empty buffers for one system's tasks.
  std::size_t open(std::size_t count, CommandBuffer::Mode mode, std::uint64_t order, std::string_view label);

  [[nodiscard]] std::size_t open_count() const noexcept { return open_; }
  [[nodiscard]] bool pending() const noexcept;
  /// A command that is refused is left out and noted. If memory runs out, or a strict world would wait, what is not yet
  /// applied stays for next time.
  void apply(FirstFailure& failure);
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
  static constexpr std::uint32_t none = UINT32_MAX;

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
  struct PendingValue {
    Value value;
    std::uint32_t next = none;
  };
  struct Undo {
    Links* links = nullptr;
    Links::Position position;
  };

  void take_ids();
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

  WorldState& world_;
  std::vector<std::unique_ptr<CommandBuffer>> buffers_;
  std::size_t open_ = 1;
  std::uint64_t next_order_ = 1;

  std::vector<CommandBuffer*> ordered_;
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
  std::vector<Undo> undo_;
  std::vector<std::uint32_t> batch_starts_;
  std::vector<const Move*> batched_;
  std::vector<Entity> doomed_;
  std::vector<const CommandBuffer*> doomed_by_;
};

}  // namespace throng::detail::ecs
