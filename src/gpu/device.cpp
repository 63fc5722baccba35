#include "gpu/device.hpp"

#include <algorithm>
#include <array>

#include "throng/gpu/pipeline.hpp"

namespace throng::detail {
namespace {

/// `text` as a C string, cut between characters if it is long.
std::array<char, 128> debug_name(std::string_view text) noexcept {
  std::array<char, 128> name{};
  std::size_t size = std::min(text.size(), name.size() - 1);
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;
  text.copy(name.data(), size);
  return name;
}

}  // namespace

Device::Device(const ContextOptions& options)
    : instance(options),
      adapter(options.adopt != nullptr ? adopt_adapter(instance, *options.adopt)
                                       : choose_adapter(list_adapters(instance), options.device)),
      adopted_(options.adopt != nullptr) {
  if (adopted_) {
    handle = options.adopt->handles.device;
    queue_ = options.adopt->queue;
    with_queue_ = options.adopt->with_queue;
  } else {
    open();
  }
  try {
    load_functions(*this, instance.functions.vkGetDeviceProcAddr, handle);
    if (!adopted_) vkGetDeviceQueue(handle, adapter.queue_family, 0, &queue_);
    const VkPushConstantRange push{.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT, .size = Dispatch::max_push_bytes};
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &push};
    check(vkCreatePipelineLayout(handle, &info, nullptr, &layout), "make the pipeline layout");
  } catch (...) {
    close();
    throw;
  }
  name(VK_OBJECT_TYPE_PIPELINE_LAYOUT, layout, "Throng pipeline layout");
}

Device::~Device() {
  vkDestroyPipelineLayout(handle, layout, nullptr);
  close();
}

void Device::open() {
  const float priority = 1.0f;
  const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = adapter.queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
  VkPhysicalDeviceVulkan11Features chain = adapter.features11;
  chain.pNext = &adapter.features12;
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &chain,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue_info,
                                .pEnabledFeatures = &adapter.features};
  check(instance.functions.vkCreateDevice(adapter.handle, &info, nullptr, &handle), "open " + adapter.info.name);
}

void Device::close() noexcept {
  if (!adopted_ && vkDestroyDevice != nullptr) vkDestroyDevice(handle, nullptr);
}

VkResult Device::submit(const VkSubmitInfo& info) const {
  VkResult result = VK_ERROR_UNKNOWN;
  const auto call = [&] { result = vkQueueSubmit(queue_, 1, &info, VK_NULL_HANDLE); };
  with_queue_ ? with_queue_(call) : call();
  return result;
}

void Device::name_object(VkObjectType type, std::uint64_t object, std::string_view text) const noexcept {
  const auto terminated = debug_name(text);
  const VkDebugUtilsObjectNameInfoEXT info{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                           .objectType = type,
                                           .objectHandle = object,
                                           .pObjectName = terminated.data()};
  instance.debug.vkSetDebugUtilsObjectNameEXT(handle, &info);
}

void Device::begin_label(VkCommandBuffer commands, std::string_view text) const noexcept {
  if (!has_names()) return;
  const auto terminated = debug_name(text);
  const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = terminated.data()};
  instance.debug.vkCmdBeginDebugUtilsLabelEXT(commands, &label);
}

void Device::end_label(VkCommandBuffer commands) const noexcept {
  if (has_names()) instance.debug.vkCmdEndDebugUtilsLabelEXT(commands);
}

}  // namespace throng::detail
