#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "throng/core/executor.hpp"

#include "kernel/grid/view.hpp"

namespace throng::detail::grid {

struct CpuChunk {
  const std::byte* keys = nullptr;  ///< The first row's.
  const Entity* entities = nullptr;
  std::uint32_t count = 0;
};

/// A grid in host memory. A build is a stable counting sort in two steps, each shared among workers: chunks deal their
/// rows into a few hundred ranges of buckets, and then each range is sorted within the cache.
class CpuGrid {
 public:
  /// The chunks hold at most `max_points` rows. A failure leaves the last build in place.
  void build(const Cells& cells, std::span<const CpuChunk> chunks, std::size_t stride, Executor& executor);

  /// To be searched only after a build.
  [[nodiscard]] const View& view() const noexcept { return view_; }

 private:
  /// Those of the ring, and one for the bucket after it.
  static constexpr std::uint32_t ranges = (1u << min_bucket_bits) + 1;
  using PerRange = std::array<std::uint32_t, ranges>;

  struct Row {
    Point point;
    Entity entity;
    std::uint32_t bucket;
  };

  template <class Visit>
  void for_each_row(const CpuChunk& chunk, std::size_t stride, Visit&& visit) const noexcept;
  void place_ranges(std::size_t chunk_count) noexcept;
  void sort_range(std::uint32_t range) noexcept;

  View view_;
  std::vector<PerRange> cursors_;  // For each chunk, how many rows it has in each range, and then where they go.
  std::array<std::uint32_t, ranges + 1> range_starts_{};
  std::vector<Row> dealt_;
};

}  // namespace throng::detail::grid
