#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "throng/ecs/condition.hpp"

#include "ecs/stepping/ticker.hpp"

namespace throng::detail::ecs {

/// One of the worlds that step together.
struct SteppedWorld {
  Ticker* ticker = nullptr;
  std::string_view label{};  ///< If it is not empty, it starts the world's errors.
  bool has_stopped = false;  ///< Set once the condition has held.
};

/// Runs `ticks` ticks of each of these worlds, which have one context or none. A world stops after the first tick at
/// whose end `until` holds, unless that is null. If one fails, the others finish that tick.
///
/// Each world records its ticks into a lane, so that they share their dispatches. Once all the lanes are steady, the
/// device repeats them, and tests the condition by itself.
void step_together(std::span<SteppedWorld> worlds, std::int64_t ticks, const Condition* until);

}  // namespace throng::detail::ecs
