#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

namespace throng::apps {

/// Shows on one line of standard error how a long run is going. It shows only on a terminal, and is wiped at the end.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// For a loop. It prints nothing in the first half second, and then ten times a second at most.
  void count(std::string_view task, std::uint64_t done, std::uint64_t total);
  /// For a step that cannot be counted. It prints at once.
  void announce(std::string_view task);

 private:
  bool on_terminal_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point due_;
};

}  // namespace throng::apps
