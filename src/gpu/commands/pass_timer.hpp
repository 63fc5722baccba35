#pragma once

#include <set>
#include <string>
#include <vector>

#include "gpu/device/allocator.hpp"

namespace throng::detail {

/// Measures the device's time for each pass (a dispatch, a fill or a set of copies), for `Context::pass_times` and
/// traces. It writes a timestamp before and after the pass. These are copied to host memory as each submission ends, so
/// reading them never waits. Finished passes go to the tracer, and are summed by name and frame.
class PassTimer {
 public:
  PassTimer(Device& device, Queue& queue, Allocator& allocator, const Statistics& statistics, Tracer& tracer);
  PassTimer(const PassTimer&) = delete;
  PassTimer& operator=(const PassTimer&) = delete;
  ~PassTimer();

  /// Both need an open command buffer. A pass goes untimed while `capacity` others are unfinished.
  void begin(std::string_view name, std::uint64_t bytes) noexcept;
  void end() noexcept;
  /// Records the copy of the new timestamps, if there are any, and says so: a barrier to the host must follow.
  [[nodiscard]] bool resolve() noexcept;
  /// Reads the passes that have finished.
  void collect() noexcept;

  [[nodiscard]] std::span<const PassTime> newest_frame() const noexcept { return published_; }

 private:
  static constexpr std::uint32_t capacity = 1 << 14;
  static constexpr std::uint32_t reset_together = 64;
  static constexpr std::size_t max_names = 1024;  // Further ones are summed as "other".

  /// One timed pass, from its recording until its timestamps are read.
  struct Pass {
    std::string_view name;
    std::uint64_t bytes = 0;
    std::uint64_t frame = 0;
    Ticket ticket = 0;
    TraceClock::time_point sent;
    std::chrono::nanoseconds begin{};  ///< By the device's clock, from its first timestamp.
    std::chrono::nanoseconds end{};
  };

  static std::uint32_t slot(std::uint64_t pass) noexcept { return static_cast<std::uint32_t>(pass % capacity); }
  std::string_view keep_name(std::string_view name) noexcept;
  void write_timestamp(std::uint32_t query) noexcept;
  std::chrono::nanoseconds read_timestamp(std::uint32_t query) noexcept;
  void read_until(std::uint64_t last) noexcept;
  void add_to_frame(const Pass& pass) noexcept;
  void start_frame(std::uint64_t frame) noexcept;

  Device& device_;
  Queue& queue_;
  Allocator& allocator_;
  const Statistics& statistics_;
  Tracer& tracer_;
  Allocation timestamps_;
  VkQueryPool pool_ = VK_NULL_HANDLE;
  std::set<std::string, std::less<>> names_;

  std::vector<Pass> passes_;  // A ring, whose positions are these three counts.
  std::uint64_t collected_ = 0;
  std::uint64_t resolved_ = 0;
  std::uint64_t ended_ = 0;
  bool open_ = false;

  std::optional<std::uint64_t> last_timestamp_;
  std::uint64_t ticks_ = 0;
  TraceClock::time_point device_epoch_ = TraceClock::time_point::min();  // When the device's clock read zero.
  TraceClock::time_point last_end_;

  std::uint64_t frame_ = 0;
  std::vector<PassTime> summing_;
  std::vector<PassTime> published_;
};

}  // namespace throng::detail
