#include "kernel/grid/cpu_grid.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

namespace throng::detail::grid {
namespace {

/// Fewer rows are sorted sooner than workers wake.
constexpr std::uint32_t rows_worth_sharing = 8192;

template <class T>
void grow_to(std::vector<T>& vector, std::size_t size) {
  if (vector.size() < size) vector.resize(size);
}

}  // namespace

template <class Visit>
void CpuGrid::for_each_row(const CpuChunk& chunk, std::size_t stride, Visit&& visit) const noexcept {
  const Cells cells = view_.cells;
  for (std::uint32_t index = 0; index < chunk.count; ++index) {
    const std::byte* key = chunk.keys + index * stride;
    std::array<float, 3> parts{};
    std::memcpy(parts.data(), key, 2 * sizeof(float));
    if (cells.dimensions == 3) std::memcpy(&parts[2], key + 2 * sizeof(float), sizeof(float));
    Row row{.point = {{parts[0], parts[1], parts[2]}, 0}, .entity = chunk.entities[index], .bucket = cells.buckets()};
    if (is_finite(row.point.position)) {
      const glm::uvec3 cell = cells.cell_of(row.point.position);
      row.point.tag = tag_of(cell.y, cell.z);
      row.bucket = cells.bucket_of(row.point.tag, cell.x);
    }
    visit(row, row.bucket >> (cells.bucket_bits - min_bucket_bits));
  }
}

void CpuGrid::build(const Cells& cells, std::span<const CpuChunk> chunks, std::size_t stride, Executor& executor) {
  std::uint32_t count = 0;
  for (const CpuChunk& chunk : chunks) count += chunk.count;
  grow_to(cursors_, chunks.size());
  grow_to(dealt_, count);
  grow_to(view_.points, count);
  grow_to(view_.entities, count);
  grow_to(view_.starts, std::size_t{cells.buckets()} + 1);
  view_.cells = cells;

  const auto share = [&](std::size_t tasks, FunctionRef<void(std::uint32_t)> task) {
    if (count >= rows_worth_sharing) {
      executor.run(static_cast<std::uint32_t>(tasks), task);
    } else {
      for (std::uint32_t number = 0; number < tasks; ++number) task(number);
    }
  };
  share(chunks.size(), [&](std::uint32_t chunk) {
    PerRange counts{};
    for_each_row(chunks[chunk], stride, [&](const Row& /*row*/, std::uint32_t range) { ++counts[range]; });
    cursors_[chunk] = counts;
  });
  place_ranges(chunks.size());
  share(chunks.size(), [&](std::uint32_t chunk) {
    PerRange cursors = cursors_[chunk];
    for_each_row(chunks[chunk], stride, [&](const Row& row, std::uint32_t range) { dealt_[cursors[range]++] = row; });
  });
  // The last range holds the keys that are not finite, which no search reaches.
  share(ranges - 1, [&](std::uint32_t range) { sort_range(range); });
  view_.starts[cells.buckets()] = range_starts_[ranges - 1];
}

void CpuGrid::place_ranges(std::size_t chunk_count) noexcept {
  const std::span<PerRange> chunks(cursors_.data(), chunk_count);
  PerRange totals{};
  for (PerRange& chunk : chunks) {
    for (std::uint32_t range = 0; range < ranges; ++range) {
      const std::uint32_t rows = std::exchange(chunk[range], totals[range]);
      totals[range] += rows;
    }
  }
  std::inclusive_scan(totals.begin(), totals.end(), range_starts_.begin() + 1);
  for (PerRange& chunk : chunks) {
    for (std::uint32_t range = 0; range < ranges; ++range) chunk[range] += range_starts_[range];
  }
}

void CpuGrid::sort_range(std::uint32_t range) noexcept {
  const std::uint32_t width = view_.cells.buckets() >> min_bucket_bits;
  const std::span<std::uint32_t> starts(view_.starts.data() + std::size_t{range} * width, width);
  const std::span<const Row> rows(dealt_.data() + range_starts_[range], dealt_.data() + range_starts_[range + 1]);
  std::ranges::fill(starts, 0);
  for (const Row& row : rows) ++view_.starts[row.bucket];
  starts.front() += range_starts_[range];
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  // Each bucket fills from its end, which leaves its start behind.
  for (std::size_t index = rows.size(); index-- > 0;) {
    const std::uint32_t to = --view_.starts[rows[index].bucket];
    view_.points[to] = rows[index].point;
    view_.entities[to] = rows[index].entity;
  }
}

}  // namespace throng::detail::grid
