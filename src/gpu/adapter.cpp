#include "gpu/adapter.hpp"

#include <algorithm>

#include "core/fail.hpp"

namespace throng::detail {
namespace {

DeviceKind kind_of(VkPhysicalDeviceType type) {
  if (type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) return DeviceKind::discrete;
  if (type == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU) return DeviceKind::integrated;
  return type == VK_PHYSICAL_DEVICE_TYPE_CPU ? DeviceKind::software : DeviceKind::other;
}

void require(Adapter& adapter, bool present, std::string_view what) {
  if (!present) adapter.info.missing.append(adapter.info.missing.empty() ? "" : ", ").append(what);
}

void choose_features(const InstanceFunctions& vulkan, Adapter& adapter) {
  VkPhysicalDeviceVulkan12Features has12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan11Features has11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                         .pNext = &has12};
  VkPhysicalDeviceFeatures2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &has11};
  vulkan.vkGetPhysicalDeviceFeatures2(adapter.handle, &all);

  require(adapter, has12.bufferDeviceAddress != 0, "bufferDeviceAddress");
  require(adapter, has12.timelineSemaphore != 0, "timelineSemaphore");
  require(adapter, has12.scalarBlockLayout != 0, "scalarBlockLayout");

  using Core = VkPhysicalDeviceFeatures;
  for (const auto feature :
       {&Core::shaderInt64, &Core::shaderFloat64, &Core::multiDrawIndirect, &Core::drawIndirectFirstInstance,
        &Core::samplerAnisotropy, &Core::vertexPipelineStoresAndAtomics, &Core::fragmentStoresAndAtomics}) {
    adapter.features.*feature = all.features.*feature;
  }
  using Newer = VkPhysicalDeviceVulkan12Features;
  for (const auto feature : {&Newer::bufferDeviceAddress, &Newer::timelineSemaphore, &Newer::scalarBlockLayout,
                             &Newer::shaderBufferInt64Atomics, &Newer::drawIndirectCount}) {
    adapter.features12.*feature = has12.*feature;
  }
  adapter.features11.shaderDrawParameters = has11.shaderDrawParameters;
}

void choose_queue_family(const InstanceFunctions& vulkan, Adapter& adapter) {
  std::uint32_t count = 0;
  vulkan.vkGetPhysicalDeviceQueueFamilyProperties(adapter.handle, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vulkan.vkGetPhysicalDeviceQueueFamilyProperties(adapter.handle, &count, families.data());
  for (const VkQueueFlags wanted :
       {VkQueueFlags{VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT}, VkQueueFlags{VK_QUEUE_COMPUTE_BIT}}) {
    for (std::uint32_t family = 0; family < count; ++family) {
      if ((families[family].queueFlags & wanted) != wanted) continue;
      adapter.queue_family = family;
      adapter.timestamp_bits = families[family].timestampValidBits;
      return;
    }
  }
  require(adapter, false, "a compute queue");
}

Adapter describe_adapter(const InstanceFunctions& vulkan, VkPhysicalDevice handle, std::uint32_t index) {
  VkPhysicalDeviceProperties properties{};
  vulkan.vkGetPhysicalDeviceProperties(handle, &properties);
  const VkPhysicalDeviceLimits& limits = properties.limits;
  Adapter adapter{
      .handle = handle,
      .info = {.index = index,
               .name = properties.deviceName,
               .kind = kind_of(properties.deviceType),
               .max_group_size = std::min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]),
               .shared_memory_bytes = limits.maxComputeSharedMemorySize},
      .timestamp_seconds = static_cast<double>(limits.timestampPeriod) * 1e-9};

  vulkan.vkGetPhysicalDeviceMemoryProperties(handle, &adapter.memory);
  for (const VkMemoryHeap& heap : std::span(adapter.memory.memoryHeaps, adapter.memory.memoryHeapCount)) {
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) {
      adapter.info.memory_bytes = std::max(adapter.info.memory_bytes, heap.size);
    }
  }

  require(adapter, properties.apiVersion >= VK_API_VERSION_1_2, "Vulkan 1.2");
  if (!adapter.info.missing.empty()) return adapter;

  VkPhysicalDeviceVulkan12Properties newer{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  VkPhysicalDeviceVulkan11Properties older{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
                                           .pNext = &newer};
  VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &older};
  vulkan.vkGetPhysicalDeviceProperties2(handle, &all);
  adapter.info.driver = std::string(newer.driverName) + " " + newer.driverInfo;
  adapter.max_allocation = older.maxMemoryAllocationSize;
  choose_features(vulkan, adapter);
  choose_queue_family(vulkan, adapter);
  return adapter;
}

bool adapter_matches(const DeviceInfo& info, std::string_view wanted) {
  if (wanted.empty() || wanted == std::to_string(info.index)) return true;
  // Short numbers are indices; a longer one may be a model, such as 4090.
  if (wanted.size() <= 2 && wanted.find_first_not_of("0123456789") == std::string_view::npos) return false;
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return !std::ranges::search(info.name, wanted, {}, lower, lower).empty();
}

}  // namespace

std::vector<Adapter> list_adapters(const Instance& instance) {
  std::uint32_t count = 0;
  const VkResult counted = instance.functions.vkEnumeratePhysicalDevices(instance.handle, &count, nullptr);
  if (counted == VK_ERROR_INITIALIZATION_FAILED) return {};  // Drivers are installed, but none has found its hardware.
  check(counted, "list devices");
  std::vector<VkPhysicalDevice> handles(count);
  check(instance.functions.vkEnumeratePhysicalDevices(instance.handle, &count, handles.data()), "list devices");
  std::vector<Adapter> adapters;
  adapters.reserve(count);
  for (std::uint32_t i = 0; i < count; ++i) adapters.push_back(describe_adapter(instance.functions, handles[i], i));
  return adapters;
}

const Adapter& choose_adapter(std::span<const Adapter> adapters, std::string_view wanted) {
  if (adapters.empty())
    fail(ErrorCode::unsupported, "there is no Vulkan device; install the GPU's driver, or mesa-vulkan-drivers");
  const auto rank = [](const DeviceInfo& info) {
    return std::tuple(!info.missing.empty(), info.kind, ~info.memory_bytes);
  };
  const Adapter* best = nullptr;
  std::string choices;
  for (const Adapter& adapter : adapters) {
    choices += fmt::format("{}{} ({})", choices.empty() ? "" : ", ", adapter.info.index, adapter.info.name);
    if (adapter_matches(adapter.info, wanted) && (best == nullptr || rank(adapter.info) < rank(best->info)))
      best = &adapter;
  }
  if (best == nullptr) fail(ErrorCode::not_found, "no device matches '{}'; choose from {}", wanted, choices);
  if (!best->info.missing.empty()) {
    fail(ErrorCode::unsupported, "device '{}' lacks {}; update its driver or choose another", best->info.name,
         best->info.missing);
  }
  return *best;
}

}  // namespace throng::detail

namespace throng {

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices;
  try {
    for (const detail::Adapter& adapter : detail::list_adapters(detail::Instance({}))) devices.push_back(adapter.info);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unsupported) throw;
  }
  return devices;
}

}  // namespace throng
