#include "throng/gpu/vulkan.hpp"

#include "core/fail.hpp"
#include "gpu/gpu.hpp"

namespace throng {

VulkanHandles vulkan_handles(Context& context) noexcept {
  const detail::Device& device = detail::gpu_of(context).device;
  return {.get_instance_proc_addr = device.instance.entry,
          .instance = device.instance.handle,
          .physical_device = device.adapter.handle,
          .device = device.handle,
          .queue_family = device.adapter.queue_family};
}

DeviceInfo add_vulkan_features(const VulkanHandles& handles, VulkanFeatures& features) {
  const detail::Adapter adapter = detail::find_adapter(detail::Instance(handles), handles);
  DeviceInfo info = adapter.info;
  detail::add_features(adapter, features);
  return info;
}

VkCommandBuffer vulkan_commands(Context& context, std::span<const Use> uses, std::string_view label) {
  detail::Gpu& gpu = detail::gpu_of(context);
  gpu.prepare(uses, label);
  VkCommandBuffer commands = gpu.commands.declare_foreign(uses, label);
  detail::Gpu::note_writes(uses);
  return commands;
}

VulkanPoint vulkan_hand_over(Context& context, std::span<const Use> uses) {
  detail::Gpu& gpu = detail::gpu_of(context);
  gpu.prepare(uses, "vulkan_hand_over");
  const VulkanPoint ready = gpu.commands.hand_over(uses);
  detail::Gpu::note_writes(uses);
  return ready;
}

void vulkan_take_back(Context& context, VulkanPoint done) { detail::gpu_of(context).queue.take_back(done); }

VulkanLocation vulkan_location(Context& context, DeviceAddress address) {
  const auto* block = detail::gpu_of(context).allocator.block_of(address);
  if (block == nullptr) detail::fail(ErrorCode::out_of_range, "address {:#x} is not in this context's memory", address);
  return {block->buffer, address - block->address};
}

}  // namespace throng
