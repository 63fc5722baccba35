#pragma once

#include <cstdint>

namespace throng::detail {

class Queue;

/// Lets a queue's submitted work finish when the process starts to exit. A driver and its layers have static objects
/// that their threads use, and these can be destroyed before a static context is, or while a leaked one still runs.
class ExitWatch {
 public:
  explicit ExitWatch(Queue& queue) noexcept;
  ExitWatch(const ExitWatch&) = delete;
  ExitWatch& operator=(const ExitWatch&) = delete;
  ~ExitWatch();

  /// Whether static objects are being destroyed, so that the driver may be gone. Never true in a plugin, which cannot
  /// tell an exit from being unloaded.
  [[nodiscard]] static bool process_is_exiting() noexcept;
  /// What runs at exit.
  static void finish_all_work() noexcept;

 private:
  Queue& queue_;
  std::uint64_t process_;  // A forked child has the list, but not the driver's threads.
  ExitWatch* next_ = nullptr;
};

}  // namespace throng::detail
