#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "render/renderer.hpp"

namespace throng::apps {

/// How long the steps of `throng crowd` took, in milliseconds. Those of a frame are medians.
struct CrowdTimings {
  double setup = 0;  ///< Spawning and uploading.
  double pose = 0;   ///< On the device.
  double host = 0;   ///< Recording and submitting.
  double frame = 0;  ///< From its beginning until the device has finished it.
};

/// What `throng crowd` says of the picture that it drew.
struct PictureReport {
  Camera camera;
  DrawCounts drawn;
  double draw_milliseconds = 0;  ///< On the device: culling, shadows and the picture.
};

/// All that `throng crowd` prints.
struct CrowdReport {
  DeviceInfo device;
  Rig rig;
  std::vector<std::uint32_t> clips;  ///< Each once.
  CrowdTimings timings;
  std::uint64_t gpu_bytes = 0;
  std::optional<PictureReport> picture;
};

/// To standard output, as text or as JSON.
void print_report(const CrowdCommand& command, const CrowdReport& report);

}  // namespace throng::apps
