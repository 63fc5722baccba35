#pragma once

#include <string>

#include "throng/gpu/pipeline.hpp"

#include "gpu/cache/disk_cache.hpp"
#include "gpu/device/device.hpp"

namespace throng::detail {

/// A `VkPipelineCache` for creating one pipeline, loaded from the disk cache and saved to it. Each pipeline has an
/// entry of its own, so processes never overwrite each other's work, and nothing is left to save at exit. The handle is
/// null if the disk cache is off or the driver refuses.
class PipelineCache {
 public:
  PipelineCache(Device& device, DiskCache& disk, const PipelineOptions& options);
  PipelineCache(const PipelineCache&) = delete;
  PipelineCache& operator=(const PipelineCache&) = delete;
  ~PipelineCache();

  [[nodiscard]] VkPipelineCache handle() const noexcept { return handle_; }
  /// Once the pipeline is made, writes the entry if there was none.
  void save();

 private:
  Device& device_;
  DiskCache& disk_;
  std::string key_;
  bool found_ = false;
  VkPipelineCache handle_ = VK_NULL_HANDLE;
};

}  // namespace throng::detail
