#include "throng/core/executor.hpp"

#include <algorithm>

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace throng {
namespace {

class ArenaExecutor final : public Executor {
 public:
  // oneTBB prints a warning when asked for more threads than there are cores.
  explicit ArenaExecutor(std::optional<std::uint32_t> workers)
      : threads_(static_cast<int>(std::min(workers.value_or(UINT32_MAX), other_cores())) + 1), arena_(threads_) {}

  void run(std::uint32_t count, FunctionRef<void(std::uint32_t)> task) override {
    if (count > 1 && threads_ > 1) {
      arena_.execute([&] { tbb::parallel_for(std::uint32_t{0}, count, task); });
    } else {
      for (std::uint32_t i = 0; i < count; ++i) task(i);
    }
  }

 private:
  static std::uint32_t other_cores() { return static_cast<std::uint32_t>(tbb::info::default_concurrency() - 1); }

  int threads_;
  tbb::task_arena arena_;
};

}  // namespace

std::shared_ptr<Executor> make_executor(std::optional<std::uint32_t> workers) {
  return std::make_shared<ArenaExecutor>(workers);
}

}  // namespace throng
