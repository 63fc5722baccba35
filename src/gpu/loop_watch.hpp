#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/gpu.hpp"

namespace throng::detail {

/// Raises an error that names the dispatch when lavapipe has cut one pipeline's loops short. It supplies the arguments
/// of the probe that `add_loop_probe` puts in the shader, and the fault record that the probe writes to.
///
/// The arguments come through a descriptor, since the shader may use all of the push constants, and an address compiled
/// into the code would defeat the pipeline cache.
class LoopWatch {
 public:
  LoopWatch(Gpu& gpu, std::string_view pipeline);

  [[nodiscard]] VkDescriptorSet set() const noexcept { return set_; }
  /// The dynamic offset for a dispatch of this label. At zero, the error names the pipeline alone.
  [[nodiscard]] std::uint32_t offset_for(std::string_view label);

 private:
  static constexpr std::uint32_t max_labels = 32;
  static constexpr std::uint32_t stride = 64;  // Lavapipe aligns uniform buffers to 16 bytes.

  std::shared_ptr<FaultSource> source_;
  std::vector<std::string> labels_;  // One for each of the source's sites.
  Allocation arguments_;
  DeviceObjects::Owner pool_;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
};

}  // namespace throng::detail
