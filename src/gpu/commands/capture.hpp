#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <vulkan/vulkan_core.h>

#include "throng/gpu/use.hpp"

#include "core/bits.hpp"

namespace throng::detail {

struct PipelineObject;

/// One region of a copy command. The size is in bytes.
struct Copy {
  DeviceAddress from = 0;
  DeviceAddress to = 0;
  std::uint64_t size = 0;
};

/// The Vulkan objects that a dispatch binds.
struct ComputePipeline {
  VkPipeline pipeline = VK_NULL_HANDLE;
  /// The cost of one of its workgroups in `Commands::Load`. It is higher for a shader with loops.
  std::uint32_t weight = 1;
  VkDescriptorSet loop_watch = VK_NULL_HANDLE;  ///< If it has one.
  std::uint32_t loop_watch_offset = 0;
  std::uint32_t depth = 1;           ///< The workgroups along z.
  PipelineObject* object = nullptr;  ///< It lasts until the commands recorded with it have finished.
};

/// The most workgroups that every device allows along one axis.
constexpr std::uint32_t groups_an_axis = 65535;

/// The workgroups along x and y of a dispatch that asks for `groups`, which is not zero.
[[nodiscard]] inline std::array<std::uint32_t, 2> lay_out_groups(std::uint32_t groups) noexcept {
  const std::uint32_t height = divide_up(groups, groups_an_axis);
  return {divide_up(groups, height), height};
}

/// The arguments of a captured fill or copy, as transfer.comp takes them. A fill has no source.
struct TransferArguments {
  Copy region;
  std::uint32_t word = 0;
  std::uint32_t unused = 0;
};

/// Words of a command's push constants, or of its `TransferArguments`, that differ from one tick to the next, and how
/// to work them out for a tick that repeats the command.
struct TickWords {
  using State = std::array<std::uint64_t, 4>;

  /// A number of `size` bytes that rises by `step` at each tick.
  [[nodiscard]] static TickWords counting(std::uint32_t size, std::uint64_t first, std::uint64_t step) noexcept {
    const auto at = [](const State& from, std::uint64_t ticks) noexcept { return from[0] + from[1] * ticks; };
    return {.size = size, .later = at, .state = {first, step}};
  }

  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  /// Their value so many ticks later, which is then at most 8 bytes. Null if the recorded words serve any tick.
  std::uint64_t (*later)(const State& state, std::uint64_t ticks) noexcept = nullptr;
  State state{};
};

/// Takes commands in place of the command buffer, to record them later in another order. See `Commands::divert`.
class Capture {
 public:
  virtual ~Capture() = default;

  /// These two come before the commands that they announce, and before the uses are noted.
  virtual void declare(std::span<const Use> uses) noexcept = 0;
  virtual void declare_everything(Access access) noexcept = 0;
  /// If these two have no memory they play, place a barrier and return false, and the caller records the command.
  [[nodiscard]] virtual bool add_transfer(const Copy& region, std::uint32_t word) noexcept = 0;
  [[nodiscard]] virtual bool add_dispatch(const ComputePipeline& pipeline, std::uint32_t groups,
                                          std::span<const std::byte> push, std::string_view label,
                                          DeviceAddress groups_at) noexcept = 0;
  virtual void add_barrier() noexcept = 0;

  /// Says which words of the last command depend on the tick.
  virtual void vary(std::span<const TickWords> words) noexcept = 0;
  /// Says that the host has a part in these commands, so that running them again would not do their work again.
  virtual void forbid_repeating() noexcept = 0;
  /// Records all that it has taken into the command buffer.
  virtual void play() noexcept = 0;
};

}  // namespace throng::detail
