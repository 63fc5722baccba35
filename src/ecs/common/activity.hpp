#pragma once

#include <cstdint>
#include <string_view>

namespace throng::detail::ecs {

/// What a world is in the middle of, and so which calls it must refuse for now.
struct Activity {
  /// Whether no system, rule or finalizer is running.
  [[nodiscard]] bool idle() const noexcept { return running == 0 && iterating == 0; }

  // Each check refuses all that the ones before it refuse. `action` completes "cannot".

  /// Throws while systems run on workers.
  void require_own_thread(std::string_view action) const {
    if (parallel != 0) raise_parallel(action);
  }
  /// Throws while rows must not move.
  void require_no_iteration(std::string_view action) const {
    if (iterating != 0) [[unlikely]] {
      raise_iterating(action);
    }
  }
  /// Throws inside any system, rule or finalizer.
  void require_idle(std::string_view action) const;

  std::uint32_t iterating = 0;  ///< Rows must stay where they are.
  std::uint32_t parallel = 0;   ///< Other threads may be reading the world.
  std::uint32_t running = 0;    ///< User code has been called, and has not returned.
  std::string_view caller;      ///< The label of the system or finalizer that has this thread, if any.

 private:
  [[noreturn]] static void raise_parallel(std::string_view action);
  [[noreturn]] static void raise_iterating(std::string_view action);
};

/// Raises one of an `Activity`'s counters for as long as it lives.
class DepthScope {
 public:
  explicit DepthScope(std::uint32_t& depth) noexcept : depth_(depth) { ++depth_; }
  DepthScope(const DepthScope&) = delete;
  DepthScope& operator=(const DepthScope&) = delete;
  ~DepthScope() { --depth_; }

 private:
  std::uint32_t& depth_;
};

/// Sets `Activity::caller` for as long as it lives, so that waits for the GPU are counted against that system or
/// finalizer.
class CallerScope {
 public:
  CallerScope(std::string_view& caller, std::string_view label) noexcept : caller_(caller), outer_(caller) {
    caller_ = label;
  }
  CallerScope(const CallerScope&) = delete;
  CallerScope& operator=(const CallerScope&) = delete;
  ~CallerScope() { caller_ = outer_; }

 private:
  std::string_view& caller_;
  std::string_view outer_;
};

}  // namespace throng::detail::ecs
