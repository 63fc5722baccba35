#pragma once

#include <cstdint>

#include "throng/ecs/condition.hpp"

#include "ecs/device/coherence.hpp"

namespace throng::detail::ecs {

/// What the device has found in testing one world's condition.
struct Verdict {
  std::uint32_t stopped = 0;  ///< By the last test. It is also the switch of the world's lane.
  std::uint32_t tests = 0;
};

/// Tests a `Condition` in one world, on whichever processor has the resource's newest value. The number's bits are
/// turned into a *key* that rises with it, and the condition into a range of keys, so both give the same answer.
class StopCheck {
 public:
  /// Throws for a condition that names no 32-bit number.
  StopCheck(Storage& storage, Coherence* coherence, const Condition& condition);

  /// Throws if the resource is not set.
  [[nodiscard]] bool is_for_device() const;
  [[nodiscard]] bool holds_on_host() const noexcept;
  /// Counts a wait for its verdict, or throws in a strict world. `record` does so too.
  void count_wait() const;
  /// Records the test after a barrier. It updates the `Verdict` at `verdict`, and copies that to `report`.
  void record(DeviceAddress verdict, DeviceAddress report) const;

 private:
  /// As in stop_check.comp.
  struct Keys {
    [[nodiscard]] std::uint32_t of(std::uint32_t bits) const noexcept {
      return bits ^ (bits >> 31 != 0 ? flip_if_negative : flip);
    }

    std::uint32_t flip = 0;
    std::uint32_t flip_if_negative = 0;
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    std::uint32_t outside = 0;  // Whether the condition holds for the other keys instead.
    std::uint32_t unused = 0;
  };

  [[nodiscard]] static Keys keys_for(Scalar type, const Condition& condition);

  Storage* storage_;
  Coherence* coherence_;
  ComponentState* resource_;
  std::uint32_t offset_;
  Keys keys_;
};

}  // namespace throng::detail::ecs
