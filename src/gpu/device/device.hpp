#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "gpu/device/adapter.hpp"

namespace throng::detail {

/// Opens a Vulkan device with one queue, or adopts the application's, and holds the functions that are called on it, as
/// in `device.vkCreateBuffer(device.handle, ...)`. It destroys only what it made.
class Device : public DeviceFunctions {
 public:
  explicit Device(const ContextOptions& options, const VulkanNeeds& needs = {});
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  [[nodiscard]] bool is_adopted() const noexcept { return adopted_; }
  /// What another context needs to adopt this device.
  [[nodiscard]] VulkanDevice for_adoption() const;
  /// Makes the last calls on the device. Later calls of this do nothing.
  void close() noexcept;

  /// The only use of the queue, under the application's lock.
  [[nodiscard]] VkResult submit(const VkSubmitInfo& info) const;

  /// Whether debuggers and layers are told names. If not, the next three calls do nothing.
  [[nodiscard]] bool has_names() const noexcept { return instance.debug.vkCmdBeginDebugUtilsLabelEXT != nullptr; }
  template <class Handle>
  void name(VkObjectType type, Handle object, std::string_view text) const noexcept {
    if (has_names()) name_object(type, reinterpret_cast<std::uint64_t>(object), text);
  }
  void begin_label(VkCommandBuffer commands, std::string_view text) const noexcept;
  void end_label(VkCommandBuffer commands) const noexcept;

  Instance instance;
  Adapter adapter;
  VkDevice handle = VK_NULL_HANDLE;
  /// Every pipeline has it: push constants, and the next as set 0 if there is one.
  VkPipelineLayout layout = VK_NULL_HANDLE;
  VkDescriptorSetLayout loop_watch_layout = VK_NULL_HANDLE;  ///< Only where the driver ends long loops.

 private:
  void open(std::span<const char* const> wanted);
  void make_layouts();
  void name_object(VkObjectType type, std::uint64_t object, std::string_view text) const noexcept;

  bool adopted_;
  VkQueue queue_ = VK_NULL_HANDLE;
  std::function<void(FunctionRef<void()>)> with_queue_;
};

}  // namespace throng::detail
