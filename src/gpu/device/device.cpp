#include "gpu/device/device.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "throng/gpu/pipeline.hpp"

#include "core/fail.hpp"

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

Device::Device(const ContextOptions& options, const VulkanNeeds& needs)
    : instance(options, needs.instance_extensions),
      adapter(options.adopt != nullptr ? adopt_adapter(instance, *options.adopt)
                                       : choose_adapter(instance, options.device, needs)),
      adopted_(options.adopt != nullptr) {
  if (adopted_) {
    handle = options.adopt->handles.device;
    queue_ = options.adopt->queue;
    with_queue_ = options.adopt->with_queue;
  } else {
    open(needs.device_extensions);
  }
  try {
    load_functions(*this, instance.functions.vkGetDeviceProcAddr, handle);
    if (!adopted_) vkGetDeviceQueue(handle, adapter.queue_family, 0, &queue_);
    make_layouts();
  } catch (...) {
    close();
    throw;
  }
  name(VK_OBJECT_TYPE_PIPELINE_LAYOUT, layout, "Throng pipeline layout");
}

Device::~Device() { close(); }

void Device::make_layouts() {
  // A failed call may leave anything in its output.
  if (adapter.is_lavapipe) {
    const VkDescriptorSetLayoutBinding binding{.descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC,
                                               .descriptorCount = 1,
                                               .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT};
    const VkDescriptorSetLayoutCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &binding};
    VkDescriptorSetLayout made = VK_NULL_HANDLE;
    check(vkCreateDescriptorSetLayout(handle, &info, nullptr, &made), "make the pipeline layout");
    loop_watch_layout = made;
  }
  const VkPushConstantRange push{.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT, .size = Dispatch::max_push_bytes};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = adapter.is_lavapipe ? 1u : 0u,
                                        .pSetLayouts = &loop_watch_layout,
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &push};
  VkPipelineLayout made = VK_NULL_HANDLE;
  check(vkCreatePipelineLayout(handle, &info, nullptr, &made), "make the pipeline layout");
  layout = made;
}

void Device::open(std::span<const char* const> wanted) {
  const float priority = 1.0f;
  const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = adapter.queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
  VkPhysicalDeviceVulkan11Features chain = adapter.features11;
  chain.pNext = &adapter.features12;
  // A device that offers this must have it on. Throng needs none of the features that such a device may lack.
  const char* const subset = "VK_KHR_portability_subset";
  const bool is_subset = offers_extension(
      [this](std::uint32_t* count, VkExtensionProperties* found) {
        return instance.functions.vkEnumerateDeviceExtensionProperties(adapter.handle, nullptr, count, found);
      },
      subset);
  std::vector<const char*> extensions(wanted.begin(), wanted.end());
  if (is_subset) extensions.push_back(subset);
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &chain,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue_info,
                                .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data(),
                                .pEnabledFeatures = &adapter.features};
  check(instance.functions.vkCreateDevice(adapter.handle, &info, nullptr, &handle), "open " + adapter.info.name);
}

VulkanDevice Device::for_adoption() const {
  return {.handles = {instance.entry, instance.handle, adapter.handle, handle, adapter.queue_family},
          .queue = queue_,
          .features = {adapter.features, adapter.features11, adapter.features12}};
}

void Device::close() noexcept {
  if (handle == VK_NULL_HANDLE) return;
  if (layout != VK_NULL_HANDLE) vkDestroyPipelineLayout(handle, layout, nullptr);
  if (loop_watch_layout != VK_NULL_HANDLE) vkDestroyDescriptorSetLayout(handle, loop_watch_layout, nullptr);
  if (!adopted_ && vkDestroyDevice != nullptr) vkDestroyDevice(handle, nullptr);
  handle = VK_NULL_HANDLE;
  with_queue_ = nullptr;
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

namespace throng {

std::shared_ptr<const VulkanDevice> make_vulkan_device(const ContextOptions& options, const VulkanNeeds& needs) {
  if (options.adopt != nullptr) {
    detail::fail(ErrorCode::invalid_argument, "make_vulkan_device makes a device; leave ContextOptions::adopt null");
  }
  const auto device = std::make_shared<const detail::Device>(options, needs);
  return {new VulkanDevice(device->for_adoption()), [device](const VulkanDevice* made) { delete made; }};
}

}  // namespace throng
