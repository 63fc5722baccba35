#pragma once

#include <list>
#include <string>
#include <vector>

#include "ecs/common/timeline.hpp"
#include "ecs/output/kernel_output.hpp"

namespace throng::detail::ecs {

/// Serves `World::events`: it keeps the kernel output that has landed in this tick and the one before, and gives each
/// reader each event in it once. Events stay in their outputs until they are read, so those that nobody reads are never
/// waited for.
class EventLog {
 public:
  using OutputList = std::list<KernelOutput>;

  /// How far one reader has come in the events of one type.
  struct Cursor {
    std::string reader;  ///< The label of a system or finalizer. Empty for the program itself.
    const ComponentState* type = nullptr;
    /// It was last given the outputs whose `sequence` is above `begin` and at most `end`.
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    bool current = false;  ///< Nothing has happened since, so it is given the same again.
    bool filled = false;
    std::uint64_t tick = 0;             ///< Of its last read.
    std::vector<std::uint64_t> events;  ///< One `Event` after another, if it is `filled`.
  };

  /// Outputs that are done with go to the end of `spares`.
  EventLog(Coherence* coherence, const Timeline& timeline, OutputList& spares) noexcept
      : coherence_(coherence), timeline_(timeline), spares_(spares) {}

  /// Keeps what is held within its limits. Called before an output is made.
  void make_room();
  /// Gives a new output that has no buffer that of a recent run of its system, if that has been emptied.
  void pass_buffer_to(KernelOutput& next) noexcept;
  void add(OutputList& from, OutputList::iterator output) noexcept;
  /// For an output whose commands have been applied or dropped.
  void settle(OutputList::iterator output) noexcept;
  /// Waits for an output of this log, and takes its records. The caller then checks for faults.
  void collect(KernelOutput& output);

  /// From now on no reader is given again what it has had.
  void move_readers_on() noexcept;
  void move_on(std::string_view reader) noexcept;
  /// Called once the world's tick has risen.
  void end_tick() noexcept;
  /// With `commands_pending`, it stops before an event that names a provisional entity, which a sync point will
  /// replace.
  [[nodiscard]] std::span<const std::byte> read(const ComponentState& type, std::string_view reader,
                                                bool commands_pending);

  [[nodiscard]] OutputList& outputs() noexcept { return outputs_; }
  [[nodiscard]] const OutputList& outputs() const noexcept { return outputs_; }
  [[nodiscard]] std::span<const Cursor> cursors() const noexcept { return cursors_; }
  /// For a snapshot, whose outputs have the sequence numbers from one on.
  void replace(OutputList& outputs, std::vector<Cursor>& cursors) noexcept;

 private:
  /// The newest output with events of one type that was dropped early, to stay within the limits.
  struct Loss {
    const ComponentState* type = nullptr;
    std::uint64_t sequence = 0;
    std::uint64_t tick = 0;
  };

  Cursor& cursor_of(const ComponentState& type, std::string_view reader);
  void report_loss(Cursor& cursor);
  std::uint64_t fill(Cursor& cursor, std::uint64_t begin, std::uint64_t end, bool commands_pending);
  void move_on_for(const KernelOutput& output) noexcept;
  [[nodiscard]] bool all_have_read(const KernelOutput& output, const ComponentState* type) const noexcept;
  [[nodiscard]] bool must_drop_oldest() const noexcept;
  [[nodiscard]] OutputBuffer take_buffer(KernelOutput& output) noexcept;
  void count(const KernelOutput& output) noexcept;
  void release(OutputList::iterator output) noexcept;

  Coherence* coherence_;
  const Timeline& timeline_;
  OutputList& spares_;
  OutputList outputs_;  // By `sequence`.
  std::vector<Cursor> cursors_;
  std::vector<Loss> losses_;
  std::uint64_t sequence_ = 0;
  struct {
    std::uint64_t events = 0;
    std::uint64_t buffers = 0;
  } held_;  // The outputs' bytes.
};

}  // namespace throng::detail::ecs
