#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include <sys/types.h>

#include "throng/model/mesh.hpp"

namespace throng::test {

/// A child process, which is ended with this object or with the test program.
class Process {
 public:
  /// Its output and errors go to `log`.
  Process(std::vector<std::string> command, const std::filesystem::path& log);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Empty while it runs, and -1 if a signal ended it.
  [[nodiscard]] std::optional<int> status();

 private:
  pid_t id_ = 0;
  std::optional<int> status_;
};

/// An X server of the test's own, with no window manager, so a window opens at its top left and gets the keys.
class Desktop {
 public:
  /// It keeps its files in `folder`.
  explicit Desktop(const std::filesystem::path& folder);

  /// Such as "DISPLAY=:1".
  [[nodiscard]] const std::string& display() const { return display_; }
  /// Runs xdotool with these arguments.
  void xdotool(const std::string& arguments) const;
  [[nodiscard]] Image screenshot() const;

 private:
  [[nodiscard]] std::string output_of(const std::string& command) const;

  Process server_;
  std::string display_;
};

/// Asks until the answer is yes, and returns false if that takes longer than any working machine needs.
template <class Condition>
[[nodiscard]] bool eventually(const Condition& condition) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 2min;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(40ms);
  }
  return true;
}

}  // namespace throng::test
