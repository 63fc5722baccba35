#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "ecs/archetype.hpp"

namespace throng::detail::ecs {

/// Copies a small value. The caller may have just stored it, and loads no wider than those stores need not wait.
inline void copy_small(std::byte* to, const std::byte* from, std::size_t size) noexcept {
  std::memmove(to, from, 4);
  if (size > 4) std::memmove(to + 4, from + 4, 4);
  if (size > 8) std::memmove(to + 8, from + 8, 4);
  if (size > 12) std::memmove(to + 12, from + 12, 4);
}

/// The shortest way to add or remove: entity after entity along one `small` edge. A move's cost is mostly the chain of
/// loads that leads to its addresses, so this keeps those of the two archetypes' last chunks at hand.
class MoveRun {
 public:
  /// `edge.to` has room for a row, and `source` has one.
  void start(Archetype& source, const Edge& edge, Chunk* const* chunks) noexcept {
    const RowAt last = source.at(source.size - 1);
    const RowAt next = edge.to->at(edge.to->size);
    key_ = edge.key;
    chunks_ = chunks;
    source_ = &source;
    target_ = edge.to;
    target_chunk_ = next.chunk;
    last_entities_ = last.chunk->entities();
    target_entities_ = next.chunk->entities();
    last_row_ = last.row;
    target_row_ = next.row;
    left_ = std::min({last.row + 1, target_->chunk_rows() - next.row, target_->capacity - target_->size});
    std::size_t count = 0;
    const auto add_lanes = [&](const std::vector<Edge::Copy>& copies, bool from_column) {
      for (const auto [from, to, size] : copies) {
        lanes_[count++] = {next.chunk->cells[to].data, from_column ? last.chunk->cells[from].data : nullptr, from,
                           size};
      }
      return count;
    };
    kept_end_ = add_lanes(edge.kept, true);
    dropped_end_ = add_lanes(edge.dropped, true);
    given_end_ = add_lanes(edge.given, false);
  }

  /// For when memory has moved or an edge may have changed. Other changes to rows show in the world's revision.
  void stop() noexcept { left_ = 0; }

  [[nodiscard]] bool continues(std::uint64_t key, std::uint32_t place, std::uint64_t revision) const noexcept {
    return key == key_ && left_ != 0 && revision == revision_ && place != nowhere &&
           chunks_[chunk_of(place)]->archetype == source_;
  }

  [[gnu::always_inline]] void take(Entity entity, Slot* slots, void* const* values, std::uint64_t clock,
                                   std::uint64_t& revision) noexcept {
    const std::uint32_t place = slots[entity.index].place;
    Chunk& chunk = *chunks_[chunk_of(place)];
    const Cell* const gaps = chunk.cells.data();
    const std::size_t gap = row_of(place);
    const std::size_t last = last_row_--;
    const std::uint32_t row = target_row_++;
    const Entity moved = last_entities_[last];
    --left_;
    --source_->size;
    ++target_->size;
    revision_ = ++revision;
    target_chunk_->arrived = clock;
    target_entities_[row] = entity;
    slots[moved.index].place = place;
    slots[entity.index].place = target_chunk_->first_place + row;

    const Lane* lane = lanes_.data();
    const Lane* const kept_end = lane + kept_end_;
    const Lane* const dropped_end = lane + dropped_end_;
    for (const Lane* given = dropped_end; values != nullptr && given != lane + given_end_; ++given) {
      copy_small(given->target + row * given->size, static_cast<const std::byte*>(values[given->from]), given->size);
    }
    for (; lane != kept_end; ++lane) {
      std::byte* const middle = gaps[lane->from].data;
      if (lane->size == 12) {
        lane->pass_along<12>(row, middle, gap, last);
      } else if (lane->size == 16) {
        lane->pass_along<16>(row, middle, gap, last);
      } else if (lane->size == 8) {
        lane->pass_along<8>(row, middle, gap, last);
      } else {
        lane->pass_along<4>(row, middle, gap, last);
      }
    }
    for (; lane != dropped_end; ++lane) {
      copy_small(gaps[lane->from].data + gap * lane->size, lane->lasts + last * lane->size, lane->size);
    }
    reinterpret_cast<Entity*>(gaps->data)[gap] = moved;
    chunk.arrived = clock;
  }

 private:
  struct Lane {
    std::byte* target = nullptr;
    const std::byte* lasts = nullptr;
    std::size_t from = 0;
    std::size_t size = 0;

    /// Carries the gap's value to the target, and the last value, which may be the same, to the gap.
    template <std::size_t Size>
    void pass_along(std::size_t row, std::byte* gaps, std::size_t gap, std::size_t last) const noexcept {
      std::byte* const to = target + row * Size;
      std::array<std::byte, Size> leaving;
      std::array<std::byte, Size> filler;
      std::memcpy(leaving.data(), gaps + gap * Size, Size);
      std::memcpy(filler.data(), lasts + last * Size, Size);
      std::memcpy(to, leaving.data(), Size);
      std::memcpy(gaps + gap * Size, filler.data(), Size);
    }
  };

  std::uint64_t key_ = 0;
  std::uint64_t revision_ = 0;
  Chunk* const* chunks_ = nullptr;
  Archetype* source_ = nullptr;
  Archetype* target_ = nullptr;
  Chunk* target_chunk_ = nullptr;
  const Entity* last_entities_ = nullptr;
  Entity* target_entities_ = nullptr;
  std::uint32_t last_row_ = 0;
  std::uint32_t target_row_ = 0;
  std::uint32_t left_ = 0;
  std::size_t kept_end_ = 0;
  std::size_t dropped_end_ = 0;
  std::size_t given_end_ = 0;
  std::array<Lane, Edge::max_small_copies> lanes_;
};

}  // namespace throng::detail::ecs
