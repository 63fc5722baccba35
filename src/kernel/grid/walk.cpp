#include <algorithm>
#include <array>
#include <limits>

#include "throng/kernel/neighbours.hpp"

#include "kernel/grid/view.hpp"

namespace throng::detail::grid {

Walk::Walk(const View& view, glm::vec3 centre, float radius) noexcept : view_(&view), centre_(centre) {
  if (!(radius >= 0) || !is_finite(centre)) return;

  // The squares of larger radii overflow. At the other end, a device may take tiny squares for zero, so both sides do.
  using Limits = std::numeric_limits<float>;
  const bool boundless = radius >= 0x1p63f;
  limit_ = boundless ? Limits::infinity() : std::max(radius * radius, Limits::min());

  // A little past the radius, to cover every point that rounding lets through the test of distance.
  const float reach = std::max(radius * (1 + 0x1p-10f), 1e-18f);
  const Cells& cells = view.cells;
  const glm::uvec3 low = cells.cell_of(centre - reach);
  const glm::uvec3 size = cells.cell_of(centre + reach) - low + 1u;
  const glm::vec3 sides(size);
  if (boundless || sides.x * sides.y * sides.z >= static_cast<float>(cells.buckets())) {
    end_ = view.starts[cells.buckets()];  // It is less work to test every point.
  } else {
    low_ = low;
    size_ = size;
    tag_mask_ = ~0u;
  }
}

bool Walk::next_run() noexcept {
  if (wrapped_ != 0) {
    at_ = 0;
    end_ = wrapped_;
    wrapped_ = 0;
    return true;
  }
  if (z_ == size_.z) return false;
  tag_ = tag_of(low_.y + y_, low_.z + z_);
  if (++y_ == size_.y) {
    y_ = 0;
    ++z_;
  }
  const std::uint32_t buckets = view_->cells.buckets();
  const std::uint32_t first = view_->cells.bucket_of(tag_, low_.x);
  const std::uint32_t last = first + size_.x;
  at_ = view_->starts[first];
  end_ = view_->starts[std::min(last, buckets)];
  if (last > buckets) wrapped_ = view_->starts[last - buckets];
  return true;
}

const std::byte* Walk::record() const noexcept {
  return reinterpret_cast<const std::byte*>(view_->values.data()) + found_[next_].point * view_->value_stride;
}

void Walk::refill() noexcept {
  const Point* points = view_->points.data();
  std::array<std::uint32_t, batch> hits;
  std::uint32_t count = 0;
  while (count < batch / 2 && (at_ != end_ || next_run())) {
    const std::uint32_t stop = std::min(end_, at_ + batch - count);
    // With no branch on the test, whose outcome cannot be predicted.
    for (std::uint32_t index = at_; index < stop; ++index) {
      const glm::vec3 offset = points[index].position - centre_;
      const bool near = offset.x * offset.x + offset.y * offset.y + offset.z * offset.z <= limit_;
      const bool in_line = ((points[index].tag ^ tag_) & tag_mask_) == 0;
      hits[count] = index;
      count += static_cast<std::uint32_t>(near) & static_cast<std::uint32_t>(in_line);
    }
    at_ = stop;
  }
  for (std::uint32_t hit = 0; hit < count; ++hit) {
    const Entity entity = view_->entities[hits[hit]];
    found_[hit] = {entity.index, entity.generation, points[hits[hit]].position, hits[hit]};
  }
  next_ = 0;
  found_count_ = count;
}

}  // namespace throng::detail::grid
