#include "anim/passes.hpp"

#include <algorithm>

#include "throng/gpu/context.hpp"

#include "core/bits.hpp"
#include "gpu/gpu.hpp"

namespace throng::detail {
namespace {

constexpr std::uint32_t pose_spirv[] =
#include "pose.comp.inc"
    ;
constexpr std::uint32_t skin_spirv[] =
#include "skin.comp.inc"
    ;
constexpr std::uint32_t cull_spirv[] =
#include "cull.comp.inc"
    ;
constexpr std::uint32_t seat_spirv[] =
#include "seat.comp.inc"
    ;
constexpr std::uint32_t nodes_spirv[] =
#include "nodes.comp.inc"
    ;

std::uint32_t characters_abreast(std::uint32_t group_size, std::uint32_t slots) {
  return std::min(group_size / slots, max_batch);
}

/// The smallest size that leaves few invocations idle, since small groups wait less at barriers. Curves with their own
/// keys are limited by the cache instead, and do better in larger ones. At 256, the shader still fits in the 16 KiB of
/// shared memory that every device has.
std::uint32_t choose_group_size(std::uint32_t slots, bool own_curves, std::uint32_t limit) {
  const auto busy = [slots](std::uint32_t size) { return 100 * characters_abreast(size, slots) * slots / size; };
  std::uint32_t best = own_curves ? 128 : 64;
  for (std::uint32_t size = best + 32; size <= std::min(limit, 256u); size += 32) {
    if (busy(size) > busy(best) + 10) best = size;
  }
  return best;
}

}  // namespace

const Pipeline& Passes::pipeline(const std::string& name, std::span<const std::uint32_t> spirv,
                                 const std::vector<std::uint32_t>& constants) {
  const PipelineOptions options{.name = name, .spirv = spirv, .constants = constants};
  return pipelines_.try_emplace({name, constants}, context_, options).first->second;
}

PosePlan Passes::pose(const RigData& rig, bool hands_over) {
  const PackedSkeleton& skeleton = rig.skeleton;
  const bool own_curves = std::ranges::any_of(rig.clips, [](const ClipInfo& clip) { return clip.own_curves > 0; });
  const std::uint32_t group_size = choose_group_size(skeleton.tile_slots, own_curves, context_.device().max_group_size);
  const bool layered = !rig.mask_names.empty() || std::ranges::any_of(rig.clips, &ClipInfo::additive);
  const Pipeline& chosen = pipeline(
      "pose", pose_spirv,
      {group_size, own_curves ? 1u : 0u, layered ? 1u : 0u, skeleton.cells_rest ? 1u : 0u, hands_over ? 1u : 0u});

  // Several tiles rule out a longer batch, and many results would pass some drivers' limit on loop iterations.
  const bool large = skeleton.tiles > 1 || skeleton.bindings.size() + skeleton.morph_groups > 1024;
  const std::uint32_t most = hands_over ? max_batch / 2 : max_batch;
  const std::uint32_t abreast = std::min(characters_abreast(group_size, skeleton.tile_slots), most);
  return {&chosen, abreast, large ? abreast : most / abreast * abreast};
}

const Pipeline& Passes::skin(std::uint32_t format) { return pipeline("skin", skin_spirv, {format}); }
const Pipeline& Passes::cull() { return pipeline("cull", cull_spirv); }
const Pipeline& Passes::seat() { return pipeline("seat", seat_spirv); }
const Pipeline& Passes::nodes() { return pipeline("nodes", nodes_spirv); }

MirrorOptions result_options(std::string name, std::uint32_t row_bytes) {
  constexpr std::uint32_t page_bytes = 2 << 20;
  const std::uint32_t page_rows = std::clamp(std::bit_floor(page_bytes / row_bytes), 1u, 1024u);
  return {.name = std::move(name), .row_bytes = row_bytes, .page_rows = page_rows, .cpu_copy = false};
}

void add_result_pages(Context& context, Mirror& results, std::uint32_t rows) {
  const std::uint32_t had = count_of(results.resident_pages());
  const std::uint32_t needed = divide_up(rows, results.page_rows());
  if (needed <= had) return;
  gpu_of(context).allocator.require_budget(results.device_bytes_to_reach(needed), results.name());
  try {
    for (std::uint32_t page = had; page < needed; ++page) results.add_page(page);
  } catch (...) {
    while (results.resident_pages().size() > had)
      results.remove_page(*results.find_page(results.resident_pages().back()));
    throw;
  }
}

}  // namespace throng::detail
