#pragma once

#include <cstring>
#include <vector>

#include "mirror/shuttle.hpp"
#include "mirror/staging_ring.hpp"
#include "mirror/thresholds.hpp"

namespace throng::detail {

/// Packs words into staging, and records the copies and the scatter that put them in place. Between `begin` and
/// `finish` no two targets may overlap, and sources must stay as they are. After a failure, start again from `begin`.
class Uploader {
 public:
  Uploader(Gpu& gpu, Shuttle& shuttle);

  void begin();
  void finish() { record(); }

  [[nodiscard]] bool goes_as_copy(std::uint64_t bytes) const noexcept { return bytes >= thresholds_.copy_from_bytes; }

  /// A stretch of whole words, by whichever path suits its length.
  void put(DeviceAddress to, const void* from, std::uint64_t bytes);

  /// The words at `from` that `mask` selects, as a `Window`'s does. Returns how many they are.
  std::uint32_t scatter(DeviceAddress to, const void* from, std::uint32_t mask) {
    if (back_ - front_ < Window::words * 4 + sizeof(Window)) next_chunk();
    const std::uint32_t start = front_;
    std::byte* const chunk = chunk_;
    std::uint32_t front = start;
    for_each_stretch(mask, [&](std::uint32_t first, std::uint32_t count) {
      std::memcpy(chunk + front, static_cast<const std::byte*>(from) + first * 4, count * 4);
      front += count * 4;
    });
    const Window window{.address = to, .packed = start / 4, .mask = mask};
    front_ = front;
    back_ -= std::uint32_t{sizeof(Window)};
    std::memcpy(chunk + back_, &window, sizeof(window));
    return (front - start) / 4;
  }

 private:
  struct Packing {
    std::byte* to;
    const std::byte* from;
    std::size_t bytes;
  };

  void copy(DeviceAddress to, const std::byte* from, std::uint64_t bytes);
  void pack();
  void record();
  void next_chunk();
  void rewind() noexcept;

  Gpu& gpu_;
  Shuttle& shuttle_;
  Thresholds thresholds_;
  StagingRing ring_;
  // Words fill the chunk from the front and windows from the back. What lies outside the `recorded` marks has been
  // given to commands.
  std::byte* chunk_ = nullptr;
  std::uint32_t front_ = 0;
  std::uint32_t back_ = 0;
  std::uint32_t recorded_front_ = 0;
  std::uint32_t recorded_back_ = 0;
  std::vector<Copy> copies_;
  std::vector<Packing> packings_;
};

}  // namespace throng::detail
