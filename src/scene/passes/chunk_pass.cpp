#include "scene/passes/chunk_pass.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>

#include "core/bits.hpp"
#include "ecs/coherence.hpp"

namespace throng::detail::scene {

EntityLookup::View EntityLookup::prepare(const ecs::ComponentState& component, World& world, std::vector<Use>& uses) {
  ecs::WorldState& state = ecs::state_of(world);
  pages_.update(state, component, uses);
  uses.push_back(state.coherence->use_slots());
  return {state.coherence->slots_address(), pages_.address()};
}

ChunkPass::ChunkPass(World& world, Description description)
    : world_(ecs::state_of(world)), description_(std::move(description)) {
  system_.label = description_.name;
  system_.declare(world_, {.on_device = true}, {.filter = description_.filter}, false);
}

bool ChunkPass::begin() {
  system_.plan_tasks(world_);
  if (system_.chunks.empty()) return false;
  if (!pipeline_) {
    const PipelineOptions options{description_.name, description_.spirv, {&kernel::group_size, 1}};
    pipeline_.emplace(world_.coherence->context(), options);
  }
  uses.clear();
  if (description_.crowd != nullptr) {
    std::ranges::copy(description_.crowd->uses(description_.crowd_access), std::back_inserter(uses));
  }
  world_.begin_plan();
  work_.update(pass(), description_.columns, uses);
  return true;
}

void ChunkPass::dispatch(std::span<const std::byte> more) {
  const auto shift = static_cast<std::uint32_t>(std::bit_width(divide_up(work_.longest, kernel::group_size) - 1));
  record({.items = work_.address(), .count = work_.items, .shift = shift}, work_.items << shift, more);
  note_writes();
}

void ChunkPass::dispatch_levels(DeviceAddress places, std::span<const std::uint32_t> level_ends,
                                std::span<const std::byte> more) {
  std::uint32_t first = 0;
  for (const std::uint32_t end : level_ends) {
    if (end == first) continue;
    record({.items = work_.address(),
            .places = places + std::uint64_t{first} * sizeof(std::uint32_t),
            .count = end - first,
            .shift = work_.numbers_at,
            .first_ordinal = first},
           divide_up(end - first, kernel::group_size), more);
    first = end;
  }
  note_writes();
}

void ChunkPass::record(const kernel::Frame::Work& work, std::uint32_t groups, std::span<const std::byte> more) {
  std::array<std::byte, Dispatch::max_push_bytes> push;
  std::byte* end = std::ranges::copy(bytes_of(work), push.data()).out;
  if (description_.crowd != nullptr) end = std::ranges::copy(bytes_of(description_.crowd->view()), end).out;
  end = std::ranges::copy(more, end).out;
  pipeline_->dispatch({.groups = groups, .push = {push.data(), end}, .uses = uses});
}

void ChunkPass::note_writes() noexcept {
  system_.tick = world_.clock++;
  kernel::WorkList::note_writes(pass(), description_.columns);
}

}  // namespace throng::detail::scene
