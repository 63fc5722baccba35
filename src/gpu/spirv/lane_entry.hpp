#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "throng/gpu/use.hpp"

#include "gpu/spirv/instructions.hpp"

namespace throng::detail {

/// One dispatch, in the table from which a shader that `add_lanes` has changed runs many.
struct LaneEntry {
  std::array<std::byte, 128> push{};
  DeviceAddress groups_at = 0;  ///< Of its workgroups along x, y and z: the next but one member, unless it is indirect.
  DeviceAddress switch_at = 0;  ///< Of a word that switches it off unless it is zero: the last member, if it has none.
  std::array<std::uint32_t, 3> groups{};
  std::uint32_t zero = 0;
};

/// Returns a shader that does the work of several dispatches of this one, or nothing if that cannot be done.
/// `instructions` are those of `words`.
///
/// Its one push constant is the address of a table of `LaneEntry`, of which `gl_WorkGroupID.z` chooses one. The old
/// `main` sees that entry's push constants, and the built-in variables of a dispatch of that entry's size. Workgroups
/// past that size do nothing.
[[nodiscard]] std::vector<std::uint32_t> add_lanes(std::span<const std::uint32_t> words,
                                                   std::span<const spirv::Instruction> instructions);

}  // namespace throng::detail
