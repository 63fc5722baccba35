#include "view/window/presenter.hpp"

#include <backends/imgui_impl_vulkan.h>

namespace throng::apps {
namespace {

/// Draws over what was copied to a window's image, and leaves that ready to present.
Owned<VkRenderPass> make_panel_pass(const Device& device, VkFormat format) {
  const VkAttachmentDescription attachment{.format = format,
                                           .samples = VK_SAMPLE_COUNT_1_BIT,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                           .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                           .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                           .initialLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                           .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
  const VkAttachmentReference colour{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &colour};
  const VkSubpassDependency after_copy{
      .srcSubpass = VK_SUBPASS_EXTERNAL,
      .srcStageMask = VK_PIPELINE_STAGE_TRANSFER_BIT,
      .dstStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
      .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
  return device.make(vkCreateRenderPass, vkDestroyRenderPass,
                     {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                      .attachmentCount = 1,
                      .pAttachments = &attachment,
                      .subpassCount = 1,
                      .pSubpasses = &subpass,
                      .dependencyCount = 1,
                      .pDependencies = &after_copy},
                     "make a render pass");
}

void begin_commands(VkCommandBuffer commands) {
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkBeginCommandBuffer(commands, &info), "begin commands");
}

/// A copy keeps the bytes, so the canvas's sRGB colours arrive as the display wants them. The window's own format is
/// not an sRGB one, because ImGui's colours are encoded already.
void copy_canvas(const Device& device, VkCommandBuffer commands, const Canvas& canvas, VkImage image, VkOffset2D at) {
  device.change_layout(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, image, VK_IMAGE_LAYOUT_UNDEFINED,
                       VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
  constexpr VkImageSubresourceLayers colour{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
  const VkExtent2D size = canvas.target().size;
  const VkImageCopy region{colour, {}, colour, {at.x, at.y, 0}, {size.width, size.height, 1}};
  vkCmdCopyImage(commands, canvas.image(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, image,
                 VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
}

}  // namespace

Presenter::Presenter(const WindowDevice& owner, const Device& device)
    : owner_(owner), device_(device), pass_(make_panel_pass(device, owner.format())) {
  make_frames();
  start_imgui();
}

Presenter::~Presenter() {
  drain();
  ImGui_ImplVulkan_Shutdown();
}

void Presenter::make_frames() {
  pool_ = device_.make(vkCreateCommandPool, vkDestroyCommandPool,
                       {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                        .queueFamilyIndex = owner_.vulkan().handles.queue_family},
                       "make a command pool");
  const VkCommandBufferAllocateInfo one{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
  for (Frame& frame : frames_) {
    check(vkAllocateCommandBuffers(device_.handle, &one, &frame.commands), "make a command buffer");
    frame.finished = device_.make(vkCreateFence, vkDestroyFence,
                                  {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = VK_FENCE_CREATE_SIGNALED_BIT},
                                  "make a fence");
    frame.acquired = make_semaphore(device_);
  }
}

void Presenter::start_imgui() {
  const VkDescriptorPoolSize font{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1};
  descriptors_ = device_.make(
      vkCreateDescriptorPool, vkDestroyDescriptorPool,
      {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &font},
      "make a descriptor pool");
  // ImGui takes turns among this many vertex buffers, so it is the frames in flight that count, not the images.
  const auto frames = static_cast<std::uint32_t>(frames_.size());
  ImGui_ImplVulkan_InitInfo info{.Instance = owner_.vulkan().handles.instance,
                                 .PhysicalDevice = owner_.vulkan().handles.physical_device,
                                 .Device = device_.handle,
                                 .QueueFamily = owner_.vulkan().handles.queue_family,
                                 .Queue = owner_.vulkan().queue,
                                 .DescriptorPool = descriptors_,
                                 .MinImageCount = frames,
                                 .ImageCount = frames,
                                 .MSAASamples = VK_SAMPLE_COUNT_1_BIT,
                                 .CheckVkResultFn = [](VkResult result) { check(result, "draw the panels"); }};
  ImGui_ImplVulkan_Init(&info, pass_);
  begin_commands(frames_[0].commands);
  ImGui_ImplVulkan_CreateFontsTexture(frames_[0].commands);
  submit(frames_[0], nullptr);
  drain();
  ImGui_ImplVulkan_DestroyFontUploadObjects();
}

VkExtent2D Presenter::begin_frame(VkExtent2D window_size) {
  if (!swapchain_ || swapchain_->is_stale() || !same_size(window_size, window_size_)) {
    drain();
    swapchain_.emplace(owner_, device_, pass_, window_size);
    window_size_ = window_size;
  }
  VkFence finished = frames_[next_].finished;
  check(vkWaitForFences(device_.handle, 1, &finished, VK_TRUE, UINT64_MAX), "wait for a frame");
  return swapchain_->size();
}

void Presenter::show(const Canvas& canvas, VkOffset2D at, ImDrawData& panels) {
  const Frame& frame = frames_[next_];
  const Swapchain::Picture* picture = swapchain_->acquire(frame.acquired);
  if (picture == nullptr) return;
  next_ = (next_ + 1) % frames_.size();

  begin_commands(frame.commands);
  copy_canvas(device_, frame.commands, canvas, picture->image, at);
  const VkRenderPassBeginInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pass_,
                                   .framebuffer = picture->framebuffer,
                                   .renderArea = {.extent = swapchain_->size()}};
  vkCmdBeginRenderPass(frame.commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
  ImGui_ImplVulkan_RenderDrawData(&panels, frame.commands);
  vkCmdEndRenderPass(frame.commands);
  submit(frame, picture);
  swapchain_->present(*picture);
}

void Presenter::submit(const Frame& frame, const Swapchain::Picture* picture) const {
  check(vkEndCommandBuffer(frame.commands), "end commands");
  const std::uint32_t semaphores = picture != nullptr ? 1 : 0;
  VkSemaphore acquired = frame.acquired;
  VkSemaphore drawn = VK_NULL_HANDLE;
  if (picture != nullptr) drawn = picture->drawn;
  const VkPipelineStageFlags first_use = VK_PIPELINE_STAGE_TRANSFER_BIT;
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = semaphores,
                          .pWaitSemaphores = &acquired,
                          .pWaitDstStageMask = &first_use,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &frame.commands,
                          .signalSemaphoreCount = semaphores,
                          .pSignalSemaphores = &drawn};
  VkFence finished = frame.finished;
  check(vkResetFences(device_.handle, 1, &finished), "reset a fence");
  check(vkQueueSubmit(owner_.vulkan().queue, 1, &info, finished), "submit a frame");
}

// A device that has failed uses nothing either.
void Presenter::drain() const noexcept { static_cast<void>(vkQueueWaitIdle(owner_.vulkan().queue)); }

}  // namespace throng::apps
