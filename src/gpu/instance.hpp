#pragma once

#include <functional>
#include <string_view>

#include "throng/gpu/context.hpp"

#include "gpu/functions.hpp"

namespace throng::detail {

/// A Vulkan instance, whose validation messages go to the context's log.
class Instance {
 public:
  explicit Instance(const ContextOptions& options);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  PFN_vkGetInstanceProcAddr entry = nullptr;
  VkInstance handle = VK_NULL_HANDLE;
  InstanceFunctions functions;

 private:
  std::function<void(std::string_view)> log_;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
};

}  // namespace throng::detail
