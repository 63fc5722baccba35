#include "renderer.hpp"

#include <algorithm>

#include "pipeline.hpp"

Renderer::Renderer(Device& device, const Scene& scene, const std::filesystem::path& shader_folder)
    : device_(device), target_(device) {
  // The doll's first six indices are a square, which serves for a flake too.
  const std::vector<std::uint32_t>& triangles = scene.doll.meshes[0].primitives[0].triangles;
  indices_ = device.make_buffer(triangles.size() * 4, VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
  std::ranges::copy(triangles, static_cast<std::uint32_t*>(indices_.data));

  // Shaders reach all of Throng's data by address, so there are no descriptors.
  const VkPushConstantRange push{.stageFlags = VK_SHADER_STAGE_VERTEX_BIT, .size = 128};
  layout_ = device.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                        {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                         .pushConstantRangeCount = 1,
                         .pPushConstantRanges = &push});
  dancer_pipeline_ = make_pipeline(device, target_, layout_, shader_folder / "dancer.vert.spv");
  confetti_pipeline_ = make_pipeline(device, target_, layout_, shader_folder / "confetti.vert.spv");

  VkCommandPool pool = device.make(vkCreateCommandPool, vkDestroyCommandPool,
                                   {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = device.shared().handles.queue_family});
  const VkCommandBufferAllocateInfo buffers{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 2};
  check(vkAllocateCommandBuffers(device.handle(), &buffers, commands_.data()));
  const VkSemaphoreTypeCreateInfo timeline{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                           .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  timeline_ = device.make(vkCreateSemaphore, vkDestroySemaphore,
                          {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &timeline});
}

Renderer::~Renderer() { (void)wait_for(frames_); }

void Renderer::draw(throng::Context& gpu, Scene& scene) {
  if (frames_ >= 2) check(wait_for(frames_ - 1));
  VkCommandBuffer commands = commands_[frames_ % 2];

  // Everything of Throng's that the draws read.
  const throng::RenderBatch confetti = scene.confetti.prepare();
  const std::span<const throng::Use> crowd = scene.crowd.uses(scene.rig);
  uses_ = {scene.culler.rows().use(throng::Access::read), scene.culler.draws().use(throng::Access::read)};
  uses_.insert(uses_.end(), crowd.begin(), crowd.end());
  uses_.insert(uses_.end(), confetti.uses.begin(), confetti.uses.end());
  record(commands, gpu, scene, confetti);

  // The draws wait for Throng's work so far, and Throng's later work waits for them. The CPU waits for neither.
  const throng::VulkanPoint ready = throng::vulkan_hand_over(gpu, uses_);
  const throng::VulkanPoint done{timeline_, frames_ + 1};
  submit(commands, ready, done);
  throng::vulkan_take_back(gpu, done);
  ++frames_;
}

void Renderer::record(VkCommandBuffer commands, throng::Context& gpu, const Scene& scene,
                      const throng::RenderBatch& confetti) {
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkBeginCommandBuffer(commands, &begin));
  target_.begin(commands);
  vkCmdBindIndexBuffer(commands, indices_.handle, 0, VK_INDEX_TYPE_UINT32);

  // Only the GPU knows how many dancers are in view, so the culler has written the draw.
  const struct {
    throng::RigView rig;
    throng::DeviceAddress visible_rows;
  } dancers{scene.crowd.view(scene.rig), scene.culler.rows().address()};
  const throng::VulkanLocation draws = throng::vulkan_location(gpu, scene.culler.draws().address());
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, dancer_pipeline_);
  vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(dancers), &dancers);
  vkCmdDrawIndexedIndirect(commands, draws.buffer, draws.offset, 1, sizeof(VkDrawIndexedIndirectCommand));

  const struct {
    throng::DeviceAddress confetti;
    float dt;
  } flakes{confetti.address, Scene::dt};
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, confetti_pipeline_);
  vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(flakes), &flakes);
  vkCmdDrawIndexed(commands, 6, confetti.count, 0, 0, 0);

  target_.end(commands);
  check(vkEndCommandBuffer(commands));
}

void Renderer::submit(VkCommandBuffer commands, throng::VulkanPoint ready, throng::VulkanPoint done) {
  const VkPipelineStageFlags readers = VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT | VK_PIPELINE_STAGE_VERTEX_SHADER_BIT;
  const VkTimelineSemaphoreSubmitInfo values{.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                             .waitSemaphoreValueCount = 1,
                                             .pWaitSemaphoreValues = &ready.value,
                                             .signalSemaphoreValueCount = 1,
                                             .pSignalSemaphoreValues = &done.value};
  device_.submit({.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                  .pNext = &values,
                  .waitSemaphoreCount = 1,
                  .pWaitSemaphores = &ready.semaphore,
                  .pWaitDstStageMask = &readers,
                  .commandBufferCount = 1,
                  .pCommandBuffers = &commands,
                  .signalSemaphoreCount = 1,
                  .pSignalSemaphores = &done.semaphore});
}

void Renderer::save(const std::filesystem::path& folder) const {
  check(wait_for(frames_));
  target_.save(folder);
}

VkResult Renderer::wait_for(std::uint64_t frame) const {
  const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = &timeline_,
                                 .pValues = &frame};
  return vkWaitSemaphores(device_.handle(), &info, UINT64_MAX);
}
