#pragma once

#include <vector>

#include "mirror/shuttle.hpp"
#include "mirror/thresholds.hpp"

namespace throng::detail {

/// One trip from the device to the host: stretches of words are named, and come back as one stream in that order.
/// It can be cleared and used again without allocating.
class Download {
 public:
  Download(Gpu& gpu, Shuttle& shuttle);

  /// A stretch that continues the last one joins it.
  void add(DeviceAddress from, std::uint64_t bytes) {
    if (from == end_ && !stretches_.empty() && joinable(from)) {
      stretches_.back().bytes += bytes;
    } else {
      stretches_.push_back({from, bytes});
    }
    end_ = from + bytes;
    size_ += bytes;
  }

  /// Records the commands, which see every earlier one. If it fails, it has recorded nothing.
  void record();
  [[nodiscard]] Ticket ticket() const noexcept { return ticket_; }

  /// Once the ticket has finished: whether the device really wrote it all. A lost device can report that it has
  /// finished over memory that it never reached, so each part of the work ends by writing a stamp.
  [[nodiscard]] bool arrived() noexcept;
  /// Copies from the stream, once it has arrived.
  void read(std::uint64_t offset, void* target, std::uint64_t bytes) const noexcept;

  [[nodiscard]] std::uint64_t size() const noexcept { return size_; }
  [[nodiscard]] std::size_t capacity() const noexcept { return stretches_.capacity(); }
  void reserve(std::size_t stretches);
  void clear() noexcept;
  /// Clears, and keeps the staging memory out of use for good: the device may yet write to it.
  void abandon() noexcept;

 private:
  struct Stretch {
    DeviceAddress from;
    std::uint64_t bytes;
  };

  /// Holds one part of the stream, then its windows, then its stamps.
  struct Piece {
    Allocation memory;
    std::uint32_t bytes = 0;
    std::uint32_t windows = 0;
    std::uint32_t copies = 0;

    [[nodiscard]] std::uint64_t windows_at() const noexcept {
      return round_up<std::uint64_t>(bytes, Allocator::granule);
    }
    [[nodiscard]] std::uint64_t stamps_at() const noexcept {
      return windows_at() + std::uint64_t{windows} * sizeof(Window);
    }
    [[nodiscard]] std::uint32_t groups() const noexcept { return divide_up(windows, Shuttle::group_windows); }
    [[nodiscard]] std::uint32_t stamps() const noexcept { return groups() + (copies > 0 ? 1 : 0); }
    [[nodiscard]] std::uint64_t end() const noexcept { return stamps_at() + std::uint64_t{stamps()} * 4; }
  };

  [[nodiscard]] bool joinable(DeviceAddress seam) const noexcept;
  template <class Visit>
  void for_each_part(Visit&& visit);
  void plan();

  Gpu& gpu_;
  Shuttle& shuttle_;
  Thresholds thresholds_;
  std::vector<Stretch> stretches_;
  std::vector<Piece> pieces_;
  std::vector<Copy> copies_;
  DeviceAddress end_ = 0;
  std::uint64_t size_ = 0;
  Ticket ticket_ = 0;
};

}  // namespace throng::detail
