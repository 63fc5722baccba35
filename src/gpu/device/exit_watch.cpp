#include "gpu/device/exit_watch.hpp"

#include <atomic>
#include <cstdlib>
#include <mutex>

#include "core/platform.hpp"
#include "gpu/device/queue.hpp"

namespace throng::detail {
namespace {

/// The list of all queues to drain at exit. It has no destructor to run, since it is used while static objects die.
struct Watches {
  std::mutex mutex;
  ExitWatch* first = nullptr;
  std::atomic<bool> exiting = false;
};
constinit Watches watches;

bool is_in_plugin() noexcept { return !platform::was_loaded_with_program(&watches); }

void on_process_exit() noexcept {
  if (!is_in_plugin()) watches.exiting = true;
  ExitWatch::finish_all_work();
}

/// Drains the queues when the main thread's `thread_local` objects are destroyed.
struct MainThreadEnd {
  ~MainThreadEnd() { on_process_exit(); }
};

/// A driver makes static objects even while it runs a submission, so no `atexit` call is sure to come before them all.
/// The exiting thread's `thread_local` objects are. One of those would keep a plugin from being unloaded.
bool watch_main_thread() noexcept {
  if (is_in_plugin()) return false;
  thread_local const MainThreadEnd end;
  return true;
}
[[maybe_unused]] const bool watches_main_thread = watch_main_thread();

}  // namespace

ExitWatch::ExitWatch(Queue& queue) noexcept : queue_(queue), process_(platform::process_id()) {
  // For a plugin, and an exit on another thread. It comes before what the driver has made up to now.
  [[maybe_unused]] static const int registered = std::atexit(on_process_exit);
  const std::scoped_lock lock(watches.mutex);
  next_ = watches.first;
  watches.first = this;
}

ExitWatch::~ExitWatch() {
  const std::scoped_lock lock(watches.mutex);
  ExitWatch** link = &watches.first;
  while (*link != this) link = &(*link)->next_;
  *link = next_;
}

bool ExitWatch::process_is_exiting() noexcept { return watches.exiting; }

void ExitWatch::finish_all_work() noexcept {
  const std::scoped_lock lock(watches.mutex);
  for (const ExitWatch* watch = watches.first; watch != nullptr; watch = watch->next_) {
    if (watch->process_ == platform::process_id()) watch->queue_.drain_at_exit();
  }
}

}  // namespace throng::detail
