#include "compute/job_resources.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "throng/gpu/context.hpp"

#include "core/bits.hpp"
#include "gpu/built_in_pipeline.hpp"

namespace throng::detail {
namespace {

constexpr std::uint32_t items_per_invocation = 16;  // As in tile.glsl.
constexpr std::uint32_t guaranteed_group_size = 128;
/// A larger tile gives the sort longer runs to write.
constexpr std::uint32_t preferred_group_size = 256;
/// Covers sort_scatter.glsl, which needs the most.
constexpr std::uint32_t shared_bytes_per_invocation = 96;

std::uint32_t group_size_for(const DeviceInfo& device) noexcept {
  const bool fits = device.max_group_size >= preferred_group_size &&
                    device.shared_memory_bytes >= preferred_group_size * shared_bytes_per_invocation;
  return fits ? preferred_group_size : guaranteed_group_size;
}

}  // namespace

JobResources::JobResources(Context& context, std::string scratch_name)
    : context_(share(context)),
      scratch_name_(std::move(scratch_name)),
      group_size_(group_size_for(context.device())),
      is_software_(context.device().kind == DeviceKind::software) {}

std::uint32_t JobResources::tile_size() const noexcept { return group_size_ * items_per_invocation; }

const Pipeline& JobResources::pipeline(std::string_view name, std::span<const std::uint32_t> spirv, Variant variant) {
  return built_in_pipeline(*context_, name, spirv, {group_size_, variant[0], variant[1]});
}

const Buffer& JobResources::scratch(Scratch which, std::uint32_t words) {
  std::optional<Buffer>& buffer = scratch_[static_cast<std::size_t>(which)];
  const std::uint64_t bytes = 4 * std::uint64_t{round_up(std::max(words, 1U), 4)};
  // The old memory goes first, so that it can be part of the new.
  if (!buffer || buffer->size() < bytes) buffer.emplace(*context_, BufferOptions{.name = scratch_name_, .size = bytes});
  return *buffer;
}

}  // namespace throng::detail
