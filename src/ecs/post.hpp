#pragma once

#include <list>
#include <vector>

#include "ecs/command_buffer.hpp"
#include "ecs/event_log.hpp"

namespace throng::detail::ecs {

class Provisionals;
struct System;

/// Takes kernels' output to the world. A parcel *lands* when it is sent, or with a latency at the start of a later
/// tick. Its events can then be read from the log, and its commands are applied at the next sync point.
class Post {
 public:
  explicit Post(WorldState& world) noexcept : log(world, spare_), world_(world) {}

  /// Before a run that will send a parcel. Throws if so many of this tick are delayed that the program cannot be
  /// stepping.
  void make_room();
  /// An empty parcel for the system's present run. It is forgotten unless `send` comes before the next `draft`.
  Parcel& draft(const System& system, std::uint32_t latency);
  void send() noexcept;
  /// The start of a tick: lands the delayed parcels that are due, and returns whether there were any.
  bool land_due();
  /// Called once the world's tick has risen.
  void end_tick() noexcept;

  /// How many landed parcels' commands await a sync point.
  [[nodiscard]] std::size_t commands_waiting() const noexcept { return commanding_.size(); }
  /// Drops the commands of those that have landed since `commands_waiting` was `count`.
  void drop_commands_from(std::size_t count) noexcept;
  /// The steps of a sync point. The first waits for the device, and notes what went wrong there. If memory runs out,
  /// the rest of the commands stay.
  void give_commands(FirstFailure& failure);
  void resolve_entities(const Provisionals& provisionals);
  void settle_commands() noexcept;

  /// For a snapshot: the delayed parcels, in the order that they will land in. None of them, nor of the log's, is left
  /// on the device.
  const std::list<Parcel>& collect_all();
  /// The last two are the log's.
  void replace(std::list<Parcel>& delayed, std::list<Parcel>& landed, std::vector<EventLog::Cursor>& cursors) noexcept;

  EventLog log;

 private:
  using Parcels = std::list<Parcel>;

  void land(Parcels& from, Parcels::iterator parcel) noexcept;
  void record_commands(const Parcel& parcel, CommandBuffer& buffer);

  WorldState& world_;
  Parcels delayed_;                            // By `order`.
  Parcels spare_;                              // Each keeps its label, and its memory for that system.
  std::vector<Parcels::iterator> commanding_;  // In the log.
  std::size_t given_ = 0;                      // Of those, to the playback.
  std::uint32_t delayed_this_tick_ = 0;

  // Scratch.
  std::vector<ComponentId> ids_;
  std::vector<const void*> values_;
};

}  // namespace throng::detail::ecs
