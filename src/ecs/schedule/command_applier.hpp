#pragma once

#include <vector>

#include "ecs/output/output_queue.hpp"
#include "ecs/schedule/command_folder.hpp"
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
        folder_(storage, provisionals_),
        leaving_(storage),
        arrivals_(storage, coherence) {}

  /// Whether any command awaits a sync point.
  [[nodiscard]] bool pending() const noexcept {
    return !folder_.doomed.entities.empty() || outputs_.has_commands() || !commands_.empty();
  }
  /// A command that is refused is left out and noted. If memory runs out, or a strict world would wait, what is not yet
  /// applied stays for next time.
  void apply(FirstFailure& failure);
  void drop_all() noexcept;

 private:
  using Move = CommandFolder::Move;
  using Route = CommandFolder::Route;

  /// Moves for which room is made together.
  struct Batch {
    const Route* first = nullptr;
    std::size_t count = 0;
    bool replacing = false;
  };

  void sort_moves();
  void batch_routes();
  void make_room();
  void fetch_removed();
  void commit() noexcept;
  void write_in_place(const Move& move) noexcept;
  void append(const Move& move, RowAt from) noexcept;
  void place(const Move& move, Gap gap) noexcept;
  void forget_sorting() noexcept;
  void close_buffers() noexcept;
  void destroy_doomed(FirstFailure& failure);
  bool try_destroy(std::span<const Entity> entities);

  Storage& storage_;
  Coherence* coherence_;
  Executor& executor_;
  Destroyer& destroyer_;
  CommandQueue& commands_;
  OutputQueue& outputs_;

  Provisionals provisionals_;
  CommandFolder folder_;
  std::vector<Value> placed_;  // Those of one move.
  std::vector<Batch> batches_;
  // The moves by kind, other than the spawns that run no hooks.
  std::vector<const Move*> staying_;
  std::vector<const Move*> hooked_;
  RowSorter leaving_;
  ArrivalBatch arrivals_;
  std::vector<RowMove> fillers_;
};

}  // namespace throng::detail::ecs
