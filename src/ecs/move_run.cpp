#include "ecs/move_run.hpp"

#include <algorithm>
#include <cstring>
#include <span>

namespace throng::detail::ecs {
namespace {

enum class Fate : std::uint8_t { given, kept, dropped };

/// `memmove` of `Size` bytes, or of `size` if that is zero. `to` and `from` are the same or apart.
template <std::size_t Size>
void copy_sized(std::byte* to, const std::byte* from, std::size_t size) noexcept {
  if constexpr (Size == 12) {
    std::memmove(to, from, 8);
    std::memmove(to + 8, from + 8, 4);
  } else {
    std::memmove(to, from, Size != 0 ? Size : size);
  }
}

template <Fate What, std::size_t Size>
void lane_step(const Lane* lane, const Cell* gaps, void* const* values, std::size_t gap, std::size_t last,
               std::size_t row) noexcept {
  const std::size_t size = Size != 0 ? Size : lane->size;
  if constexpr (What == Fate::given) {
    copy_fresh_value(lane->target + row * size, static_cast<const std::byte*>(values[lane->from]), size);
  } else {
    std::byte* const middle = gaps[lane->from].data + gap * size;
    const std::byte* const filler = lane->lasts + last * size;
    prefetch_by(filler, -stream_lead);
    if constexpr (What == Fate::kept) {
      prefetch_by(lane->target + row * size, stream_lead);
      copy_sized<Size>(lane->target + row * size, middle, size);
    }
    copy_sized<Size>(middle, filler, size);
  }
  lane[1].step(lane + 1, gaps, values, gap, last, row);
}

template <Fate What>
Lane::Step step_for(std::size_t size) noexcept {
  constexpr std::array by_words{lane_step<What, 0>, lane_step<What, 4>, lane_step<What, 8>, lane_step<What, 12>,
                                lane_step<What, 16>};
  return by_words[is_small(size) ? size / 4 : 0];
}

}  // namespace

void MoveRun::start(Archetype& source, const Edge& edge, Chunk* const* chunks) noexcept {
  Chunk& last = *source.at(source.size - 1).chunk;
  mirrored = source.mirrored || edge.to->mirrored;
  key_ = edge.key;
  edge_ = &edge;
  last_chunk_ = &last;
  chunks_ = chunks;
  source_ = &source;
  target_ = edge.to;
  target_chunk_ = target_->at(target_->size).chunk;
  last_entities_ = last.entities();
  target_entities_ = target_chunk_->entities();
  last_first_ = last.archetype_row(0);
  last_rows_ = source.chunk_rows();
  target_first_ = target_chunk_->archetype_row(0);
  target_rows_ = std::min(target_->chunk_rows(), target_->capacity - target_first_);

  const std::span<const Cell> targets = target_chunk_->cells;
  Lane* lane = lanes_.data();
  for (const auto [from, to, size] : edge.given) {
    *lane++ = {step_for<Fate::given>(size), targets[to].data, nullptr, from, size};
  }
  for (const auto [from, to, size] : edge.kept) {
    *lane++ = {step_for<Fate::kept>(size), targets[to].data, last.cells[from].data, from, size};
  }
  for (const auto [from, to, size] : edge.dropped) {
    *lane++ = {step_for<Fate::dropped>(size), nullptr, last.cells[from].data, from, size};
  }
  lane->step = [](auto... /*arguments*/) noexcept {};
}

}  // namespace throng::detail::ecs
