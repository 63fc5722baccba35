#pragma once

#include <string_view>

#include "ecs/device/coherence.hpp"

namespace throng::detail::ecs {

/// Reads back from the device the values that the CPU is about to use, in one counted wait: name them with `want`, then
/// `run`. Only one exists at a time, on the world's thread, and no row moves meanwhile. With nothing ahead it does
/// nothing.
class Fetch {
 public:
  /// `coherence` is null for a world with no context, here and in the functions below.
  explicit Fetch(Coherence* coherence) noexcept
      : coherence_(coherence != nullptr && coherence->any_ahead() ? coherence : nullptr) {}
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

  Coherence* coherence_;  // Null if nothing is ahead.
};

/// Makes one value readable, with its page if that is what it takes. Throws inside a parallel system.
void fetch_value(Coherence* coherence, RowAt at, std::size_t column, std::string_view action);
void fetch_resource(Coherence* coherence, ResourceValue& resource, std::string_view action);

/// Brings the pages on which the device is ahead back to the CPU, as a counted wait. If the device is lost, the
/// CPU's copies stand.
void fetch_pages(Coherence* coherence, Mirror& mirror, std::span<const std::uint32_t> pages, std::string_view who);

/// Brings back a component's values in the entities that pass the filter, as a counted wait.
void fetch_component(Coherence* coherence, const ComponentState& component, const Filter& filter, std::string_view who);

}  // namespace throng::detail::ecs
