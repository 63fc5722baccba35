#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string_view>

namespace throng::detail {

class Gpu;
class TraceFile;

using TraceClock = std::chrono::steady_clock;

/// The category of a span in a trace. A `pass` ran on the device, and all others on the thread that reports them.
enum class TraceKind { frame, system, transfer, wait, compile, pass };

/// One named span of time in a trace.
struct TraceEvent {
  TraceKind kind = TraceKind::frame;
  std::string_view name;
  TraceClock::time_point begin;
  TraceClock::time_point end;
  std::uint64_t bytes = 0;  ///< Left out if zero.
};

/// Passes the events of a context, or of a world that has none, to the trace file while a `Trace` lives, and drops them
/// otherwise. Any thread may report them.
class Tracer {
 public:
  explicit Tracer(Gpu* owner = nullptr) noexcept;
  ~Tracer();

  [[nodiscard]] bool is_on() const noexcept { return on_.load(std::memory_order_relaxed); }
  [[nodiscard]] Gpu* gpu() const noexcept { return gpu_; }

  void start(const std::filesystem::path& file);
  /// Stops even when it throws, which it does if any of the file could not be written.
  void stop();

  void report(const TraceEvent& event) noexcept;
  /// The present value of a quantity that is plotted over time.
  void plot(std::string_view name, std::uint64_t value) noexcept;

 private:
  Gpu* gpu_;
  std::atomic<bool> on_ = false;
  std::mutex mutex_;
  std::unique_ptr<TraceFile> file_;
};

/// Times a scope, and reports it to the trace when the scope ends. While no trace is on it costs a branch at each end.
/// `name` must outlive it.
class TraceSpan {
 public:
  TraceSpan(Tracer& tracer, TraceKind kind, std::string_view name) noexcept
      : tracer_(tracer.is_on() ? &tracer : nullptr), event_{.kind = kind, .name = name} {
    if (tracer_ != nullptr) event_.begin = TraceClock::now();
  }
  TraceSpan(const TraceSpan&) = delete;
  TraceSpan& operator=(const TraceSpan&) = delete;
  ~TraceSpan() {
    if (tracer_ == nullptr) return;
    event_.end = TraceClock::now();
    tracer_->report(event_);
  }

  void set_bytes(std::uint64_t bytes) noexcept { event_.bytes = bytes; }

 private:
  Tracer* tracer_;
  TraceEvent event_;
};

}  // namespace throng::detail
