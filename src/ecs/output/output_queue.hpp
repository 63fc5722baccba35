#pragma once

#include <list>
#include <vector>

#include "ecs/commands/command_queue.hpp"
#include "ecs/common/first_failure.hpp"
#include "ecs/output/event_log.hpp"
#include "ecs/systems/system.hpp"

namespace throng::detail::ecs {

/// Holds kernels' commands and events from the tick that made them until the tick at which they apply. An output
/// *lands* when it is sent, or with a latency at the start of a later tick. Its events can then be read from the log,
/// and its commands are applied at the next sync point.
class OutputQueue {
 public:
  /// How many command buffers are open, and how many landed outputs have commands, at one moment.
  struct Mark {
    std::size_t buffers = 0;
    std::size_t outputs = 0;

    friend bool operator==(const Mark&, const Mark&) = default;
  };

  OutputQueue(Coherence* coherence, const Timeline& timeline, CommandQueue& commands) noexcept
      : log(coherence, timeline, spare_), coherence_(coherence), timeline_(timeline), commands_(commands) {}

  /// Before a run that will send an output. Throws if so many of this tick are delayed that the program cannot be
  /// stepping.
  void make_room();
  /// An empty output for the system's present run. It is forgotten unless `send` comes before the next `draft`.
  KernelOutput& draft(const System& system, std::uint32_t latency);
  void send() noexcept;
  /// The start of a tick: lands the delayed outputs that are due, and returns whether there were any.
  bool land_due();
  /// Called once the world's tick has risen.
  void end_tick() noexcept;

  [[nodiscard]] bool has_delayed() const noexcept { return !delayed_.empty(); }
  /// Whether the commands of any landed output await a sync point.
  [[nodiscard]] bool has_commands() const noexcept { return !commanding_.empty(); }
  [[nodiscard]] Mark mark() const noexcept { return {commands_.open_count(), commanding_.size()}; }
  /// For user code that has failed: drops the commands of the systems and kernels that it ran since the mark.
  void drop_commands_since(Mark earlier) noexcept {
    commands_.drop_from(earlier.buffers);
    drop_commands_from(earlier.outputs);
  }

  /// The landed outputs whose commands await a sync point, in the order of landing.
  [[nodiscard]] std::span<const std::list<KernelOutput>::iterator> commanding() const noexcept { return commanding_; }
  /// Whether the events or the delayed commands of any run since `clock` can name an entity.
  [[nodiscard]] bool may_name_entities_since(std::uint64_t clock) const noexcept;

  /// The steps of a sync point on the host. The first waits for the device, and notes what went wrong there. If memory
  /// runs out, the rest of the commands stay.
  void give_commands(FirstFailure& failure);
  void resolve_entities(const Provisionals& provisionals);
  void settle_commands() noexcept;

  /// For a snapshot: the delayed outputs, in the order that they will land in. None of them, nor of the log's, is left
  /// on the device.
  const std::list<KernelOutput>& collect_all();
  /// The last two are the log's.
  void replace(std::list<KernelOutput>& delayed, std::list<KernelOutput>& landed,
               std::vector<EventLog::Cursor>& cursors) noexcept;

  EventLog log;

 private:
  using OutputList = std::list<KernelOutput>;

  void drop_commands_from(std::size_t count) noexcept;
  void land(OutputList& from, OutputList::iterator output) noexcept;
  void record_commands(const KernelOutput& output, CommandBuffer& buffer);

  Coherence* coherence_;
  const Timeline& timeline_;
  CommandQueue& commands_;
  OutputList delayed_;                            // By `order`.
  OutputList spare_;                              // Each keeps its label, and its memory for that system.
  std::vector<OutputList::iterator> commanding_;  // In the log.
  std::size_t given_ = 0;                         // Of those, to the commands.
  std::uint32_t delayed_this_tick_ = 0;

  // Scratch.
  std::vector<ComponentId> ids_;
  std::vector<const void*> values_;
};

}  // namespace throng::detail::ecs
