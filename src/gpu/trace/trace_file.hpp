#pragma once

#include <array>
#include <cstdio>
#include <string>
#include <thread>

#include "gpu/trace/tracer.hpp"

namespace throng::detail {

/// Writes a trace's events, as they come, in the Trace Event format: JSON that Perfetto reads. It allocates nothing
/// after it is opened.
class TraceFile {
 public:
  explicit TraceFile(const std::filesystem::path& path);

  [[nodiscard]] const std::string& path() const noexcept { return path_; }

  /// Leaves out an event that began before the file did.
  void write(const TraceEvent& event) noexcept;
  void plot(std::string_view name, std::uint64_t value) noexcept;
  /// Throws if any write has failed.
  void close();

 private:
  /// The calling thread's number, from 1.
  std::size_t thread_track() noexcept;
  void begin_event(char phase, std::size_t track, std::string_view name) noexcept;
  void put(std::string_view text) noexcept;
  void put_number(std::uint64_t value) noexcept;
  void put_time(std::string_view key, TraceClock::duration time) noexcept;

  std::string path_;
  std::array<char, 1 << 16> buffer_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  int error_ = 0;
  TraceClock::time_point start_ = TraceClock::now();
  std::array<std::thread::id, 1024> threads_;  // Any further threads share a track.
};

}  // namespace throng::detail
