#pragma once

#include <cstring>
#include <vector>

#include "core/copy_words.hpp"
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
    const std::uint32_t words = count_bits(mask);
    std::byte* packed = add_window(to, mask, words);
    for_each_stretch(mask, [&](std::uint32_t first, std::uint32_t count) {
      copy_words(packed, static_cast<const std::byte*>(from) + first * 4, count * 4);
      packed += count * 4;
    });
    return words;
  }

  /// One or more consecutive words, through the scatter.
  void scatter_stretch(DeviceAddress to, const std::byte* from, std::uint64_t words) {
    for (; words > Window::words; words -= Window::words, to += Window::words * 4, from += Window::words * 4) {
      std::memcpy(add_window(to, UINT32_MAX, Window::words), from, Window::words * 4);
    }
    copy_words(add_window(to, Window::leading(words), static_cast<std::uint32_t>(words)), from, words * 4);
  }

 private:
  struct Packing {
    std::byte* to;
    const std::byte* from;
    std::size_t bytes;
  };

  /// Returns where the window's words go.
  std::byte* add_window(DeviceAddress to, std::uint32_t mask, std::uint32_t words) {
    if (back_ - front_ < words * 4 + sizeof(Window)) next_chunk();
    std::byte* const packed = chunk_ + front_;
    back_ -= std::uint32_t{sizeof(Window)};
    *reinterpret_cast<Window*>(chunk_ + back_) = {.address = to, .packed = front_ / 4, .mask = mask};
    front_ += words * 4;
    return packed;
  }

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
