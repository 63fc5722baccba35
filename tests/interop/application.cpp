#include "interop/application.hpp"

#include <stdexcept>
#include <string>

#include "support/gpu.hpp"

namespace throng::test {
namespace {

void must(VkResult result) {
  if (result < VK_SUCCESS) throw std::runtime_error("Vulkan error " + std::to_string(result));
}

VKAPI_ATTR VkBool32 VKAPI_CALL fail_on_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                               VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                               const VkDebugUtilsMessengerCallbackDataEXT* data, void* /*user*/) {
  ADD_FAILURE() << data->pMessage;
  return VK_FALSE;
}

}  // namespace

Application::Application() {
  const ContextOptions usual = driver.options();
  device.handles.get_instance_proc_addr = reinterpret_cast<PFN_vkGetInstanceProcAddr>(usual.vulkan_entry);
  make_instance(usual.validation);
  static const std::string name = Context(for_tests()).device().name;
  make_device(name);

  VkDevice handle = device.handles.device;
  const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo semaphore{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
  must(vkCreateSemaphore(handle, &semaphore, nullptr, &timeline_));
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  must(vkCreateCommandPool(handle, &pool, nullptr, &pool_));
  const VkPushConstantRange push{.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT, .size = 128};
  const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &push};
  must(vkCreatePipelineLayout(handle, &layout, nullptr, &layout_));
}

Application::~Application() {
  VkDevice handle = device.handles.device;
  VkInstance instance = device.handles.instance;
  vkDeviceWaitIdle(handle);
  for (VkPipeline pipeline : pipelines_) vkDestroyPipeline(handle, pipeline, nullptr);
  vkDestroyPipelineLayout(handle, layout_, nullptr);
  vkDestroyCommandPool(handle, pool_, nullptr);
  vkDestroySemaphore(handle, timeline_, nullptr);
  vkDestroyDevice(handle, nullptr);
  reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"))(instance, messenger_, nullptr);
  vkDestroyInstance(instance, nullptr);
}

ContextOptions Application::options() const { return {.adopt = &device, .cache = for_tests().cache}; }

void Application::make_instance(bool validation) {
  const VkValidationFeatureEnableEXT synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT features{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                         .enabledValidationFeatureCount = 1,
                                         .pEnabledValidationFeatures = &synchronisation};
  const char* const layers[] = {"VK_LAYER_KHRONOS_validation"};
  const char* const extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
  const VkApplicationInfo version{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pNext = validation ? &features : nullptr,
                                  .pApplicationInfo = &version,
                                  .enabledLayerCount = validation ? 1u : 0u,
                                  .ppEnabledLayerNames = layers,
                                  .enabledExtensionCount = validation ? 2u : 1u,
                                  .ppEnabledExtensionNames = extensions};
  VkInstance& instance = device.handles.instance;
  must(vkCreateInstance(&info, nullptr, &instance));
  const VkDebugUtilsMessengerCreateInfoEXT messenger{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity =
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = fail_on_message};
  must(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"))(instance, &messenger, nullptr, &messenger_));
}

void Application::make_device(std::string_view name) {
  VkPhysicalDevice candidates[16];
  std::uint32_t count = 16;
  must(vkEnumeratePhysicalDevices(device.handles.instance, &count, candidates));
  for (VkPhysicalDevice candidate : std::span(candidates, count)) {
    device.handles.physical_device = candidate;
    device.features = {};
    if (add_vulkan_features(device.handles, device.features).name == name) break;
  }
  VulkanFeatures chain = device.features;
  chain.vulkan11.pNext = &chain.vulkan12;
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &chain.vulkan11,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .pEnabledFeatures = &chain.vulkan10};
  must(vkCreateDevice(device.handles.physical_device, &info, nullptr, &device.handles.device));
  vkGetDeviceQueue(device.handles.device, 0, 0, &device.queue);
}

void Application::run(std::span<const std::uint32_t> spirv, std::span<const std::byte> push, VulkanPoint ready) {
  VkDevice handle = device.handles.device;
  const VkShaderModuleCreateInfo code{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = spirv.size_bytes(), .pCode = spirv.data()};
  VkComputePipelineCreateInfo pipeline{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                       .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                 .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                 .pName = "main"},
                                       .layout = layout_};
  must(vkCreateShaderModule(handle, &code, nullptr, &pipeline.stage.module));
  must(vkCreateComputePipelines(handle, VK_NULL_HANDLE, 1, &pipeline, nullptr, &pipelines_.emplace_back()));
  vkDestroyShaderModule(handle, pipeline.stage.module, nullptr);

  const VkCommandBufferAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  must(vkAllocateCommandBuffers(handle, &allocation, &commands));
  must(vkBeginCommandBuffer(commands, &begin));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines_.back());
  vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, push.size(), push.data());
  vkCmdDispatch(commands, 1, 1, 1);
  must(vkEndCommandBuffer(commands));

  ++signalled_;
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
  const VkTimelineSemaphoreSubmitInfo values{
      VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, 1, &ready.value, 1, &signalled_};
  const VkSubmitInfo submit{
      VK_STRUCTURE_TYPE_SUBMIT_INFO, &values, 1, &ready.semaphore, &stage, 1, &commands, 1, &timeline_};
  must(vkQueueSubmit(device.queue, 1, &submit, VK_NULL_HANDLE));
}

void Application::signal() {
  const VkSemaphoreSignalInfo info{
      .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, .semaphore = timeline_, .value = ++signalled_};
  must(vkSignalSemaphore(device.handles.device, &info));
}

void Application::wait() const {
  const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = &timeline_,
                                 .pValues = &signalled_};
  must(vkWaitSemaphores(device.handles.device, &info, UINT64_MAX));
}

}  // namespace throng::test
