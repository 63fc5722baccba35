#include "support/fault_driver.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include <vulkan/vulkan_core.h>

#include "core/platform.hpp"
#include "support/gpu.hpp"

namespace throng::test {

struct FaultDriver::State {
  struct Submission {
    std::vector<VkCommandBuffer> commands;
    std::uint64_t value;
    VkSemaphore awaited;
    std::uint64_t awaited_value;
    VkPipelineStageFlags waiting_stages;
  };
  struct Mapping {
    std::size_t size = 0;
    std::byte* real = nullptr;
    std::vector<std::byte> shadow;
  };

  FaultDriver& faults;
  PFN_vkGetInstanceProcAddr entry;
  VkDevice device = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
  VkSemaphore timeline = VK_NULL_HANDLE;
  std::deque<Submission> held;
  std::uint64_t released = 0;
  std::uint32_t real_first_type = 0;  // Under `first_heap_bytes`, types move up by one, and this stands for the first.
  std::map<VkDeviceMemory, Mapping> mappings;
};

namespace {

// Vulkan's entry points carry no user pointer.
FaultDriver::State* driver_state = nullptr;

/// The driver's own version of one function. `Id` tells apart functions of one signature.
template <class Function, int Id = 0>
Function real = nullptr;

bool out_of_memory_now() {
  std::optional<int>& countdown = driver_state->faults.calls_until_failure;
  if (!countdown || (*countdown)-- > 0) return false;
  countdown.reset();
  return true;
}

template <class Function, class... Arguments>
VKAPI_ATTR VkResult VKAPI_CALL fallible(Arguments... arguments) {
  return out_of_memory_now() ? VK_ERROR_OUT_OF_DEVICE_MEMORY : real<Function>(arguments...);
}

template <class Function, char Letter, class... Arguments>
VKAPI_ATTR void VKAPI_CALL logged(Arguments... arguments) {
  driver_state->faults.commands += Letter;
  real<Function>(arguments...);
}

char barrier_letter(VkPipelineStageFlags from, VkPipelineStageFlags to, const VkMemoryBarrier& memory) {
  const auto covers = [&](VkPipelineStageFlags stages, VkAccessFlags writes, VkAccessFlags reads) {
    return (from & to & stages) == stages && (memory.srcAccessMask & memory.dstAccessMask & writes) == writes &&
           (memory.dstAccessMask & reads) == reads;
  };
  const bool all = covers(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT, VK_ACCESS_MEMORY_READ_BIT);
  const bool own = covers(VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
                          VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
                          VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT);
  if (!all && !own) return '?';
  if ((to & VK_PIPELINE_STAGE_HOST_BIT) != 0 && (memory.dstAccessMask & VK_ACCESS_HOST_READ_BIT) != 0) return 'H';
  return all ? 'A' : 'B';
}

VKAPI_ATTR void VKAPI_CALL log_barrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to,
                                       VkDependencyFlags flags, std::uint32_t count, const VkMemoryBarrier* memory,
                                       std::uint32_t buffer_count, const VkBufferMemoryBarrier* buffers,
                                       std::uint32_t image_count, const VkImageMemoryBarrier* images) {
  const char letter = count > 0 ? barrier_letter(from, to, *memory) : '?';
  const bool covers_sizes = count > 0 && (to & VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT) != 0 &&
                            (memory->dstAccessMask & VK_ACCESS_INDIRECT_COMMAND_READ_BIT) != 0;
  if (letter != '?' || !covers_sizes) driver_state->faults.commands += letter;
  if (covers_sizes) driver_state->faults.commands += 's';
  real<PFN_vkCmdPipelineBarrier>(commands, from, to, flags, count, memory, buffer_count, buffers, image_count, images);
}

VKAPI_ATTR VkResult VKAPI_CALL log_name(VkDevice device, const VkDebugUtilsObjectNameInfoEXT* info) {
  driver_state->faults.names.insert(info->pObjectName);
  return real<PFN_vkSetDebugUtilsObjectNameEXT>(device, info);
}

VKAPI_ATTR void VKAPI_CALL log_label(VkCommandBuffer commands, const VkDebugUtilsLabelEXT* label) {
  driver_state->faults.labels.append(label->pLabelName).append("(");
  real<PFN_vkCmdBeginDebugUtilsLabelEXT>(commands, label);
}

VKAPI_ATTR void VKAPI_CALL log_label_end(VkCommandBuffer commands) {
  driver_state->faults.labels += ')';
  real<PFN_vkCmdEndDebugUtilsLabelEXT>(commands);
}

VKAPI_ATTR VkResult VKAPI_CALL count_cache(VkDevice device, const VkPipelineCacheCreateInfo* info,
                                           const VkAllocationCallbacks* callbacks, VkPipelineCache* cache) {
  driver_state->faults.warm_pipeline_caches += info->initialDataSize > 0 ? 1 : 0;
  return real<PFN_vkCreatePipelineCache>(device, info, callbacks, cache);
}

VKAPI_ATTR void VKAPI_CALL count_destruction(VkDevice device, const VkAllocationCallbacks* callbacks) {
  driver_state->faults.device_destroyed = true;
  real<PFN_vkDestroyDevice>(device, callbacks);
}

VKAPI_ATTR void VKAPI_CALL count_pipeline(VkDevice device, VkPipeline pipeline,
                                          const VkAllocationCallbacks* callbacks) {
  ++driver_state->faults.destroyed_pipelines;
  real<PFN_vkDestroyPipeline>(device, pipeline, callbacks);
}

constexpr std::string_view portability_subset = "VK_KHR_portability_subset";

VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* callbacks,
                                               VkInstance* instance) {
  const std::span extensions(info->ppEnabledExtensionNames, info->enabledExtensionCount);
  const bool lists_portable =
      (info->flags & VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR) != 0 &&
      std::ranges::count(extensions, std::string_view(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) > 0;
  const bool hidden = driver_state->faults.portability && !lists_portable;
  return hidden ? VK_ERROR_INCOMPATIBLE_DRIVER : real<PFN_vkCreateInstance>(info, callbacks, instance);
}

VKAPI_ATTR VkResult VKAPI_CALL device_extensions(VkPhysicalDevice device, const char* layer, std::uint32_t* count,
                                                 VkExtensionProperties* found) {
  if (!driver_state->faults.portability) {
    return real<PFN_vkEnumerateDeviceExtensionProperties>(device, layer, count, found);
  }
  *count = 1;
  if (found != nullptr) portability_subset.copy((*found = {}).extensionName, portability_subset.size());
  return VK_SUCCESS;
}

VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice adapter, const VkDeviceCreateInfo* info,
                                             const VkAllocationCallbacks* callbacks, VkDevice* device) {
  VkDeviceCreateInfo passed = *info;
  if (driver_state->faults.portability) {
    const std::span extensions(info->ppEnabledExtensionNames, std::exchange(passed.enabledExtensionCount, 0));
    driver_state->faults.portability_subset_enabled = std::ranges::count(extensions, portability_subset) > 0;
  }
  return fallible<PFN_vkCreateDevice>(adapter, &passed, callbacks, device);
}

bool oldest_can_run() {
  if (driver_state->held.empty()) return false;
  const FaultDriver::State::Submission& oldest = driver_state->held.front();
  std::uint64_t reached = 0;
  if (oldest.awaited != VK_NULL_HANDLE)
    real<PFN_vkGetSemaphoreCounterValue>(driver_state->device, oldest.awaited, &reached);
  return reached >= oldest.awaited_value;
}

void send_oldest() {
  auto& [commands, value, awaited, awaited_value, waiting_stages] = driver_state->held.front();
  const std::uint32_t waits = awaited != VK_NULL_HANDLE ? 1 : 0;
  const VkTimelineSemaphoreSubmitInfo values{.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                             .waitSemaphoreValueCount = waits,
                                             .pWaitSemaphoreValues = &awaited_value,
                                             .signalSemaphoreValueCount = 1,
                                             .pSignalSemaphoreValues = &value};
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = &values,
                          .waitSemaphoreCount = waits,
                          .pWaitSemaphores = &awaited,
                          .pWaitDstStageMask = &waiting_stages,
                          .commandBufferCount = static_cast<std::uint32_t>(commands.size()),
                          .pCommandBuffers = commands.data(),
                          .signalSemaphoreCount = 1,
                          .pSignalSemaphores = &driver_state->timeline};
  ASSERT_EQ(real<PFN_vkQueueSubmit>(driver_state->queue, 1, &info, VK_NULL_HANDLE), VK_SUCCESS);
  driver_state->released = value;
  driver_state->held.pop_front();
}

VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, std::uint32_t /*count*/, const VkSubmitInfo* info,
                                      VkFence /*fence*/) {
  FaultDriver& faults = driver_state->faults;
  if (faults.on_submit) faults.on_submit();
  if (faults.lost) return VK_ERROR_DEVICE_LOST;
  if (out_of_memory_now()) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  driver_state->queue = queue;
  driver_state->timeline = *info->pSignalSemaphores;
  const std::uint32_t count = std::exchange(faults.skip_next_submission, false) ? 0 : info->commandBufferCount;
  const auto& values = *static_cast<const VkTimelineSemaphoreSubmitInfo*>(info->pNext);
  const bool waits = info->waitSemaphoreCount > 0;
  driver_state->held.push_back({{info->pCommandBuffers, info->pCommandBuffers + count},
                                *values.pSignalSemaphoreValues,
                                waits ? *info->pWaitSemaphores : VK_NULL_HANDLE,
                                waits ? *values.pWaitSemaphoreValues : 0,
                                waits ? *info->pWaitDstStageMask : 0});
  while (!faults.hold && !driver_state->held.empty()) send_oldest();
  return VK_SUCCESS;
}

VKAPI_ATTR VkResult VKAPI_CALL wait_for(VkDevice device, const VkSemaphoreWaitInfo* info, std::uint64_t timeout) {
  while (!driver_state->held.empty() && driver_state->released < *info->pValues) send_oldest();
  const std::function<void()>& on_long_wait = driver_state->faults.on_long_wait;
  if (on_long_wait && real<PFN_vkWaitSemaphores>(device, info, 100'000'000) == VK_TIMEOUT) on_long_wait();
  const VkResult result = real<PFN_vkWaitSemaphores>(device, info, timeout);
  return driver_state->faults.lost ? VK_ERROR_DEVICE_LOST : result;
}

VKAPI_ATTR VkResult VKAPI_CALL poll(VkDevice device, VkSemaphore semaphore, std::uint64_t* value) {
  return driver_state->faults.lost ? VK_ERROR_DEVICE_LOST
                                   : real<PFN_vkGetSemaphoreCounterValue>(device, semaphore, value);
}

VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo* info,
                                        const VkAllocationCallbacks* callbacks, VkDeviceMemory* memory) {
  if (driver_state->faults.no_memory || out_of_memory_now()) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  VkMemoryAllocateInfo passed = *info;
  if (FaultDriver& faults = driver_state->faults; faults.first_heap_bytes) {
    const bool is_first = info->memoryTypeIndex == 0;
    if (is_first) faults.first_heap_used += info->allocationSize;
    passed.memoryTypeIndex = is_first ? driver_state->real_first_type : info->memoryTypeIndex - 1;
  }
  const VkResult result = real<PFN_vkAllocateMemory>(device, &passed, callbacks, memory);
  if (result == VK_SUCCESS) driver_state->mappings[*memory] = {.size = info->allocationSize};
  return result;
}

VKAPI_ATTR VkResult VKAPI_CALL map_memory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset,
                                          VkDeviceSize size, VkMemoryMapFlags flags, void** data) {
  const VkResult result = fallible<PFN_vkMapMemory>(device, memory, offset, size, flags, data);
  if (result != VK_SUCCESS || !driver_state->faults.non_coherent) return result;
  FaultDriver::State::Mapping& mapping = driver_state->mappings.at(memory);
  mapping.real = static_cast<std::byte*>(*data);
  mapping.shadow.assign(mapping.size, std::byte{0xCD});
  std::memset(mapping.real, 0, mapping.size);
  *data = mapping.shadow.data();
  return result;
}

template <bool Flush>
VKAPI_ATTR VkResult VKAPI_CALL exchange(VkDevice device, std::uint32_t count, const VkMappedMemoryRange* range) {
  if (Flush && out_of_memory_now()) return VK_ERROR_OUT_OF_HOST_MEMORY;
  FaultDriver::State::Mapping& mapping = driver_state->mappings.at(range->memory);
  std::byte* const device_side = mapping.real + range->offset;
  std::byte* const host_side = mapping.shadow.data() + range->offset;
  std::memcpy(Flush ? device_side : host_side, Flush ? host_side : device_side, range->size);
  return real<PFN_vkFlushMappedMemoryRanges, Flush>(device, count, range);
}

VKAPI_ATTR void VKAPI_CALL buffer_needs(VkDevice device, VkBuffer buffer, VkMemoryRequirements* needs) {
  real<PFN_vkGetBufferMemoryRequirements>(device, buffer, needs);
  if (driver_state->faults.first_heap_bytes) needs->memoryTypeBits = needs->memoryTypeBits << 1 | 1;
}

void add_first_heap(VkPhysicalDeviceMemoryProperties& memory, std::uint64_t bytes) {
  constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  std::uint32_t& type = driver_state->real_first_type = 0;
  while ((memory.memoryTypes[type].propertyFlags & local) == 0) ++type;
  std::shift_right(memory.memoryTypes, memory.memoryTypes + ++memory.memoryTypeCount, 1);
  memory.memoryTypes[0] = {local, memory.memoryHeapCount};
  memory.memoryHeaps[memory.memoryHeapCount++] = {bytes, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT};
}

VKAPI_ATTR void VKAPI_CALL memory_properties(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties* properties) {
  real<PFN_vkGetPhysicalDeviceMemoryProperties>(device, properties);
  if (const auto bytes = driver_state->faults.first_heap_bytes) add_first_heap(*properties, *bytes);
  if (!driver_state->faults.non_coherent) return;
  for (VkMemoryType& type : properties->memoryTypes)
    type.propertyFlags &= ~VkMemoryPropertyFlags{VK_MEMORY_PROPERTY_HOST_COHERENT_BIT};
}

VKAPI_ATTR void VKAPI_CALL features(VkPhysicalDevice device, VkPhysicalDeviceFeatures2* all) {
  real<PFN_vkGetPhysicalDeviceFeatures2>(device, all);
  if (driver_state->faults.no_doubles) all->features.shaderFloat64 = VK_FALSE;
  for (auto* next = static_cast<VkBaseOutStructure*>(all->pNext); next != nullptr; next = next->pNext) {
    if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES && driver_state->faults.no_scalar_layout) {
      reinterpret_cast<VkPhysicalDeviceVulkan12Features*>(next)->scalarBlockLayout = VK_FALSE;
    }
  }
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_entry(VkDevice device, const char* name);

PFN_vkVoidFunction interpose(std::string_view name, PFN_vkVoidFunction found) {
  driver_state->faults.functions.emplace(name);
  if (found == nullptr) return nullptr;
#define THRONG_REPLACE(function, id, ...)                                     \
  if (name == #function) {                                                    \
    real<PFN_##function, id> = reinterpret_cast<PFN_##function>(found);       \
    return reinterpret_cast<PFN_vkVoidFunction>(PFN_##function{__VA_ARGS__}); \
  }
#define THRONG_MAY_FAIL(function) THRONG_REPLACE(function, 0, fallible<PFN_##function>)
  THRONG_MAY_FAIL(vkAllocateCommandBuffers)
  THRONG_MAY_FAIL(vkBeginCommandBuffer)
  THRONG_MAY_FAIL(vkBindBufferMemory)
  THRONG_MAY_FAIL(vkCreateBuffer)
  THRONG_MAY_FAIL(vkCreateCommandPool)
  THRONG_MAY_FAIL(vkCreateComputePipelines)
  THRONG_MAY_FAIL(vkCreateDescriptorPool)
  THRONG_MAY_FAIL(vkCreateDescriptorSetLayout)
  THRONG_MAY_FAIL(vkCreatePipelineLayout)
  THRONG_MAY_FAIL(vkCreateQueryPool)
  THRONG_MAY_FAIL(vkCreateSemaphore)
  THRONG_MAY_FAIL(vkCreateShaderModule)
  THRONG_REPLACE(vkAllocateMemory, 0, allocate)
  THRONG_REPLACE(vkCmdBeginDebugUtilsLabelEXT, 0, log_label)
  THRONG_REPLACE(vkCmdCopyBuffer, 0, logged<PFN_vkCmdCopyBuffer, 'C'>)
  THRONG_REPLACE(vkCmdDispatch, 0, logged<PFN_vkCmdDispatch, 'D'>)
  THRONG_REPLACE(vkCmdDispatchIndirect, 0, logged<PFN_vkCmdDispatchIndirect, 'I'>)
  THRONG_REPLACE(vkCmdEndDebugUtilsLabelEXT, 0, log_label_end)
  THRONG_REPLACE(vkCmdFillBuffer, 0, logged<PFN_vkCmdFillBuffer, 'F'>)
  THRONG_REPLACE(vkCmdPipelineBarrier, 0, log_barrier)
  THRONG_REPLACE(vkCreateDevice, 0, create_device)
  THRONG_REPLACE(vkCreateInstance, 0, create_instance)
  THRONG_REPLACE(vkCreatePipelineCache, 0, count_cache)
  THRONG_REPLACE(vkDestroyDevice, 0, count_destruction)
  THRONG_REPLACE(vkDestroyPipeline, 0, count_pipeline)
  THRONG_REPLACE(vkEnumerateDeviceExtensionProperties, 0, device_extensions)
  THRONG_REPLACE(vkFlushMappedMemoryRanges, 1, exchange<true>)
  THRONG_REPLACE(vkGetBufferMemoryRequirements, 0, buffer_needs)
  THRONG_REPLACE(vkGetDeviceProcAddr, 0, device_entry)
  THRONG_REPLACE(vkGetPhysicalDeviceFeatures2, 0, features)
  THRONG_REPLACE(vkGetPhysicalDeviceMemoryProperties, 0, memory_properties)
  THRONG_REPLACE(vkGetSemaphoreCounterValue, 0, poll)
  THRONG_REPLACE(vkInvalidateMappedMemoryRanges, 0, exchange<false>)
  THRONG_REPLACE(vkMapMemory, 0, map_memory)
  THRONG_REPLACE(vkQueueSubmit, 0, submit)
  THRONG_REPLACE(vkSetDebugUtilsObjectNameEXT, 0, log_name)
  THRONG_REPLACE(vkWaitSemaphores, 0, wait_for)
  return found;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_entry(VkDevice device, const char* name) {
  driver_state->device = device;
  return interpose(name, real<PFN_vkGetDeviceProcAddr>(device, name));
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_entry(VkInstance instance, const char* name) {
  return interpose(name, driver_state->entry(instance, name));
}

}  // namespace

FaultDriver::FaultDriver(void* entry) {
  if (entry == nullptr) entry = detail::platform::load_vulkan_entry();
  state_ = std::make_unique<State>(State{*this, reinterpret_cast<PFN_vkGetInstanceProcAddr>(entry)});
  driver_state = state_.get();
}

FaultDriver::~FaultDriver() { driver_state = nullptr; }

ContextOptions FaultDriver::options(ContextOptions options) const {
  options.vulkan_entry = reinterpret_cast<void*>(instance_entry);
  return for_tests(std::move(options));
}

void FaultDriver::release(std::size_t count) {
  for (; count > 0 && oldest_can_run(); --count) send_oldest();
  if (state_->released == 0) return;
  const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = &state_->timeline,
                                 .pValues = &state_->released};
  ASSERT_EQ(real<PFN_vkWaitSemaphores>(state_->device, &info, UINT64_MAX), VK_SUCCESS);
}

std::uint64_t FaultDriver::released() const { return state_->released; }

}  // namespace throng::test
