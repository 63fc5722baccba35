#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "throng/gpu/use.hpp"

#include "gpu/spirv/instructions.hpp"

namespace throng::detail {

/// The uniform buffer that a probed shader reads, at binding 0 of set 0.
struct LoopProbeArguments {
  DeviceAddress report_to = 0;
  std::uint32_t report = 0;
  std::uint32_t trips = 4;  ///< Read at run time, so that no compiler can unroll the probe.
};

/// Returns the shader with a probe that detects when lavapipe has cut its loops short, or nothing if it has no `main`.
/// `instructions` are those of `words`.
///
/// Lavapipe gives an invocation 65,535 iterations for all of its loops together, and after those ends each loop at its
/// first iteration. The probe is a short loop after `main`, which stores `report` at `report_to` if it is ended early.
[[nodiscard]] std::vector<std::uint32_t> add_loop_probe(std::span<const std::uint32_t> words,
                                                        std::span<const spirv::Instruction> instructions);

}  // namespace throng::detail
