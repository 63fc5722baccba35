#include "interop/application.hpp"

#include <stdexcept>
#include <string>

#include "support/gpu.hpp"

namespace throng::test {
namespace {

void must(VkResult result) {
  if (result < VK_SUCCESS) throw std::runtime_error("Vulkan error " + std::to_string(result));
}

}  // namespace

Application::Application() : owner_(make_vulkan_device(for_tests({.debug_names = true}))) {
  device = *owner_;
  device.handles.get_instance_proc_addr = reinterpret_cast<PFN_vkGetInstanceProcAddr>(driver.options().vulkan_entry);

  VkDevice handle = device.handles.device;
  const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo semaphore{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
  must(vkCreateSemaphore(handle, &semaphore, nullptr, &timeline_));
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = device.handles.queue_family};
  must(vkCreateCommandPool(handle, &pool, nullptr, &pool_));
  const VkPushConstantRange push{.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT, .size = 128};
  const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &push};
  must(vkCreatePipelineLayout(handle, &layout, nullptr, &layout_));
}

Application::~Application() {
  VkDevice handle = device.handles.device;
  vkDeviceWaitIdle(handle);
  for (VkPipeline pipeline : pipelines_) vkDestroyPipeline(handle, pipeline, nullptr);
  vkDestroyPipelineLayout(handle, layout_, nullptr);
  vkDestroyCommandPool(handle, pool_, nullptr);
  vkDestroySemaphore(handle, timeline_, nullptr);
}

ContextOptions Application::options() const { return {.adopt = &device, .cache = for_tests().cache}; }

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
