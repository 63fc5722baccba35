#include "ecs/systems/up_order.hpp"

#include <utility>

#include "core/counting_sort.hpp"
#include "core/fail.hpp"

namespace throng::detail::ecs {
namespace {

constexpr std::uint32_t unknown_depth = UINT32_MAX;

}  // namespace

void UpOrder::update(Storage& storage, const ComponentState& reference, std::span<const ComponentId> with,
                     std::span<const ComponentId> without) {
  if (reference.reference->allow_cycles) {
    fail(ErrorCode::invalid_argument,
         "{0} allows cycles, so its targets cannot come first; call add_reference<{0}> again without allow_cycles",
         reference.name);
  }
  if (revision_ == storage.revision) return;
  const Links& links = storage.of(reference).links;
  bool same = std::exchange(revision_, 0) != 0 && loads_ == storage.loads && link_changes_ == links.changes();
  found_.clear();
  storage.for_each_chunk(with, without, [&](const Chunk& chunk) {
    found_.push_back({&chunk, chunk.first_place, chunk.count()});
    same = same && chunk.arrived <= clock_;
  });
  if (!same || found_ != pieces_) {
    pieces_.swap(found_);
    sort(storage, links);
    loads_ = storage.loads;
    link_changes_ = links.changes();
    // Rows that come from now on have a later stamp.
    storage.addresses_cached = false;
    clock_ = storage.clock++;
  }
  revision_ = storage.revision;
}

/// Rows of one depth keep their order.
void UpOrder::sort(const Storage& storage, const Links& links) {
  ++version;
  depths_.assign(storage.slot_count, unknown_depth);
  path_.clear();
  row_depths_.clear();
  for (const Piece& piece : pieces_) {
    for (const Entity entity : piece.chunk->live_entities()) row_depths_.push_back(depth_of(links, entity.index));
  }
  level_ends.resize(row_depths_.empty() ? 0 : std::size_t{std::ranges::max(row_depths_)} + 1);
  places.resize(row_depths_.size());
  const auto for_each_row = [this](auto&& visit) {
    const std::uint32_t* depth = row_depths_.data();
    for (const Piece piece : pieces_) {
      for (std::uint32_t row = 0; row < piece.count; ++row) visit(*depth++, piece.first_place + row);
    }
  };
  counting_sort(level_ends, for_each_row, [this](std::uint32_t at, std::uint32_t place) { places[at] = place; });
}

std::uint32_t UpOrder::depth_of(const Links& links, std::uint32_t index) {
  std::uint32_t at = index;
  for (; at != Links::none && depths_[at] == unknown_depth; at = links.target(at)) path_.push_back(at);
  for (std::uint32_t depth = at != Links::none ? depths_[at] + 1 : 0; !path_.empty(); path_.pop_back()) {
    depths_[path_.back()] = depth++;
  }
  return depths_[index];
}

}  // namespace throng::detail::ecs
