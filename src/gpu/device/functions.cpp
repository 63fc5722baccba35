#include "gpu/device/functions.hpp"

#include <algorithm>
#include <vector>

#include "core/fail.hpp"

namespace throng::detail {
namespace {

/// Loads functions by name, and remembers one that was not there.
template <class Entry, class Handle>
struct FunctionLoader {
  template <class Function>
  void operator()(Function& function, const char* name) noexcept {
    function = reinterpret_cast<Function>(entry(handle, name));
    if (function == nullptr) missing = name;
  }

  void require_all() const {
    if (missing == nullptr) return;
    fail(ErrorCode::unsupported, "Vulkan has no {}; the instance and the device must be of version 1.2 or later",
         missing);
  }

  Entry entry;
  Handle handle;
  const char* missing = nullptr;
};

}  // namespace

#define THRONG_LOAD_FUNCTION(name) load(table.vk##name, "vk" #name);

void load_functions(InstanceFunctions& table, PFN_vkGetInstanceProcAddr entry, VkInstance handle) {
  FunctionLoader<PFN_vkGetInstanceProcAddr, VkInstance> load{entry, handle};
  THRONG_INSTANCE_FUNCTIONS(THRONG_LOAD_FUNCTION)
  load.require_all();
}

void load_functions(DeviceFunctions& table, PFN_vkGetDeviceProcAddr entry, VkDevice handle) {
  FunctionLoader<PFN_vkGetDeviceProcAddr, VkDevice> load{entry, handle};
  THRONG_DEVICE_FUNCTIONS(THRONG_LOAD_FUNCTION)
  load.require_all();
}

DebugFunctions load_debug_functions(PFN_vkGetInstanceProcAddr entry, VkInstance handle) noexcept {
  DebugFunctions table;
  FunctionLoader<PFN_vkGetInstanceProcAddr, VkInstance> load{entry, handle};
  THRONG_DEBUG_FUNCTIONS(THRONG_LOAD_FUNCTION)
  return load.missing == nullptr ? table : DebugFunctions{};
}

bool offers_extension(FunctionRef<VkResult(std::uint32_t*, VkExtensionProperties*)> enumerate, std::string_view name) {
  std::uint32_t count = 0;
  check(enumerate(&count, nullptr), "list Vulkan's extensions");
  std::vector<VkExtensionProperties> extensions(count);
  check(enumerate(&count, extensions.data()), "list Vulkan's extensions");
  return std::ranges::any_of(extensions, [name](const auto& extension) { return name == extension.extensionName; });
}

void check(VkResult result, std::string_view action) {
  if (result >= VK_SUCCESS) return;
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
      fail(ErrorCode::out_of_memory, "cannot {}: the driver is out of host memory", action);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_MEMORY_MAP_FAILED:
    case VK_ERROR_TOO_MANY_OBJECTS:
      fail(ErrorCode::out_of_memory, "cannot {}: the device is out of memory", action);
    case VK_ERROR_DEVICE_LOST:
      fail(ErrorCode::device_lost, "cannot {}: the device was lost; CPU copies are intact, make a new context", action);
    case VK_ERROR_LAYER_NOT_PRESENT:
      fail(ErrorCode::unsupported, "cannot {}: the validation layers are not installed (vulkan-validationlayers)",
           action);
    case VK_ERROR_INCOMPATIBLE_DRIVER:
      fail(ErrorCode::unsupported, "cannot {}: there is no driver; install the GPU's, or mesa-vulkan-drivers", action);
    default:
      fail(ErrorCode::unsupported, "cannot {}: Vulkan error {}", action, static_cast<int>(result));
  }
}

}  // namespace throng::detail
