#include "gpu/cache/pipeline_cache.hpp"

#include <fmt/core.h>

namespace throng::detail {

PipelineCache::PipelineCache(Device& device, DiskCache& disk, const PipelineOptions& options)
    : device_(device), disk_(disk) {
  if (!disk.is_on()) return;
  key_ = fmt::format("{} {}\n", device.adapter.cache_key, options.constants.size());
  for (const std::span<const std::uint32_t> words : {options.constants, options.spirv}) {
    if (!words.empty()) key_.append(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  }
  const auto entry = disk.load(key_);
  found_ = entry.has_value();
  const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                       .initialDataSize = entry ? entry->size() : 0,
                                       .pInitialData = entry ? entry->data() : nullptr};
  if (device.vkCreatePipelineCache(device.handle, &info, nullptr, &handle_) != VK_SUCCESS) handle_ = VK_NULL_HANDLE;
}

PipelineCache::~PipelineCache() { device_.vkDestroyPipelineCache(device_.handle, handle_, nullptr); }

void PipelineCache::save() {
  if (found_ || handle_ == VK_NULL_HANDLE) return;
  std::size_t size = 0;
  if (device_.vkGetPipelineCacheData(device_.handle, handle_, &size, nullptr) != VK_SUCCESS) return;
  std::vector<std::byte> bytes(size);
  if (device_.vkGetPipelineCacheData(device_.handle, handle_, &size, bytes.data()) != VK_SUCCESS) return;
  disk_.store(key_, std::span(bytes).first(size));
}

}  // namespace throng::detail
