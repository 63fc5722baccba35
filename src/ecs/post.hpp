#pragma once

#include <list>
#include <vector>

#include "ecs/command_buffer.hpp"
#include "ecs/parcel.hpp"

namespace throng::detail::ecs {

struct System;

/// Holds what kernels have produced until the tick at which it is due, and then turns it into commands and events.
class Post {
 public:
  explicit Post(WorldState& world) noexcept : world_(world) {}

  /// Throws if so many parcels of this tick are waiting that the program cannot be stepping.
  void require_room() const;
  /// An empty parcel for the system's present run. It is forgotten unless `send` comes before the next `draft`.
  Parcel& draft(const System& system, std::uint32_t latency);
  /// A parcel that is due lands at once, and throws its failure if it has one.
  void send();

  /// The start of a tick: forgets the last one's events, and lands what is due. Returns whether anything was. One
  /// failure tells of every parcel that was lost.
  bool land_due(FirstFailure& failure);
  /// One `Event` of the type after another.
  [[nodiscard]] std::span<const std::byte> events(const ComponentState& type) const noexcept;

  /// For a snapshot: the parcels on their way, in the order that they will land in, and none of them on the device.
  const std::list<Parcel>& collect_all();
  void replace(std::list<Parcel>& parcels) noexcept;

 private:
  void land(std::list<Parcel>::iterator parcel);
  void forget_idle_spares() noexcept;
  void give_commands(const Parcel& parcel, CommandBuffer& buffer);
  void give_events(const Parcel& parcel);

  WorldState& world_;
  std::list<Parcel> waiting_;  // By `order`.
  std::list<Parcel> spare_;    // Each keeps its label, and its memory for that system.
  std::uint32_t delayed_this_tick_ = 0;
  std::vector<std::vector<std::uint64_t>> events_;  // By component.

  // Scratch.
  std::vector<ComponentId> ids_;
  std::vector<const void*> values_;
  std::vector<std::size_t> sizes_;
};

}  // namespace throng::detail::ecs
