#pragma once

#include <chrono>
#include <memory>
#include <optional>

namespace throng {

class Context;

namespace detail {
struct TimerState;
}

/// Measures the device's time for the commands issued between `start` and `stop`, frame after frame.
class Timer {
 public:
  explicit Timer(Context& context);
  Timer(Timer&&) noexcept;
  Timer& operator=(Timer&&) noexcept;
  ~Timer();

  /// Earlier commands finish before the timed ones begin.
  void start();
  void stop();

  /// The newest measurement that the device has finished, if any. Never blocks.
  [[nodiscard]] std::optional<std::chrono::duration<double>> elapsed();

 private:
  std::unique_ptr<detail::TimerState> state_;
};

}  // namespace throng
