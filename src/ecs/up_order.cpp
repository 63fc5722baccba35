#include "ecs/up_order.hpp"

#include <utility>

#include "core/fail.hpp"

namespace throng::detail::ecs {
namespace {

constexpr std::uint32_t unknown_depth = UINT32_MAX;

}  // namespace

void UpOrder::update(WorldState& world, const ComponentState& reference, std::span<const ComponentId> with,
                     std::span<const ComponentId> without) {
  if (reference.reference->allow_cycles) {
    fail(ErrorCode::invalid_argument,
         "{0} allows cycles, so its targets cannot come first; call add_reference<{0}> again without allow_cycles",
         reference.name);
  }
  if (revision_ == world.revision) return;
  const Links& links = world.storage->of(reference).links;
  bool same = std::exchange(revision_, 0) != 0 && loads_ == world.loads && link_changes_ == links.changes();
  found_.clear();
  world.storage->for_each_match(with, without, [&](const Archetype& match) {
    for (const auto& chunk : match.used_chunks()) {
      found_.push_back({chunk.get(), chunk->first_place, chunk->count()});
      same = same && chunk->arrived <= clock_;
    }
  });
  if (!same || found_ != pieces_) {
    pieces_.swap(found_);
    sort(world, links);
    loads_ = world.loads;
    link_changes_ = links.changes();
    // Rows that come from now on have a later stamp.
    world.move_run.stop();
    clock_ = world.clock++;
  }
  revision_ = world.revision;
}

/// A counting sort, so rows of one depth keep their order.
void UpOrder::sort(const WorldState& world, const Links& links) {
  const auto for_each_row = [&](auto&& visit) {
    for (const auto& [chunk, first_place, count] : pieces_) {
      for (std::uint32_t row = 0; row < count; ++row)
        visit(first_place + row, depth_of(links, chunk->entities()[row].index));
    }
  };
  ++version;
  depths_.assign(world.slot_count, unknown_depth);
  path_.clear();
  level_ends.clear();
  for_each_row([&](std::uint32_t /*place*/, std::uint32_t depth) {
    if (level_ends.size() <= depth) level_ends.resize(std::size_t{depth} + 1);
    ++level_ends[depth];
  });
  std::uint32_t total = 0;
  for (std::uint32_t& level : level_ends) total += std::exchange(level, total);
  places.resize(total);
  for_each_row([&](std::uint32_t place, std::uint32_t depth) { places[level_ends[depth]++] = place; });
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
