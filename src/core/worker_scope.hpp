#pragma once

namespace throng::detail {

/// Marks the current thread, for the scope's lifetime, as running user code in parallel with other threads. Such a
/// thread must not use a context. Objects that the code can reach without going through its world, such as tables,
/// check `is_open` before they use the GPU.
class WorkerScope {
 public:
  WorkerScope() noexcept;
  WorkerScope(const WorkerScope&) = delete;
  WorkerScope& operator=(const WorkerScope&) = delete;
  ~WorkerScope();

  [[nodiscard]] static bool is_open() noexcept;
};

}  // namespace throng::detail
