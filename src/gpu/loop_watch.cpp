#include "gpu/loop_watch.hpp"

#include <algorithm>
#include <cstring>

#include "core/containers.hpp"
#include "core/fail.hpp"
#include "gpu/spirv/loop_probe.hpp"

namespace throng::detail {
namespace {

constexpr std::string_view loop_watch_action = "watch a shader's loops";

FaultSite long_loop_site(std::string_view where) {
  return {.code = ErrorCode::limit_exceeded,
          .text = fmt::format("{}an invocation's loops came to 65,535 iterations, where lavapipe ends them, so its "
                              "results are wrong; give each invocation less to loop over, or use the CPU or a GPU",
                              where)};
}

/// Owns a `VkDescriptorPool` with room for one set.
struct DescriptorPool final : DeviceObject {
  explicit DescriptorPool(Device& owner) : device(owner) {
    const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1};
    const VkDescriptorPoolCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size};
    check(device.vkCreateDescriptorPool(device.handle, &info, nullptr, &handle), loop_watch_action);
  }
  ~DescriptorPool() override { device.vkDestroyDescriptorPool(device.handle, handle, nullptr); }

  Device& device;
  VkDescriptorPool handle = VK_NULL_HANDLE;
};

}  // namespace

LoopWatch::LoopWatch(Gpu& gpu, std::string_view pipeline)
    : source_(gpu.faults.open(fmt::format("pipeline '{}'", pipeline), {long_loop_site("")})),
      labels_{std::string(pipeline)},
      arguments_(gpu.allocator.allocate(MemoryKind::host, max_labels * stride, source_->label)),
      pool_(gpu.objects) {
  for (std::uint32_t site = 0; site < max_labels; ++site) {
    // A fault's record starts with one more than the number of its site.
    const LoopProbeArguments arguments{.report_to = source_->address(), .report = site + 1};
    std::memcpy(arguments_.data() + site * stride, &arguments, sizeof(arguments));
  }
  gpu.allocator.flush(arguments_.address(), arguments_.size());

  Device& device = gpu.device;
  auto pool = std::make_unique<DescriptorPool>(device);
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pool->handle,
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &device.loop_watch_layout};
  check(device.vkAllocateDescriptorSets(device.handle, &info, &set_), loop_watch_action);
  pool_.take(std::move(pool));

  const Allocator::Block& block = *gpu.allocator.block_of(arguments_.address());
  const VkDescriptorBufferInfo range{block.buffer, arguments_.address() - block.address, sizeof(LoopProbeArguments)};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set_,
                                   .descriptorCount = 1,
                                   .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC,
                                   .pBufferInfo = &range};
  device.vkUpdateDescriptorSets(device.handle, 1, &write, 0, nullptr);
}

std::uint32_t LoopWatch::offset_for(std::string_view label) {
  const auto site = static_cast<std::uint32_t>(std::ranges::find(labels_, label) - labels_.begin());
  if (site == max_labels) return 0;
  if (site == labels_.size()) {
    std::string kept(label);
    reserve_more(labels_);
    source_->sites.push_back(long_loop_site(fmt::format("in '{}', ", label)));
    labels_.push_back(std::move(kept));
  }
  return site * stride;
}

}  // namespace throng::detail
