#include "render/renderer.hpp"

#include <algorithm>
#include <array>

#include <glm/geometric.hpp>

#include "render/buffers.hpp"

namespace throng::apps {
namespace {

constexpr VkExtent2D shadow_size{2048, 2048};
constexpr VkFormat shadow_format = VK_FORMAT_D16_UNORM;
constexpr glm::vec3 towards_sun(-0.72f, 0.56f, 0.42f);

/// How many pixels a level of detail may be off by.
constexpr float picture_tolerance = 1.1f;
constexpr float shadow_tolerance = 3.5f;

}  // namespace

Renderer::Renderer(const Device& device, const Geometry& geometry, std::span<const Image> images, const Target& target)
    : device_(device),
      batches_(geometry.batches),
      corners_(buffer_of(device.context, "the model's vertices", geometry.corners)),
      indices_(buffer_of(device.context, "the model's triangles", geometry.indices)),
      tints_(buffer_of(device.context, "the tints", geometry.tints)),
      shadow_map_(device, {shadow_size, shadow_format,
                           VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT}),
      shadow_framebuffer_(
          device, shadow_size,
          std::array{Attachment{
              .view = shadow_map_.view, .format = shadow_format, .kept_as = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}}),
      bindings_(device, shadow_map_.view, images, batches_),
      shadows_(make_pass(geometry, shadow_framebuffer_.target(), Subject::shadows)),
      picture_(make_pass(geometry, target, Subject::characters)),
      landscape_(make_pipeline(device, bindings_.layout(), target, {.subject = Subject::landscape})) {}

Renderer::Pass Renderer::make_pass(const Geometry& geometry, const Target& target, Subject subject) const {
  Pass pass{.culler = Culler(device_.context, geometry, indices_),
            .opaque = make_pipeline(device_, bindings_.layout(), target, {.subject = subject})};
  if (std::ranges::any_of(batches_, [](const Batch& batch) { return batch.alpha_cutoff > 0; })) {
    pass.cut_out = make_pipeline(device_, bindings_.layout(), target, {.subject = subject, .cuts_out = true});
  }
  return pass;
}

void Renderer::draw(const Crowd& crowd, RigId rig, const Shot& shot, const Target& target) {
  const auto height = static_cast<float>(target.size.height);
  const float aspect = static_cast<float>(target.size.width) / height;
  const glm::vec3 sun = glm::normalize(towards_sun);
  const FrameUniforms frame{.view_projection = view_projection(shot.camera, aspect),
                            .shadow_projection = shadow_projection(shot.camera, aspect, sun, shot.shadow_reach),
                            .rays = glm::mat3x4(rays_of(shot.camera, aspect)),
                            .eye = shot.camera.eye,
                            .haze_distance = shot.haze_distance,
                            .sun = sun,
                            .shadow_reach = shot.shadow_reach};
  bindings_.set_frame(frame);
  const float pixel_angle = shot.camera.field_of_view / height;
  shadows_.culler.cull(crowd, rig, {frame.shadow_projection, frame.eye, shadow_tolerance * pixel_angle});
  picture_.culler.cull(crowd, rig, {frame.view_projection, frame.eye, picture_tolerance * pixel_angle});

  device_.vkCmdEndRenderPass(draw_characters(crowd, rig, shadows_, shadow_framebuffer_.target()));
  VkCommandBuffer commands = draw_characters(crowd, rig, picture_, target);
  device_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, landscape_);
  device_.vkCmdDraw(commands, 3, 1, 0, 0);
  device_.vkCmdEndRenderPass(commands);
}

VkCommandBuffer Renderer::draw_characters(const Crowd& crowd, RigId rig, const Pass& pass, const Target& target) const {
  Context& context = device_.context;
  const DrawPush push{.rig = crowd.view(rig), .rows = pass.culler.rows().address(), .tints = tints_.address()};
  const VulkanLocation corners = vulkan_location(context, corners_.address());
  const VulkanLocation indices = vulkan_location(context, indices_.address());
  VulkanLocation draw = vulkan_location(context, pass.culler.draws().address());
  std::vector<Use> uses{bindings_.use()};
  for (const Buffer* buffer : {&corners_, &indices_, &tints_, &pass.culler.rows(), &pass.culler.draws()}) {
    uses.push_back(buffer->use(Access::read));
  }
  std::ranges::copy(crowd.uses(rig), std::back_inserter(uses));

  VkCommandBuffer commands = vulkan_commands(context, uses);
  begin_pass(device_, commands, target);
  bindings_.bind_frame(commands);
  device_.vkCmdBindVertexBuffers(commands, 0, 1, &corners.buffer, &corners.offset);
  device_.vkCmdBindIndexBuffer(commands, indices.buffer, 0, VK_INDEX_TYPE_UINT32);
  VkPipeline bound = VK_NULL_HANDLE;
  for (const Batch& batch : batches_) {
    VkPipeline pipeline = batch.alpha_cutoff > 0 ? pass.cut_out : pass.opaque;
    if (pipeline != std::exchange(bound, pipeline))
      device_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    bindings_.bind_batch(commands, batch, push);
    device_.vkCmdDrawIndexedIndirect(commands, draw.buffer, draw.offset, 1, 0);
    draw.offset += sizeof(Culler::Draw);
  }
  return commands;
}

}  // namespace throng::apps
