#pragma once

#include <string_view>

#include "ecs/column_slice.hpp"
#include "ecs/world_state.hpp"

namespace throng::detail::ecs {

/// Collects what the CPU is about to read, and brings back what of it is ahead, in one counted wait. One exists at a
/// time, on the world's thread, and no row moves meanwhile. With nothing ahead it does nothing.
class Fetch {
 public:
  explicit Fetch(WorldState& world) noexcept;
  Fetch(const Fetch&) = delete;
  Fetch& operator=(const Fetch&) = delete;
  ~Fetch();

  /// Whether anything is ahead at all.
  explicit operator bool() const noexcept { return coherence_ != nullptr; }

  void want(const ColumnSlice& slice);
  void want(const ComponentState& component, const Filter& filter = {});
  void want_resource(const ComponentState& component);
  /// For finalizers: the row's value, which is about to be removed, if one watches it.
  void want_removed(RowAt at, const ComponentState& component);
  /// The same for all that the row loses on its way to `to`, which is null if it is destroyed.
  void want_removed(RowAt at, const Archetype* to);

  /// `action` stands for who waits, unless a system or finalizer is running. If the device fails, the CPU's copies
  /// stand and this returns.
  void run(std::string_view action);
  /// Starts whole pages on their way instead, and does not wait.
  void send();

 private:
  /// Lands what has come back by itself. Returns whether anything is still wanted.
  bool still_needed() noexcept;
  /// Forgets what needs no download. Returns whether anything is left.
  bool sift() noexcept;
  void count(std::string_view who);
  void download();
  void take(std::span<const ColumnSlice> slices, const Download& download);

  WorldState& world_;
  Coherence* coherence_ = nullptr;
};

/// Makes one value readable, with its page if that is what it takes. Throws inside a parallel system.
void fetch_value(WorldState& world, RowAt at, std::size_t column, std::string_view action);
void fetch_resource(WorldState& world, ResourceValue& resource, std::string_view action);

}  // namespace throng::detail::ecs
