#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/platform.hpp"
#include "ecs/device/coherence.hpp"

namespace throng::detail::ecs {

class MoveRun;

/// How many bytes ahead a run loads the rows at each archetype's end. They are more streams than a processor follows.
constexpr std::ptrdiff_t stream_lead = 512;

/// The address may be outside the page.
inline void prefetch_by(const void* memory, std::ptrdiff_t bytes) noexcept {
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(memory) + static_cast<std::uintptr_t>(bytes);
  platform::prefetch(reinterpret_cast<const void*>(address));
}

/// The copying of one component's value in a `MoveRun`. Its step is compiled for the value's size, and ends by jumping
/// to the next lane's, so a move has no loop, no test of a size and nothing on the stack.
struct Lane {
  /// `gaps` are the cells of the chunk that the entity leaves. `gap` is its row there, `last` the row that fills that,
  /// and `row` the one that it goes to.
  using Step = void (*)(const Lane* lane, const Cell* gaps, void* const* values, std::size_t gap, std::size_t last,
                        std::size_t row) noexcept;

  Step step = nullptr;
  std::byte* target = nullptr;
  const std::byte* lasts = nullptr;
  std::size_t from = 0;  ///< A column, or a position among the values.
  std::size_t size = 0;

  // For a value that the device must hear of.
  const MoveRun* run = nullptr;
  Page* target_page = nullptr;  ///< Null unless the value goes to a column that is attached.
  const Cell* last_cell = nullptr;
  std::uint32_t to = 0;     ///< A column.
  std::uint32_t units = 0;  ///< As `Cell::units`.
};

/// The fast path for adding or removing the same components on entity after entity, along one `narrow` edge. A move's
/// cost is mostly the chain of loads that leads to its addresses, so this caches those of the two archetypes' last
/// chunks, for as long as `Storage::addresses_cached` stays set. A world has only one.
class MoveRun {
 public:
  /// `coherence` is null for a world with no context.
  explicit MoveRun(Coherence* coherence) noexcept : coherence_(coherence) {}

  /// `edge.to` has room for a row, and `source` has one.
  void start(Storage& storage, Archetype& source, const Edge& edge) noexcept;
  /// Whether a move from `place` is along the edge, and between the chunks at hand.
  [[nodiscard]] bool continues(const Storage& storage, std::uint64_t key, std::uint32_t place) const noexcept {
    return key == key_ && storage.addresses_cached && place != nowhere &&
           chunks_[chunk_of(place)]->archetype == source_ && source_->size - last_first_ - 1 < last_rows_ &&
           target_->size - target_first_ < target_rows_;
  }

  /// Room must have been made for what may move on the device. `values` is null for a removal.
  [[gnu::always_inline]] void take(Storage& storage, Entity entity, void* const* values) noexcept {
    ++storage.revision;
    Slot* const slots = &storage.entities[0];
    const std::uint64_t clock = storage.clock;
    const std::uint32_t place = slots[entity.index].place;
    Chunk& chunk = *chunks_[chunk_of(place)];
    gap_chunk_ = &chunk;
    target_chunk_->arrived = clock;
    const std::uint32_t row = target_->size++ - target_first_;
    const std::uint32_t last = --source_->size - last_first_;
    const Entity moved = last_entities_[last];
    if (moved.index != entity.index) chunk.arrived = clock;
    slots[moved.index].place = place;
    slots[entity.index].place = target_chunk_->first_place + row;
    target_entities_[row] = entity;
    chunk.entities()[row_of(place)] = moved;
    prefetch_by(target_entities_ + row, stream_lead);
    prefetch_by(last_entities_ + last, -stream_lead);
    lanes_.front().step(lanes_.data(), chunk.cells.data(), values, row_of(place), last, row);
  }

  /// The same, making that room first.
  [[gnu::always_inline]] void reserve_and_take(Storage& storage, Entity entity, void* const* values) {
    if (mirrored_ && coherence_->any_ahead()) return reserve_and_take_ahead(storage, entity, values);
    take(storage, entity, values);
  }

 private:
  [[gnu::noinline]] void reserve_and_take_ahead(Storage& storage, Entity entity, void* const* values);

  /// What the lanes do for the device.
  struct Mirroring;

  std::uint64_t key_ = 0;
  Chunk* const* chunks_ = nullptr;
  Archetype* source_ = nullptr;
  Archetype* target_ = nullptr;
  Chunk* target_chunk_ = nullptr;
  const Entity* last_entities_ = nullptr;
  Entity* target_entities_ = nullptr;
  // Each chunk's first row in its archetype, and how many it has room for.
  std::uint32_t last_first_ = 0;
  std::uint32_t last_rows_ = 0;
  std::uint32_t target_first_ = 0;
  std::uint32_t target_rows_ = 0;
  bool mirrored_ = false;        // If not, the device need not hear of these moves.
  bool keeps_attached_ = false;  // No move can need to attach a column: what leaves an attached one goes to one.
  Chunk* gap_chunk_ = nullptr;   // Of the move that is being made.
  Chunk* last_chunk_ = nullptr;
  Coherence* coherence_;
  const Edge* edge_ = nullptr;
  std::array<Lane, Edge::max_narrow_copies + 1> lanes_;  // The last in use only returns.
};

}  // namespace throng::detail::ecs
