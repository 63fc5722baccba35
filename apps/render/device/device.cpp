#include "render/device/device.hpp"

#include <vector>

#include <fmt/core.h>

namespace throng::apps {
namespace {

#define THRONG_FROM_INSTANCE(handles, name) \
  reinterpret_cast<PFN_##name>((handles).get_instance_proc_addr((handles).instance, #name))

bool can_draw(const VulkanHandles& handles) {
  const auto list_families = THRONG_FROM_INSTANCE(handles, vkGetPhysicalDeviceQueueFamilyProperties);
  std::uint32_t count = handles.queue_family + 1;
  std::vector<VkQueueFamilyProperties> families(count);
  list_families(handles.physical_device, &count, families.data());
  VkPhysicalDeviceFeatures features{};
  THRONG_FROM_INSTANCE(handles, vkGetPhysicalDeviceFeatures)(handles.physical_device, &features);
  return (families.back().queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0 && features.drawIndirectFirstInstance != 0;
}

}  // namespace

void check(VkResult result, std::string_view action) {
  if (result == VK_SUCCESS) return;
  if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY) {
    throw Error(ErrorCode::out_of_memory,
                fmt::format("cannot {}: out of memory; try a smaller picture or crowd", action));
  }
  throw Error(result == VK_ERROR_DEVICE_LOST ? ErrorCode::device_lost : ErrorCode::unsupported,
              fmt::format("cannot {}: Vulkan error {}", action, static_cast<int>(result)));
}

Device::Device(Context& owner) : context(owner) {
  const VulkanHandles handles = vulkan_handles(context);
  if (!can_draw(handles)) {
    throw Error(ErrorCode::unsupported,
                fmt::format("device '{}' lacks a graphics queue or drawIndirectFirstInstance; draw with another",
                            context.device().name));
  }
  handle = handles.device;
  VkPhysicalDeviceProperties properties{};
  THRONG_FROM_INSTANCE(handles, vkGetPhysicalDeviceProperties)(handles.physical_device, &properties);
  limits = properties.limits;
  THRONG_FROM_INSTANCE(handles, vkGetPhysicalDeviceMemoryProperties)(handles.physical_device, &memory);

  const auto load = THRONG_FROM_INSTANCE(handles, vkGetDeviceProcAddr);
#define THRONG_LOAD_DRAWING(name) vk##name = reinterpret_cast<PFN_vk##name>(load(handle, "vk" #name));
  THRONG_DRAWING_FUNCTIONS(THRONG_LOAD_DRAWING)
}

Owned<VkImageView> Device::make_view(VkImage image, VkFormat format, VkImageAspectFlags aspect) const {
  return make(vkCreateImageView, vkDestroyImageView,
              {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
               .image = image,
               .viewType = VK_IMAGE_VIEW_TYPE_2D,
               .format = format,
               .subresourceRange = {aspect, 0, VK_REMAINING_MIP_LEVELS, 0, 1}},
              "make an image view");
}

Owned<VkFramebuffer> Device::make_framebuffer(VkRenderPass pass, std::span<const VkImageView> views,
                                              VkExtent2D size) const {
  return make(vkCreateFramebuffer, vkDestroyFramebuffer,
              {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
               .renderPass = pass,
               .attachmentCount = static_cast<std::uint32_t>(views.size()),
               .pAttachments = views.data(),
               .width = size.width,
               .height = size.height,
               .layers = 1},
              "make a framebuffer");
}

void Device::change_layout(VkCommandBuffer commands, VkPipelineStageFlags stages, VkImage image, VkImageLayout from,
                           VkImageLayout to) const {
  const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                     .oldLayout = from,
                                     .newLayout = to,
                                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .image = image,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0, 1}};
  vkCmdPipelineBarrier(commands, stages, stages, 0, 0, nullptr, 0, nullptr, 1, &barrier);
}

}  // namespace throng::apps
