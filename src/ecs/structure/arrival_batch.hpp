#pragma once

#include <array>

#include "core/platform.hpp"
#include "ecs/device/coherence.hpp"

namespace throng::detail::ecs {

/// Appends the entities that a sync point takes along `plain` edges to their new archetypes, in the order given. Those
/// that follow each other along one edge are copied together, column by column. The rows that they leave become gaps,
/// which the caller closes.
class ArrivalBatch {
 public:
  /// `coherence` is null for a world with no context.
  ArrivalBatch(Storage& storage, Coherence* coherence) noexcept : storage_(storage), coherence_(coherence) {}

  /// Room must have been made with `expect_moves`. `from` has no chunk for a new entity, and `values` is null for a
  /// removal.
  void add(const Edge& edge, Entity entity, RowAt from, void* const* values) noexcept {
    if (&edge != edge_ || count_ == room_) [[unlikely]] {
      start(edge);
    }
    Arrival& arrival = arrivals_[count_++];
    arrival.entity = entity;
    arrival.chunk = from.chunk;
    arrival.values = values;
    arrival.row = from.row;
    platform::prefetch(&storage_.entities[entity.index]);
  }
  /// Appends those that are waiting. It must come before any other change of rows.
  void flush() noexcept;

 private:
  /// An entity that is waiting.
  struct Arrival {
    Entity entity;
    Chunk* chunk = nullptr;
    void* const* values = nullptr;
    std::uint32_t row = 0;
  };

  void start(const Edge& edge) noexcept;
  void mirror(RowAt first) noexcept;

  Storage& storage_;
  Coherence* coherence_;
  const Edge* edge_ = nullptr;
  std::size_t count_ = 0;
  std::size_t room_ = 0;  // They all go to one chunk.
  std::array<Arrival, 128> arrivals_;
};

}  // namespace throng::detail::ecs
