#include "ecs/structure/move_run.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "ecs/device/row_mirroring.hpp"

namespace throng::detail::ecs {
namespace {

enum class LaneKind : std::uint8_t { given, kept, dropped };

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

template <LaneKind What, std::size_t Size>
[[gnu::always_inline]] inline void copy_lane(const Lane* lane, const Cell* gaps, void* const* values, std::size_t gap,
                                             std::size_t last, std::size_t row) noexcept {
  const std::size_t size = Size != 0 ? Size : lane->size;
  if constexpr (What == LaneKind::given) {
    copy_fresh_value(lane->target + row * size, static_cast<const std::byte*>(values[lane->from]), size);
  } else {
    std::byte* const middle = gaps[lane->from].data + gap * size;
    const std::byte* const filler = lane->lasts + last * size;
    prefetch_by(filler, -stream_lead);
    if constexpr (What == LaneKind::kept) {
      prefetch_by(lane->target + row * size, stream_lead);
      copy_sized<Size>(lane->target + row * size, middle, size);
    }
    copy_sized<Size>(middle, filler, size);
  }
}

template <LaneKind What, std::size_t Size>
void lane_step(const Lane* lane, const Cell* gaps, void* const* values, std::size_t gap, std::size_t last,
               std::size_t row) noexcept {
  copy_lane<What, Size>(lane, gaps, values, gap, last, row);
  lane[1].step(lane + 1, gaps, values, gap, last, row);
}

}  // namespace

struct MoveRun::Mirroring {
  /// The rows of the move that is being made.
  struct Rows {
    Rows(const MoveRun& run, std::size_t gap_row, std::size_t last_row, std::size_t target_row) noexcept
        : gap{run.gap_chunk_, static_cast<std::uint32_t>(gap_row)},
          last{run.last_chunk_, static_cast<std::uint32_t>(last_row)},
          target{run.target_chunk_, static_cast<std::uint32_t>(target_row)} {}

    [[nodiscard]] bool gap_was_filled() const noexcept { return gap.row != last.row || gap.chunk != last.chunk; }

    RowAt gap;
    RowAt last;
    RowAt target;
  };

  /// A lane's step if either of its columns is attached. It makes no call while all that it takes is the next marks of
  /// a series.
  template <LaneKind What, std::size_t Size>
  static void step(const Lane* lane, const Cell* gaps, void* const* values, std::size_t gap, std::size_t last,
                   std::size_t row) noexcept {
    copy_lane<What, Size>(lane, gaps, values, gap, last, row);
    const std::uint32_t units = Size != 0 ? Size / 4 : lane->units;
    bool done = What == LaneKind::given || (!gaps[lane->from].ahead && !lane->last_cell->ahead);
    if constexpr (What != LaneKind::dropped) done = done && try_mark(lane->target_page, row, units);
    if constexpr (What != LaneKind::given) {
      const Cell& cell = gaps[lane->from];
      done = done && ((gap == last && &cell == lane->last_cell) || try_mark(cell.page, gap, units));
    }
    if (!done) return follow<What>(lane, gaps, values, gap, last, row);
    lane[1].step(lane + 1, gaps, values, gap, last, row);
  }

  /// The rest of that step in any case.
  template <LaneKind What>
  [[gnu::noinline]] static void follow(const Lane* lane, const Cell* gaps, void* const* values, std::size_t gap,
                                       std::size_t last, std::size_t row) noexcept {
    Coherence& coherence = *lane->run->coherence_;
    const Rows rows(*lane->run, gap, last, row);
    const auto from = static_cast<std::uint32_t>(lane->from);
    if constexpr (What == LaneKind::given) mark_rows(rows.target, lane->to, 1);
    if constexpr (What == LaneKind::kept) mirror_value(coherence, rows.target, lane->to, rows.gap, from);
    if (What != LaneKind::given && rows.gap_was_filled()) mirror_value(coherence, rows.gap, from, rows.last, from);
    lane[1].step(lane + 1, gaps, values, gap, last, row);
  }

  /// The last step, if the device has the entities' column or the entity table.
  static void end_with_entities(const Lane* lane, const Cell* gaps, void* const* values, std::size_t gap,
                                std::size_t last, std::size_t row) noexcept {
    const Storage& storage = lane->run->coherence_->storage;
    const Rows rows(*lane->run, gap, last, row);
    mark_value(rows.target, rows.target.chunk->cells.front());
    storage.mark_slot(rows.target.chunk->entities()[row].index);
    if (rows.gap_was_filled()) {
      mark_value(rows.gap, gaps[0]);
      storage.mark_slot(rows.gap.chunk->entities()[gap].index);
    }
    end(lane, gaps, values, gap, last, row);
  }

  static void end(const Lane* lane, const Cell* /*gaps*/, void* const* /*values*/, std::size_t /*gap*/,
                  std::size_t last, std::size_t /*row*/) noexcept {
    if (last == 0) mirror_emptied(*lane->run->coherence_, *lane->run->last_chunk_);
  }

  template <LaneKind What>
  static Lane::Step step_for(const Cell& cell, bool attached) noexcept {
    constexpr std::array on_cpu{lane_step<What, 0>, lane_step<What, 4>, lane_step<What, 8>, lane_step<What, 12>,
                                lane_step<What, 16>};
    constexpr std::array on_both{step<What, 0>, step<What, 4>, step<What, 8>, step<What, 12>, step<What, 16>};
    const std::uint32_t words = is_small(cell.stride) ? cell.stride / 4 : 0;
    // The steps for a known size mark words.
    return attached ? on_both[cell.units == words ? words : 0] : on_cpu[words];
  }
};

void MoveRun::start(Storage& storage, Archetype& source, const Edge& edge) noexcept {
  Chunk& last = *source.at(source.size - 1).chunk;
  storage.addresses_cached = true;
  mirrored_ = source.mirrored || edge.to->mirrored;
  key_ = edge.key;
  edge_ = &edge;
  chunks_ = storage.chunks();
  last_chunk_ = &last;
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
  keeps_attached_ = true;
  for (const auto [from, to, size] : edge.given) {
    const Cell& target = targets[to];
    const Lane::Step step = Mirroring::step_for<LaneKind::given>(target, target.page != nullptr);
    *lane++ = {step, target.data, nullptr, from, size, this, target.page, nullptr, to, target.units};
  }
  for (const auto [from, to, size] : edge.kept) {
    const Cell& target = targets[to];
    const Cell& filler = last.cells[from];
    const Lane::Step step =
        Mirroring::step_for<LaneKind::kept>(target, target.page != nullptr || filler.page != nullptr);
    *lane++ = {step, target.data, filler.data, from, size, this, target.page, &filler, to, target.units};
    keeps_attached_ = keeps_attached_ && (filler.page == nullptr || target.page != nullptr);
  }
  for (const auto [from, to, size] : edge.dropped) {
    const Cell& filler = last.cells[from];
    const Lane::Step step = Mirroring::step_for<LaneKind::dropped>(filler, filler.page != nullptr);
    *lane++ = {step, nullptr, filler.data, from, size, this, nullptr, &filler, to, filler.units};
  }
  lane->run = this;
  if (!mirrored_) {
    lane->step = [](auto... /*arguments*/) noexcept {};
  } else if (storage.device_slots || targets.front().page != nullptr || last.cells.front().page != nullptr) {
    lane->step = Mirroring::end_with_entities;
  } else {
    lane->step = Mirroring::end;
  }
}

void MoveRun::reserve_and_take_ahead(Storage& storage, Entity entity, void* const* values) {
  if (keeps_attached_) {
    coherence_->transfers.mover.reserve(2 * edge_->kept.size() + edge_->dropped.size());
  } else {
    storage.begin_plan();
    coherence_->expect_moves(*source_, target_, 1);
    if (!storage.addresses_cached) start(storage, *source_, *edge_);
  }
  take(storage, entity, values);
}

}  // namespace throng::detail::ecs
