#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "mirror/upload/scatter_shader.hpp"

namespace throng::detail {

/// The row moves that the device has yet to see. They are composed as they come, so each target names the place that
/// held its row at the last replay. A replay gathers every source before it writes any target, so it cannot race.
class Mover {
 public:
  struct Move {
    DeviceAddress to = 0;
    DeviceAddress from = 0;
    std::uint32_t bytes = 0;
    std::uint32_t bucket = 0;
  };

  Mover(Gpu& gpu, ScatterShader& scatter) : gpu_(gpu), scatter_(scatter) {}

  /// Makes room, so that the next `count` calls of `move` cannot fail. Room that is not used is never touched.
  void reserve(std::size_t count) {
    if (room_ - moves_.size() < count) grow(count);
  }
  void move(DeviceAddress to, DeviceAddress from, std::uint32_t bytes) noexcept {
    moves_.push_back({to, from, bytes, 0});
    tangled_ = true;
    if (moves_.size() - composed_ >= composed_together) compose();
  }
  /// As many calls of `move`, which the caller fills in. If they are `apart`, no other move so far has any of their
  /// places, nor do they share one, so they need no composing.
  [[nodiscard]] Move* append(std::size_t count, bool apart) noexcept {
    tangled_ = tangled_ || !apart;
    moves_.resize(moves_.size() + count);
    return moves_.data() + moves_.size() - count;
  }
  /// If it fails, it has recorded nothing and the moves stand.
  void replay();

  /// Each page is announced once, and released once. Its memory is held back while a move may read or write it.
  void expect_page();
  void release_page(Allocation page) noexcept;

 private:
  /// So that their cache misses overlap.
  static constexpr std::size_t composed_together = 64;

  /// Consecutive moves that share a scratch allocation. Its windows are those of the gather, then those of the scatter.
  struct Group {
    Allocation windows;
    Allocation scratch;
    std::uint32_t count = 0;
  };

  void grow(std::size_t count);
  void rehash() noexcept;
  void compose() noexcept;
  [[nodiscard]] std::uint32_t home_of(DeviceAddress to) const noexcept;
  [[nodiscard]] std::uint32_t bucket_of(DeviceAddress to) const noexcept;
  std::size_t plan_group(std::size_t first);

  Gpu& gpu_;
  ScatterShader& scatter_;
  std::vector<Move> moves_;
  std::size_t composed_ = 0;            // The moves after these are as they were given.
  bool tangled_ = false;                // If not, composing those would change nothing.
  std::vector<std::uint32_t> buckets_;  // Open addressing by target: an index into `moves_` plus one, or zero.
  std::vector<Group> groups_;
  std::vector<Allocation> held_;
  std::size_t room_ = 0;  // For moves, and for their buckets.
  std::size_t pages_ = 0;
};

}  // namespace throng::detail
