#include "throng/model/clip.hpp"

#include <algorithm>

namespace throng {

TimeRange time_range(const Clip& clip) noexcept {
  std::optional<TimeRange> keys;
  for (const Channel& channel : clip.channels) {
    const std::vector<float>& times = channel.curve.times;
    if (times.empty()) continue;
    const TimeRange known = keys.value_or(TimeRange{times.front(), times.back()});
    keys = {std::min(known.start, times.front()), std::max(known.end, times.back())};
  }
  const auto [first, last] = keys.value_or(TimeRange{});
  const float start = clip.start.value_or(std::min({0.0f, first, clip.end.value_or(first)}));
  return {start, clip.end.value_or(std::max(last, start))};
}

}  // namespace throng
