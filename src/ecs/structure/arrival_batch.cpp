#include "ecs/structure/arrival_batch.hpp"

#include <cstring>
#include <span>

#include "ecs/device/row_mirroring.hpp"
#include "ecs/structure/value_size.hpp"

namespace throng::detail::ecs {

void ArrivalBatch::start(const Edge& edge) noexcept {
  flush();
  edge_ = &edge;
  room_ = std::min<std::size_t>(arrivals_.size(), edge.to->chunk_rows() - (edge.to->size & edge.to->row_mask));
}

void ArrivalBatch::flush() noexcept {
  if (count_ == 0) return;
  const std::span<const Arrival> arrivals(arrivals_.data(), count_);
  Archetype& to = *edge_->to;
  const RowAt first = to.at(to.size);
  to.size += static_cast<std::uint32_t>(count_);
  first.chunk->arrived = storage_.clock;
  ++storage_.revision;

  Slot* const slots = &storage_.entities[0];
  Entity* entity = first.chunk->entities() + first.row;
  std::uint32_t place = first.place();
  for (const Arrival& arrival : arrivals) {
    *entity++ = arrival.entity;
    slots[arrival.entity.index].place = place++;
  }
  const auto fill = [&](const Edge::Copy& copy, auto source_of) {
    with_value_size(copy.size, [&](auto size) {
      std::byte* target = first.value(copy.to);
      for (const Arrival& arrival : arrivals) {
        std::memcpy(target, source_of(arrival, size), size);
        target += size;
      }
    });
  };
  for (const Edge::Copy& copy : edge_->given) {
    fill(copy, [from = copy.from](const Arrival& one, std::size_t /*size*/) { return one.values[from]; });
  }
  for (const Edge::Copy& copy : edge_->kept) {
    fill(copy, [from = copy.from](const Arrival& one, std::size_t size) {
      return one.chunk->cells[from].data + one.row * size;
    });
  }
  if (to.mirrored) mirror(first);
  count_ = room_ = 0;
}

void ArrivalBatch::mirror(RowAt first) noexcept {
  const auto count = static_cast<std::uint32_t>(count_);
  mark_rows(first, 0, count);
  for (std::uint32_t i = 0; storage_.device_slots && i < count; ++i) storage_.mark_slot(arrivals_[i].entity.index);
  for (const Edge::Copy& copy : edge_->given) mark_rows(first, copy.to, count);
  for (const Edge::Copy& copy : edge_->kept) {
    if (arrivals_.front().chunk->archetype->columns[copy.from].pages_ahead == 0) {
      mark_rows(first, copy.to, count);
      continue;
    }
    for (std::uint32_t i = 0; i < count; ++i) {
      mirror_value(*coherence_, {first.chunk, first.row + i}, copy.to, {arrivals_[i].chunk, arrivals_[i].row},
                   copy.from);
    }
  }
}

}  // namespace throng::detail::ecs
