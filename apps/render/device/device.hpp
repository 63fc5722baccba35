#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "throng/gpu/context.hpp"
#include "throng/gpu/vulkan.hpp"

// clang-format off
#define THRONG_DRAWING_FUNCTIONS(X)                                                                              \
  X(AllocateDescriptorSets) X(AllocateMemory) X(BindImageMemory) X(CmdBeginRenderPass) X(CmdBindDescriptorSets)  \
  X(CmdBindIndexBuffer) X(CmdBindPipeline) X(CmdBindVertexBuffers) X(CmdCopyBufferToImage)                       \
  X(CmdCopyImageToBuffer) X(CmdDraw) X(CmdDrawIndexedIndirect) X(CmdEndRenderPass) X(CmdPipelineBarrier)         \
  X(CmdPushConstants) X(CmdSetScissor) X(CmdSetViewport) X(CreateDescriptorPool) X(CreateDescriptorSetLayout)    \
  X(CreateFramebuffer) X(CreateGraphicsPipelines) X(CreateImage) X(CreateImageView) X(CreatePipelineLayout)      \
  X(CreateRenderPass) X(CreateSampler) X(CreateShaderModule) X(DestroyDescriptorPool)                            \
  X(DestroyDescriptorSetLayout) X(DestroyFramebuffer) X(DestroyImage) X(DestroyImageView) X(DestroyPipeline)     \
  X(DestroyPipelineLayout) X(DestroyRenderPass) X(DestroySampler) X(DestroyShaderModule) X(FreeMemory)           \
  X(GetImageMemoryRequirements) X(UpdateDescriptorSets)
// clang-format on

namespace throng::apps {

/// Throws an `Error` that says "cannot `action`" and why, unless `result` is a success.
void check(VkResult result, std::string_view action);

[[nodiscard]] constexpr bool same_size(VkExtent2D a, VkExtent2D b) noexcept {
  return a.width == b.width && a.height == b.height;
}

/// Owns one Vulkan object of a device, and destroys it. No unfinished command may use it by then.
template <class Object>
class Owned {
 public:
  using Destroy = void(VKAPI_PTR*)(VkDevice, Object, const VkAllocationCallbacks*);

  Owned() = default;
  Owned(VkDevice device, Object object, Destroy destroy) noexcept
      : device_(device), object_(object), destroy_(destroy) {}
  Owned(Owned&& other) noexcept { *this = std::move(other); }
  Owned& operator=(Owned&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(object_, other.object_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Owned() {
    if (destroy_ != nullptr) destroy_(device_, object_, nullptr);
  }

  operator Object() const noexcept { return object_; }

 private:
  VkDevice device_ = VK_NULL_HANDLE;
  Object object_ = VK_NULL_HANDLE;
  Destroy destroy_ = nullptr;
};

/// Makes the Vulkan objects that drawing needs on a context's device, through functions that it loads from there.
struct Device {
  /// Throws if the device cannot draw.
  explicit Device(Context& owner);

  template <class Object, class Info>
  [[nodiscard]] Owned<Object> make(VkResult(VKAPI_PTR* create)(VkDevice, const Info*, const VkAllocationCallbacks*,
                                                               Object*),
                                   typename Owned<Object>::Destroy destroy, const Info& info,
                                   std::string_view action) const {
    Object object = VK_NULL_HANDLE;
    check(create(handle, &info, nullptr, &object), action);
    return {handle, object, destroy};
  }

  /// A view of all of a 2D image.
  [[nodiscard]] Owned<VkImageView> make_view(VkImage image, VkFormat format,
                                             VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT) const;
  [[nodiscard]] Owned<VkFramebuffer> make_framebuffer(VkRenderPass pass, std::span<const VkImageView> views,
                                                      VkExtent2D size) const;
  /// Orders the change of all of a colour image after the earlier commands of `stages`, and before the later ones.
  void change_layout(VkCommandBuffer commands, VkPipelineStageFlags stages, VkImage image, VkImageLayout from,
                     VkImageLayout to) const;

  /// Blocks until nothing uses what is about to be destroyed. A device that has failed uses nothing either.
  void drain() const noexcept { static_cast<void>(context.try_wait()); }

  Context& context;
  VkDevice handle = VK_NULL_HANDLE;
  VkPhysicalDeviceLimits limits{};
  VkPhysicalDeviceMemoryProperties memory{};
#define THRONG_DRAWING_MEMBER(name) PFN_vk##name vk##name = nullptr;
  THRONG_DRAWING_FUNCTIONS(THRONG_DRAWING_MEMBER)
#undef THRONG_DRAWING_MEMBER
};

}  // namespace throng::apps
