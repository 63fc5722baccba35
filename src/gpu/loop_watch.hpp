#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/gpu.hpp"

namespace throng::detail {

/// Turns what one pipeline's loop probe finds into an error that names the dispatch. It is the host's side of
/// loop_probe.hpp. The probe's arguments come through a descriptor, since push constants may all be taken, and an
/// address in the code would defeat the caches.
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
