#include "throng/gpu/statistics.hpp"

#include <array>
#include <bit>

namespace throng {

Statistics operator-(const Statistics& later, const Statistics& earlier) noexcept {
  // Every member is a counter of one type, so a new one needs no line here.
  using Counters = std::array<std::uint64_t, sizeof(Statistics) / sizeof(std::uint64_t)>;
  auto difference = std::bit_cast<Counters>(later);
  const auto subtracted = std::bit_cast<Counters>(earlier);
  for (std::size_t i = 0; i < difference.size(); ++i) difference[i] -= subtracted[i];
  return std::bit_cast<Statistics>(difference);
}

}  // namespace throng
