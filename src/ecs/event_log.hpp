#pragma once

#include <list>
#include <string>
#include <vector>

#include "ecs/parcel.hpp"

namespace throng::detail::ecs {

struct WorldState;

/// Keeps the output that has landed in this tick and the one before, and gives each reader each event in it once.
/// Events stay in their parcels, so those that nobody reads are never waited for.
class EventLog {
 public:
  using Parcels = std::list<Parcel>;

  /// How far one reader has come in the events of one type.
  struct Cursor {
    std::string reader;  ///< The label of a system or finalizer. Empty for the program itself.
    const ComponentState* type = nullptr;
    /// It was last given the parcels whose `sequence` is above `begin` and at most `end`.
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    bool current = false;  ///< Nothing has happened since, so it is given the same again.
    bool filled = false;
    std::uint64_t tick = 0;             ///< Of its last read.
    std::vector<std::uint64_t> events;  ///< One `Event` after another, if it is `filled`.
  };

  /// Parcels that are done with go to the end of `spares`.
  EventLog(WorldState& world, Parcels& spares) noexcept : world_(world), spares_(spares) {}

  /// Keeps what is held within its limits. Called before a parcel is made.
  void make_room();
  /// Gives a new parcel that has no crate that of a recent run of its system, if that has been emptied.
  void pass_crate_to(Parcel& next) noexcept;
  void add(Parcels& from, Parcels::iterator parcel) noexcept;
  /// For a parcel whose commands have been applied or dropped.
  void settle(Parcels::iterator parcel) noexcept;
  /// Waits for a parcel of this log, and takes its letters. The caller then checks for faults.
  void collect(Parcel& parcel);

  /// From now on no reader is given again what it has had.
  void move_readers_on() noexcept;
  void move_on(std::string_view reader) noexcept;
  /// Called once the world's tick has risen.
  void end_tick() noexcept;
  [[nodiscard]] std::span<const std::byte> read(const ComponentState& type, std::string_view reader);

  [[nodiscard]] Parcels& parcels() noexcept { return parcels_; }
  [[nodiscard]] std::span<const Cursor> cursors() const noexcept { return cursors_; }
  /// For a snapshot, whose parcels have the sequence numbers from one on.
  void replace(Parcels& parcels, std::vector<Cursor>& cursors) noexcept;

 private:
  /// The newest parcel with events of a type that had to go before its time.
  struct Loss {
    const ComponentState* type = nullptr;
    std::uint64_t sequence = 0;
    std::uint64_t tick = 0;
  };

  Cursor& cursor_of(const ComponentState& type, std::string_view reader);
  void report_loss(Cursor& cursor);
  std::uint64_t fill(Cursor& cursor, std::uint64_t begin, std::uint64_t end);
  void move_on_for(const Parcel& parcel) noexcept;
  [[nodiscard]] bool all_have_read(const Parcel& parcel, const ComponentState* type) const noexcept;
  [[nodiscard]] bool must_drop_oldest() const noexcept;
  [[nodiscard]] Crate take_crate(Parcel& parcel) noexcept;
  void count(const Parcel& parcel) noexcept;
  void release(Parcels::iterator parcel) noexcept;

  WorldState& world_;
  Parcels& spares_;
  Parcels parcels_;  // By `sequence`.
  std::vector<Cursor> cursors_;
  std::vector<Loss> losses_;
  std::uint64_t sequence_ = 0;
  struct {
    std::uint64_t events = 0;
    std::uint64_t crates = 0;
  } held_;  // The parcels' bytes.
};

}  // namespace throng::detail::ecs
