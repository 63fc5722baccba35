#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "throng/core/function_ref.hpp"

namespace throng {

/// Where Throng's parallel work runs. Implement it to use an engine's own job system.
class Executor {
 public:
  virtual ~Executor() = default;

  /// Calls `task(i)` once for each `i` below `count`, on any threads and in any order, and returns when all have
  /// returned. Tasks do not throw, do not wait for each other and do not call `run`.
  virtual void run(std::uint32_t count, FunctionRef<void(std::uint32_t)> task) = 0;
};

/// Makes the default executor, a oneTBB thread pool in which up to `workers` threads help the calling thread: by
/// default one for each other core. With zero, tasks run in order on the calling thread. No thread starts before the
/// first parallel work.
[[nodiscard]] std::shared_ptr<Executor> make_executor(std::optional<std::uint32_t> workers = {});

}  // namespace throng
