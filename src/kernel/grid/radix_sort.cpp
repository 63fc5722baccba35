#include "kernel/grid/radix_sort.hpp"

#include <utility>

#include "core/bits.hpp"

namespace throng::detail::grid {
namespace {

constexpr std::uint32_t radix_count_spirv[] =
#include "radix_count.comp.inc"
    ;
constexpr std::uint32_t radix_scan_spirv[] =
#include "radix_scan.comp.inc"
    ;
constexpr std::uint32_t radix_scatter_spirv[] =
#include "radix_scatter.comp.inc"
    ;

// As in radix.glsl.
constexpr std::uint32_t digit_bits = 7;
constexpr std::uint32_t digits = 1u << digit_bits;
constexpr std::uint32_t tile_pairs = 8 * digits;

struct RadixPass {
  DeviceAddress from;
  DeviceAddress to;
  DeviceAddress totals;
  DeviceAddress counts;
  std::uint32_t count;
  std::uint32_t shift;
};

}  // namespace

RadixSort::RadixSort(Gpu& gpu)
    : count_(gpu, {.name = "radix count", .spirv = radix_count_spirv}),
      scan_(gpu, {.name = "radix scan", .spirv = radix_scan_spirv}),
      scatter_(gpu, {.name = "radix scatter", .spirv = radix_scatter_spirv}) {}

std::uint64_t RadixSort::scratch_bytes(std::uint32_t count) noexcept {
  return (std::uint64_t{divide_up(count, tile_pairs)} + 1) * digits * sizeof(std::uint32_t);
}

DeviceAddress RadixSort::record(const Job& job) {
  Commands& commands = count_.gpu.commands;
  const std::uint32_t tiles = divide_up(job.count, tile_pairs);
  RadixPass pass{job.pairs, job.spare, job.scratch, job.scratch + digits * sizeof(std::uint32_t), job.count, 0};
  const auto step = [&](const PipelineState& pipeline, std::uint32_t groups) {
    commands.barrier();
    commands.dispatch(pipeline.handle, groups, bytes_of(pass), pipeline.name);
  };
  for (; pass.shift < job.key_bits; pass.shift += digit_bits) {
    step(count_, tiles);
    step(scan_, digits);
    step(scatter_, tiles);
    std::swap(pass.from, pass.to);
  }
  return pass.from;
}

}  // namespace throng::detail::grid
