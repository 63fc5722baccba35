#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "mirror/upload/byte_scatter.hpp"
#include "mirror/upload/scatter_shader.hpp"

namespace throng::detail {

/// Queues the row moves that the CPU has made, and replays them on the device in one batch.
///
/// Moves are composed as they come: A to B and then B to C makes C's source A. So each target names the place that held
/// its row at the last replay. A replay copies every source to scratch memory before it writes any target, so moves
/// cannot race. A row that is not whole words goes to scratch memory in the words around it, and from there through the
/// byte scatter.
class Mover {
 public:
  /// The move of one row. `bucket` is its place in the hash table, once it has been composed.
  struct Move {
    DeviceAddress to = 0;
    DeviceAddress from = 0;
    std::uint32_t bytes = 0;
    std::uint32_t bucket = 0;
  };

  Mover(Gpu& gpu, ScatterShader& scatter, ByteScatter& byte_scatter)
      : gpu_(gpu), scatter_(scatter), byte_scatter_(byte_scatter) {}

  /// Makes room, so that the next `count` calls of `move` cannot fail. Room that is not used is never touched.
  void reserve(std::size_t count) {
    if (room_ - moves_.size() < count) grow(count);
  }
  void move(DeviceAddress to, DeviceAddress from, std::uint32_t bytes) noexcept {
    moves_.push_back({to, from, bytes, 0});
    needs_composing_ = true;
    if (moves_.size() - composed_ >= compose_batch) compose();
  }
  /// Adds `count` moves, which the caller fills in. `disjoint` promises that they share no address with each other or
  /// with any queued move, so that they need no composing.
  [[nodiscard]] Move* append(std::size_t count, bool disjoint) noexcept {
    needs_composing_ = needs_composing_ || !disjoint;
    moves_.resize(moves_.size() + count);
    return moves_.data() + moves_.size() - count;
  }
  /// Records the queued moves. If it fails, it has recorded nothing and the moves stay queued.
  void replay();

  /// Call `expect_page` when a page gets device memory, so that `release_page` cannot fail for it. A released page's
  /// memory is kept until the next replay, since a queued move may read or write it.
  void expect_page();
  void release_page(Allocation page) noexcept;

 private:
  /// Moves are composed this many at a time, so that their cache misses overlap.
  static constexpr std::size_t compose_batch = 64;

  /// Consecutive moves that share a scratch allocation. Its windows are those of the gather, then those of the scatter,
  /// and then the byte scatter's runs.
  struct Group {
    Allocation windows;
    Allocation scratch;
    std::uint32_t gathers = 0;
    std::uint32_t scatters = 0;
    std::uint32_t byte_runs = 0;
  };

  void grow(std::size_t count);
  void rehash() noexcept;
  void compose() noexcept;
  [[nodiscard]] std::uint32_t home_bucket(DeviceAddress to) const noexcept;
  [[nodiscard]] std::uint32_t bucket_of(DeviceAddress to) const noexcept;
  std::size_t plan_group(std::size_t first);

  Gpu& gpu_;
  ScatterShader& scatter_;
  ByteScatter& byte_scatter_;
  std::vector<Move> moves_;
  std::size_t composed_ = 0;            // The moves after these are as they were given.
  bool needs_composing_ = false;        // If false, composing those would change nothing.
  std::vector<std::uint32_t> buckets_;  // Open addressing by target: an index into `moves_` plus one, or zero.
  std::vector<Group> groups_;
  std::vector<Allocation> released_pages_;
  std::size_t room_ = 0;  // For moves, and for their buckets.
  std::size_t pages_ = 0;
};

}  // namespace throng::detail
