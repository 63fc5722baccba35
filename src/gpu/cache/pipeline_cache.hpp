#pragma once

#include <string>

#include "throng/gpu/pipeline.hpp"

#include "gpu/cache/disk_cache.hpp"
#include "gpu/device/device.hpp"

namespace throng::detail {

/// The driver's cache for the making of one pipeline. Each pipeline has an entry of its own on disk, so processes never
/// lose each other's work, and nothing is left to save at exit. A cache that cannot be made is null.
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
