#include "scene/chunk_pass.hpp"

#include <bit>

#include "core/bits.hpp"
#include "ecs/coherence.hpp"
#include "kernel/shader_writer.hpp"

namespace throng::detail::scene {

EntityLookup::View EntityLookup::prepare(const ecs::ComponentState& component, World& world, std::vector<Use>& uses) {
  ecs::WorldState& state = ecs::state_of(world);
  pages_.update(state, component, uses);
  uses.push_back(state.coherence->use_slots());
  return {state.coherence->slots_address(), pages_.address()};
}

ChunkPass::ChunkPass(World& world, Crowd& crowd, Description description)
    : world_(ecs::state_of(world)), crowd_(crowd), description_(std::move(description)) {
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
  const std::span<const Use> of_crowd = crowd_.uses(description_.crowd_access);
  uses.assign(of_crowd.begin(), of_crowd.end());
  world_.begin_plan();
  work_.update(pass(), description_.columns, uses);
  return true;
}

void ChunkPass::dispatch(std::span<const std::byte> more) {
  const auto shift = static_cast<std::uint32_t>(std::bit_width(divide_up(work_.longest, kernel::group_size) - 1));
  const struct {
    kernel::Frame::Work work;
    CrowdView crowd;
  } head{{.items = work_.address(), .count = work_.items, .shift = shift}, crowd_.view()};
  std::array<std::byte, Dispatch::max_push_bytes> push;
  std::ranges::copy(more, std::ranges::copy(bytes_of(head), push.begin()).out);
  pipeline_->dispatch(
      {.groups = work_.items << shift, .push = std::span(push).first(sizeof(head) + more.size()), .uses = uses});
  system_.tick = world_.clock++;
  kernel::WorkList::note_writes(pass(), description_.columns);
}

}  // namespace throng::detail::scene
