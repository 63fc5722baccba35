#pragma once

#include <cstring>
#include <span>
#include <vector>

#include "core/copy_words.hpp"
#include "core/platform.hpp"
#include "mirror/upload/byte_scatter.hpp"
#include "mirror/upload/scatter_shader.hpp"
#include "mirror/upload/staging_ring.hpp"
#include "mirror/upload/thresholds.hpp"

namespace throng::detail {

/// Copies words from the CPU to device memory. It packs them into the staging ring, and records copy commands for long
/// ranges and a dispatch of the scatter shader for the rest. Between `begin` and `finish` no two targets may overlap,
/// and sources must stay as they are. After a failure, start again from `begin`.
class Uploader {
 public:
  Uploader(Gpu& gpu, ScatterShader& scatter, ByteScatter& byte_scatter);

  /// Declares `uses`, which must last until `finish`.
  void begin(std::span<const Use> uses);
  void finish() {
    record();
    if (!fragments_.empty()) record_fragments();
  }

  [[nodiscard]] bool goes_as_copy(std::uint64_t bytes) const noexcept { return bytes >= thresholds_.min_copy_bytes; }

  /// Uploads a range of whole words, by whichever path suits its length.
  void put(DeviceAddress to, const void* from, std::uint64_t bytes);
  /// `put` for any range of bytes. It leaves the other bytes of the words at its ends as they are, or as other calls of
  /// this write them. `ByteScatter::prepare` must have been called.
  void put_bytes(DeviceAddress to, const std::byte* from, std::uint32_t bytes);
  /// `put` for a range that `fits_one_chunk`, and all or nothing: none of it is recorded before `finish`.
  void put_together(DeviceAddress to, const void* from, std::uint64_t bytes);
  [[nodiscard]] bool fits_one_chunk(std::uint64_t bytes) const noexcept { return staged_bytes(bytes) <= chunk_bytes(); }

  /// The words at `from` that `mask` selects, as a `Window`'s does. Returns how many they are.
  std::uint32_t scatter(DeviceAddress to, const void* from, std::uint32_t mask);
  /// One or more consecutive words, through the scatter.
  void scatter_stretch(DeviceAddress to, const std::byte* from, std::uint64_t words);

  /// Staging memory that `reserve` has set aside for the scatter shader. The caller must fill all of its words and
  /// windows before it uses the uploader again.
  struct Reservation {
    std::byte* chunk;
    std::uint32_t packed;  ///< Where the next word goes, in words.
    Window* windows;

    /// From 1 to 32 consecutive words.
    void add(DeviceAddress to, const std::byte* from, std::uint32_t words) noexcept {
      // The device has read these lines since the CPU last wrote them, so the CPU must take ownership of each again.
      constexpr std::ptrdiff_t ahead = 1024;
      std::byte* const target = chunk + std::size_t{packed} * 4;
      platform::prefetch_to_write(windows, -ahead);
      platform::prefetch_to_write(target, ahead);
      if (words > 16) platform::prefetch_to_write(target, ahead + 64);
      *windows++ = {.address = to, .packed = packed, .mask = Window::leading(words)};
      copy_words(target, from, std::size_t{words} * 4);
      packed += words;
    }
  };

  static constexpr std::size_t reservation_bytes(std::uint32_t words, std::uint32_t windows) {
    return std::size_t{words} * 4 + windows * sizeof(Window);
  }
  [[nodiscard]] std::size_t chunk_bytes() const noexcept { return ring_.chunk().size(); }

  Reservation reserve(std::uint32_t words, std::uint32_t windows) {
    if (back_ - front_ < reservation_bytes(words, windows)) next_chunk();
    back_ -= windows * std::uint32_t{sizeof(Window)};
    const Reservation staged{
        .chunk = chunk_, .packed = front_ / 4, .windows = reinterpret_cast<Window*>(chunk_ + back_)};
    front_ += words * 4;
    return staged;
  }

 private:
  /// One task of copying bytes into staging, put off until `pack` so that workers can share them.
  struct Packing {
    std::byte* to;
    const std::byte* from;
    std::size_t bytes;
  };

  /// The bytes of an upload that are only a part of their word. All of those go last, through the byte scatter.
  struct Fragment {
    DeviceAddress to;
    const std::byte* from;
    std::uint32_t bytes;
  };
  /// What the back of the chunk lists.
  enum class Staged { windows, byte_runs };

  [[nodiscard]] std::uint64_t staged_bytes(std::uint64_t bytes) const noexcept;
  void copy(DeviceAddress to, const std::byte* from, std::uint64_t bytes);
  void pack();
  void record(Staged staged = Staged::windows);
  void record_fragments();
  void next_chunk();
  void rewind() noexcept;

  Gpu& gpu_;
  ScatterShader& scatter_;
  ByteScatter& byte_scatter_;
  Thresholds thresholds_;
  StagingRing ring_;
  std::span<const Use> uses_;
  // Words fill the chunk from the front and windows from the back. What lies outside the `recorded` marks has been
  // given to commands.
  std::byte* chunk_ = nullptr;
  std::uint32_t front_ = 0;
  std::uint32_t back_ = 0;
  std::uint32_t recorded_front_ = 0;
  std::uint32_t recorded_back_ = 0;
  std::vector<Copy> copies_;
  std::vector<Packing> packings_;
  std::vector<Fragment> fragments_;
};

}  // namespace throng::detail
