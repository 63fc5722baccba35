#include "ecs/common/activity.hpp"

#include "core/fail.hpp"

namespace throng::detail::ecs {

void Activity::raise_parallel(std::string_view action) {
  fail(ErrorCode::invalid_state,
       "cannot {} through the world inside a system; use its parameters, such as Commands, or have it take World&",
       action);
}

void Activity::raise_iterating(std::string_view action) {
  fail(ErrorCode::invalid_state, "cannot {} directly while a system or finalizer is iterating; use Commands", action);
}

void Activity::require_idle(std::string_view action) const {
  if (idle()) return;
  fail(ErrorCode::invalid_state, "cannot {} inside a system, rule or finalizer; do it between steps", action);
}

}  // namespace throng::detail::ecs
