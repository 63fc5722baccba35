#pragma once

// For programs that use Vulkan themselves; docs/interop.md is the guide. No other public header includes Vulkan's.

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include <vulkan/vulkan_core.h>

#include "throng/core/function_ref.hpp"
#include "throng/gpu/device_info.hpp"
#include "throng/gpu/use.hpp"

namespace throng {

class Context;
struct ContextOptions;

/// Names a Vulkan device, with the instance and the queue family that go with it. It owns nothing.
struct VulkanHandles {
  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
  VkInstance instance = VK_NULL_HANDLE;  ///< Made for Vulkan 1.2 or later.
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  std::uint32_t queue_family = 0;  ///< Can compute. One that Throng chose can also draw, if any family can.
};

/// A device that Throng made has the features of `add_vulkan_features`.
[[nodiscard]] VulkanHandles vulkan_handles(Context& context) noexcept;

namespace detail {

/// A designated initialiser would do, but for the warning that it gives under `-Wextra`.
template <class Structure>
constexpr Structure blank(VkStructureType type) noexcept {
  Structure structure{};
  structure.sType = type;
  return structure;
}

}  // namespace detail

/// The features to make a device with, or that one was made with. Throng neither follows nor sets the `pNext` members.
struct VulkanFeatures {
  VkPhysicalDeviceFeatures vulkan10{};
  VkPhysicalDeviceVulkan11Features vulkan11 =
      detail::blank<VkPhysicalDeviceVulkan11Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
  VkPhysicalDeviceVulkan12Features vulkan12 =
      detail::blank<VkPhysicalDeviceVulkan12Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
};

/// Turns on in `features` what Throng uses of `handles.physical_device`, and turns nothing off. No extension is needed.
/// The result's `missing` names what Throng needs and the device lacks. `handles.device` need not exist yet.
///
/// Needed: buffer device addresses, timeline semaphores and scalar block layout. Added where the device has them:
/// 64-bit shader types and buffer atomics, multi-draw indirect with first instance and count, draw parameters,
/// anisotropy, and stores in vertex and fragment shaders.
DeviceInfo add_vulkan_features(const VulkanHandles& handles, VulkanFeatures& features);

/// An application's device, for `ContextOptions::adopt`. The context never destroys it or waits for it to be idle.
/// If the instance has `VK_EXT_debug_utils` on, Throng names its objects and passes.
struct VulkanDevice {
  VulkanHandles handles{};
  VkQueue queue = VK_NULL_HANDLE;  ///< Of `handles.queue_family`.
  VulkanFeatures features{};       ///< Those that the device was made with.
  /// Makes `call`, which uses the queue, while no other thread does. Leave it empty if no other thread ever does.
  std::function<void(FunctionRef<void()> call)> with_queue{};
};

/// What a program needs of a device that Throng makes for it, beyond what Throng needs itself.
struct VulkanNeeds {
  std::span<const char* const> instance_extensions{};
  std::span<const char* const> device_extensions{};
  /// Whether a physical device and its queue family will do, for example because they can present to a window.
  /// `handles.device` does not exist yet. If this is empty, any will.
  std::function<bool(const VulkanHandles& handles)> suits{};
  /// Completes the error "no usable device can ...", which is thrown when `suits` accepts none.
  std::string_view purpose = "meet the program's needs";
};

/// Makes an instance, a device and a queue as a context would from `options`, for a program that has no Vulkan set-up
/// of its own but needs extensions or the queue. Give the result to `ContextOptions::adopt`. They are destroyed with
/// the last copy of the pointer, by which time all that was made on them must be gone.
[[nodiscard]] std::shared_ptr<const VulkanDevice> make_vulkan_device(const ContextOptions& options,
                                                                     const VulkanNeeds& needs = {});

/// The frame's command buffer, with `uses` flushed and a full barrier before and after what the caller records.
/// It is valid until the next call into Throng, by which time any render pass must have ended.
/// `label` is what debuggers, `Context::pass_times` and traces call those commands.
[[nodiscard]] VkCommandBuffer vulkan_commands(Context& context, std::span<const Use> uses,
                                              std::string_view label = "application");

/// A value of a timeline semaphore.
struct VulkanPoint {
  VkSemaphore semaphore = VK_NULL_HANDLE;
  std::uint64_t value = 0;
};

/// Lends `uses` to command buffers of the application's own, on any queue of the context's family. Flushes them,
/// submits all that is recorded, and returns the point that the application's submission must wait for. Never waits for
/// that point itself. Until `vulkan_take_back`, a call that would submit fails.
[[nodiscard]] VulkanPoint vulkan_hand_over(Context& context, std::span<const Use> uses);

/// Ends a hand-over. Nothing that was lent is overwritten, moved or freed before the application has signalled `done`.
/// On the context's own queue, submit that signal first. If nothing was submitted after all, pass no point.
/// The semaphore must live until the context has next finished a `wait`, or is destroyed.
void vulkan_take_back(Context& context, VulkanPoint done);

/// Where a device address lies, for Vulkan calls that take a buffer and an offset. The buffer serves as storage,
/// uniform, index, vertex, indirect and transfer buffer.
struct VulkanLocation {
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
};

/// Where an address inside one of the context's allocations lies.
[[nodiscard]] VulkanLocation vulkan_location(Context& context, DeviceAddress address);

}  // namespace throng
