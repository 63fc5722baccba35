#include "gpu/device.hpp"

#include "throng/gpu/pipeline.hpp"

namespace throng::detail {

Device::Device(const ContextOptions& options)
    : instance(options), adapter(choose_adapter(list_adapters(instance), options.device)) {
  const float priority = 1.0f;
  const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = adapter.queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
  adapter.features11.pNext = &adapter.features12;
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &adapter.features11,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue_info,
                                .pEnabledFeatures = &adapter.features};
  check(instance.functions.vkCreateDevice(adapter.handle, &info, nullptr, &handle), "open " + adapter.info.name);
  static_cast<DeviceFunctions&>(*this) = load_device_functions(instance.functions.vkGetDeviceProcAddr, handle);
  vkGetDeviceQueue(handle, adapter.queue_family, 0, &queue);

  const VkPushConstantRange push{.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT, .size = Dispatch::max_push_bytes};
  const VkPipelineLayoutCreateInfo layout_info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &push};
  const VkResult result = vkCreatePipelineLayout(handle, &layout_info, nullptr, &layout);
  if (result != VK_SUCCESS) vkDestroyDevice(handle, nullptr);
  check(result, "make the pipeline layout");
}

Device::~Device() {
  vkDestroyPipelineLayout(handle, layout, nullptr);
  vkDestroyDevice(handle, nullptr);
}

}  // namespace throng::detail
