#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ecs/schedule/scheduler.hpp"
#include "ecs/stepping/history.hpp"

namespace throng::detail::ecs {

/// Runs one world's ticks and keeps their histories. It also does the host's part of ticks that the device repeats.
class Ticker {
 public:
  Ticker(Storage& stored, Coherence* device, Timeline& timeline, OutputQueue& outputs, Scheduler& scheduler) noexcept
      : storage(stored), coherence(device), timeline_(timeline), outputs_(outputs), scheduler_(scheduler) {}

  /// A step of the default schedule.
  void tick();

  /// Whether a tick gives the host nothing to do but record commands, as far as the systems' declarations tell.
  [[nodiscard]] bool is_all_on_device() const;
  /// For a world that is: makes room for the last tick to be repeated, and returns how often it can be, up to `ticks`.
  [[nodiscard]] std::uint64_t expect_repeats(std::uint64_t ticks);
  /// The device has been given the last tick's commands so many times more, so they now stand for the last of those.
  void note_repeats(std::uint64_t ticks) noexcept;

  // As `AnyWorld::record`, `stop_recording` and `history_bytes`.
  void record(ComponentState& resource);
  void stop_recording(const ComponentState& resource);
  [[nodiscard]] std::span<const std::byte> history(const ComponentState* resource, std::string_view name);

  Storage& storage;
  Coherence* const coherence;

 private:
  Timeline& timeline_;
  OutputQueue& outputs_;
  Scheduler& scheduler_;
  std::vector<History> histories_;
};

}  // namespace throng::detail::ecs
