#include "anim/passes.hpp"

#include <algorithm>

#include "throng/gpu/context.hpp"

namespace throng::detail {
namespace {

constexpr std::uint32_t pose_spirv[] =
#include "pose.comp.inc"
    ;
constexpr std::uint32_t skin_spirv[] =
#include "skin.comp.inc"
    ;

std::uint32_t characters_abreast(std::uint32_t group_size, std::uint32_t slots) {
  return std::min(group_size / slots, max_batch);
}

/// The size that leaves the fewest invocations idle, with a preference for 128. At 256, the shader still fits in the
/// 16 KiB of shared memory that every device has.
std::uint32_t choose_group_size(std::uint32_t slots, std::uint32_t limit) {
  const auto busy = [slots](std::uint32_t size) { return 100 * characters_abreast(size, slots) * slots / size; };
  std::uint32_t best = 128;
  for (const std::uint32_t size : {64u, 96u, 160u, 192u, 224u, 256u}) {
    if (size <= limit && busy(size) > busy(best) + 5) best = size;
  }
  return best;
}

}  // namespace

PosePlan Passes::pose(const RigData& rig) {
  const PackedSkeleton& skeleton = rig.skeleton;
  const std::uint32_t group_size = choose_group_size(skeleton.tile_slots, context_.device().max_group_size);
  const bool own_curves = std::ranges::any_of(rig.clips, [](const ClipInfo& clip) { return clip.own_curves > 0; });
  const std::uint32_t constants[] = {group_size, own_curves ? 1u : 0u};
  const PipelineOptions options{.name = "pose", .spirv = pose_spirv, .constants = constants};
  const Pipeline& pipeline = pose_.try_emplace({group_size, own_curves}, context_, options).first->second;

  // A large rig gains nothing from batching, and would pass some drivers' limit on loop iterations.
  const bool large = skeleton.tiles > 1 || skeleton.bindings.size() + skeleton.morph_groups > 1024;
  const std::uint32_t abreast = characters_abreast(group_size, skeleton.tile_slots);
  return {&pipeline, abreast, large ? abreast : max_batch / abreast * abreast};
}

const Pipeline& Passes::skin() {
  if (!skin_) skin_.emplace(context_, PipelineOptions{.name = "skin", .spirv = skin_spirv});
  return *skin_;
}

MirrorOptions result_options(std::string name, std::uint32_t row_bytes) {
  constexpr std::uint32_t page_bytes = 2 << 20;
  const std::uint32_t page_rows = std::clamp(std::bit_floor(page_bytes / row_bytes), 1u, 1024u);
  return {.name = std::move(name), .row_bytes = row_bytes, .page_rows = page_rows, .cpu_copy = false};
}

}  // namespace throng::detail
