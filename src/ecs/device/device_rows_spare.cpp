// How much room a world may keep for rows that there might be, and how it gives that back.

#include "ecs/device/coherence.hpp"

namespace throng::detail::ecs {
namespace {

/// About what room for a row takes besides its columns: a slot, votes, and its place in lists of commands.
constexpr std::uint64_t bookkeeping_bytes_a_row = 32;
/// Grids and copies for `Before` grow with the room, so it gets only this share of the memory that would be free.
constexpr std::uint64_t free_bytes_per_spare_byte = 8;

}  // namespace

std::uint64_t DeviceRows::planned_spare_bytes() const noexcept {
  std::uint64_t bytes = 0;
  for (const Lent& lent : std::span(lent_).first(lent_count_)) {
    std::uint64_t row_bytes = bookkeeping_bytes_a_row;
    for (const Column& column : lent.archetype->columns) row_bytes += column.component().size;
    bytes += row_bytes * (lent.room - std::min(lent.known_size, lent.room));
  }
  return bytes;
}

std::uint64_t DeviceRows::spare_bytes_allowed() const noexcept {
  const std::uint64_t of_all = coherence_.transfers.spare_bytes;
  const std::uint64_t left = coherence_.transfers.gpu.allocator.bytes_left();
  const std::uint64_t for_all = (left + of_all) / free_bytes_per_spare_byte;
  return std::min(for_all - std::min(of_all - spare_bytes_, for_all), most_spare_bytes_);
}

void DeviceRows::set_spare_bytes(std::uint64_t bytes) noexcept {
  coherence_.transfers.spare_bytes += bytes - std::exchange(spare_bytes_, bytes);
}

void DeviceRows::trim(std::string_view action) {
  storage_.catch_up(action);
  coherence_.forget_empty_chunks();
  storage_.trim();
  set_spare_bytes(0);
}

}  // namespace throng::detail::ecs
