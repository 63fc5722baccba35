#pragma once

namespace throng::detail {

/// Marks the thread as running a user's code that other threads may be running beside, and so as one that must not use
/// a context. It is for what such code can reach without going through its world.
class WorkerScope {
 public:
  WorkerScope() noexcept;
  WorkerScope(const WorkerScope&) = delete;
  WorkerScope& operator=(const WorkerScope&) = delete;
  ~WorkerScope();

  [[nodiscard]] static bool is_open() noexcept;
};

}  // namespace throng::detail
