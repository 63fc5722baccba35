#include "cli/progress.hpp"

#include <cstdio>

#include <fmt/core.h>

#include "cli/platform.hpp"

namespace throng::apps {
namespace {

constexpr int line_width = 48;

}  // namespace

Progress::Progress()
    : on_terminal_(platform::stderr_is_a_terminal()),
      due_(std::chrono::steady_clock::now() + std::chrono::milliseconds(500)) {}

Progress::~Progress() {
  if (shown_) std::fprintf(stderr, "\r%*s\r", line_width, "");
}

void Progress::count(std::string_view task, std::uint64_t done, std::uint64_t total) {
  if (!on_terminal_ || std::chrono::steady_clock::now() < due_) return;
  announce(fmt::format("{} {} of {} ({}%)", task, done, total, 100 * done / total));
}

void Progress::announce(std::string_view task) {
  if (!on_terminal_) return;
  std::fputs(fmt::format("\r{:{}}", task, line_width).c_str(), stderr);
  shown_ = true;
  due_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
}

}  // namespace throng::apps
