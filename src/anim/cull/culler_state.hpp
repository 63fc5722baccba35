#pragma once

#include <vector>

#include "throng/anim/culler.hpp"
#include "throng/compute/algorithms.hpp"

#include "anim/crowd/crowd_state.hpp"

namespace throng::detail {

/// Holds what a `Culler` keeps from frame to frame: its options, its pipelines and the buffers that it fills.
struct CullerState {
  CullerState(CrowdState& owner, RigId id, const CullerOptions& chosen);

  /// Of the word that holds the number of visible characters.
  [[nodiscard]] DeviceAddress total_address() const noexcept { return counts.address() + 4 * options.levels.size(); }

  CrowdState& crowd;
  RigId rig;
  CullerOptions options;
  const Pipeline& pipeline;
  const Pipeline& draws_pipeline;
  DeviceAlgorithms algorithms;
  Buffer job;
  Buffer rows;
  Buffer row_levels;  ///< The keys by which `rows` is sorted.
  Buffer counts;
  Buffer draws;
  Buffer draw_levels;
  std::vector<Use> uses;  ///< Kept for its memory alone.
};

}  // namespace throng::detail
