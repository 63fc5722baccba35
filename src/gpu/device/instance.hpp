#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "throng/gpu/context.hpp"
#include "throng/gpu/vulkan.hpp"

#include "gpu/device/functions.hpp"

namespace throng::detail {

/// Creates a Vulkan instance, or adopts the application's, and holds the functions that are called on it. The
/// validation messages of one that it created go to the context's log.
class Instance {
 public:
  explicit Instance(const ContextOptions& options, std::span<const char* const> extensions = {});
  explicit Instance(const VulkanHandles& adopted);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  PFN_vkGetInstanceProcAddr entry = nullptr;
  VkInstance handle = VK_NULL_HANDLE;
  InstanceFunctions functions;
  DebugFunctions debug;

 private:
  void adopt(const VulkanHandles& handles);
  void create(const ContextOptions& options, std::span<const char* const> wanted);
  void destroy() noexcept;

  bool adopted_ = false;
  std::function<void(std::string_view)> log_;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
};

}  // namespace throng::detail
