#pragma once

#include "ecs/population/passes.hpp"

namespace throng::detail::ecs {

/// Applies kernels' commands on the device, with the same result as `CommandApplier`, at the sync points where it can.
///
/// If there is room for the most that the commands could add, it records its passes and waits for nothing. Otherwise it
/// first *rehearses* them, and waits for the true counts. It does so too if a command may be aimed at an archetype that
/// needs the host.
class DeviceApplier {
 public:
  DeviceApplier(Coherence& coherence, const CommandQueue& commands, OutputQueue& outputs) noexcept
      : coherence_(coherence), rows_(coherence.rows), commands_(commands), outputs_(outputs) {}

  /// Applies all of the commands, or none. In that case it counts the wait that the host will have, and `reason` says
  /// why, if a kernel on the device gave any.
  bool try_apply();
  [[nodiscard]] std::string_view reason() const noexcept { return plan_.reason; }

 private:
  bool refuse(std::string_view why);
  bool plan_and_apply();
  bool lend_and_apply();
  /// Chooses room for the bounds. False if the budget cannot spare it.
  bool fits(const RowBounds& bounds, bool generous);
  void prepare();
  void count_wait(std::string_view what);

  Coherence& coherence_;
  DeviceRows& rows_;
  const CommandQueue& commands_;
  OutputQueue& outputs_;
  CommandPlan plan_{coherence_, outputs_};
  PlanWords words_;
  Passes passes_{coherence_, plan_, words_};
  Growth growth_;
  std::string what_;
};

}  // namespace throng::detail::ecs
