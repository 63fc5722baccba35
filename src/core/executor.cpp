#include "throng/core/executor.hpp"

#include <algorithm>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace throng {
namespace {

/// oneTBB prints a warning when asked for more threads than it may use, unless that is one for each core.
int threads_for(std::optional<std::uint32_t> workers) {
  const int cores = tbb::info::default_concurrency();
  if (!workers) return cores;
  const std::size_t allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  return static_cast<int>(std::min({std::size_t{*workers} + 1, static_cast<std::size_t>(cores), allowed}));
}

/// The default executor: runs tasks in a oneTBB arena of its own.
class ArenaExecutor final : public Executor {
 public:
  explicit ArenaExecutor(std::optional<std::uint32_t> workers) : threads_(threads_for(workers)), arena_(threads_) {}

  void run(std::uint32_t count, FunctionRef<void(std::uint32_t)> task) override {
    if (count > 1 && threads_ > 1) {
      arena_.execute([&] { tbb::parallel_for(std::uint32_t{0}, count, task); });
    } else {
      for (std::uint32_t i = 0; i < count; ++i) task(i);
    }
  }

 private:
  int threads_;
  tbb::task_arena arena_;
};

}  // namespace

std::shared_ptr<Executor> make_executor(std::optional<std::uint32_t> workers) {
  return std::make_shared<ArenaExecutor>(workers);
}

}  // namespace throng
