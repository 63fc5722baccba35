#include "render/renderer.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <string>

#include <glm/geometric.hpp>

#include "throng/mirror/transfer.hpp"

namespace throng::apps {
namespace {

constexpr VkExtent2D shadow_size{2048, 2048};
constexpr VkFormat shadow_format = VK_FORMAT_D16_UNORM;
constexpr glm::vec3 towards_sun(-0.72f, 0.56f, 0.42f);

/// How many pixels a level of detail may be off by.
constexpr float picture_tolerance = 1.1f;
constexpr float shadow_tolerance = 3.5f;

/// A device buffer that holds `values`, of which there is at least one.
template <class T>
Buffer buffer_of(Context& context, std::string name, const std::vector<T>& values) {
  Buffer buffer(context, {.name = std::move(name), .size = values.size() * sizeof(T)});
  upload(buffer, std::as_bytes(std::span(values)));
  return buffer;
}

float pixel_angle(const Shot& shot, VkExtent2D size) {
  return shot.camera.field_of_view / static_cast<float>(size.height);
}

FrameUniforms frame_of(const Shot& shot, VkExtent2D size, const Overlays& overlays) {
  const float aspect = static_cast<float>(size.width) / static_cast<float>(size.height);
  const glm::vec3 sun = glm::normalize(towards_sun);
  const Highlight highlight = overlays.highlight.value_or(Highlight{.row = UINT32_MAX});
  return {.view_projection = view_projection(shot.camera, aspect),
          .shadow_projection = shadow_projection(shot.camera, aspect, sun, shot.shadow_reach),
          .rays = glm::mat3x4(rays_of(shot.camera, aspect)),
          .eye = shot.camera.eye,
          .haze_distance = shot.haze_distance,
          .sun = sun,
          .shadow_reach = shot.shadow_reach,
          .marked_feet = highlight.feet,
          .marked_row = highlight.row,
          .step_seconds = overlays.motion_seconds.value_or(1)};
}

}  // namespace

Renderer::Renderer(const Device& device, Crowd& crowd, RigId rig, const Geometry& geometry,
                   std::span<const Image> images, const Target& target)
    : device_(device),
      crowd_(crowd),
      rig_(rig),
      batches_(geometry.batches),
      vertices_(buffer_of(device.context, "the model's vertices", geometry.vertices)),
      indices_(buffer_of(device.context, "the model's triangles", geometry.indices)),
      tints_(buffer_of(device.context, "the tints", geometry.tints)),
      shadow_map_(device, {shadow_size, shadow_format,
                           VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT}),
      shadow_framebuffer_(
          device, shadow_size,
          std::array{Attachment{
              .view = shadow_map_.view, .format = shadow_format, .kept_as = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}}),
      bindings_(device, shadow_map_.view, images, batches_),
      casters_(crowd, rig, geometry, vulkan_location(device.context, indices_.address())),
      seen_(crowd, rig, geometry, vulkan_location(device.context, indices_.address())) {
  // What a plain picture needs is made now, so that drawing one cannot fail for want of it.
  pipeline(DrawKind::landscape, false, target);
  for (const Batch& batch : batches_) {
    pipeline(DrawKind::shadows, batch.alpha_cutoff > 0, shadow_framebuffer_.target());
    pipeline(DrawKind::characters, batch.alpha_cutoff > 0, target);
  }
}

VkPipeline Renderer::pipeline(DrawKind kind, bool cuts_out, const Target& target) {
  Owned<VkPipeline>& made = pipelines_[{kind, cuts_out}];
  if (made == VK_NULL_HANDLE) made = make_pipeline(device_, bindings_.layout(), target, {kind, cuts_out});
  return made;
}

VkPipeline Renderer::make_props_pipeline(std::span<const std::uint32_t> vertex_shader, const Target& target) {
  return props_pipelines_.emplace_back(
      make_pipeline(device_, bindings_.layout(), target, {.kind = DrawKind::props, .prop_shader = vertex_shader}));
}

void Renderer::draw(const Shot& shot, const Target& target, const Overlays& overlays) {
  const FrameUniforms frame = frame_of(shot, target.size, overlays);
  bindings_.set_frame(frame);
  casters_.cull(frame.shadow_projection, frame.eye, shadow_tolerance * pixel_angle(shot, target.size));
  seen_.cull(frame.view_projection, frame.eye, picture_tolerance * pixel_angle(shot, target.size));

  const Pass shadows = begin("shadows", casters_, shadow_framebuffer_.target());
  draw_batches(shadows, DrawKind::shadows);
  device_.vkCmdEndRenderPass(shadows.commands);

  const Pass picture = begin("picture", seen_, target, overlays.props);
  VkCommandBuffer commands = picture.commands;
  draw_batches(picture, overlays.motion_seconds ? DrawKind::motion : DrawKind::characters);
  if (overlays.skeletons) draw_batches(picture, DrawKind::bones);
  for (const Props& props : overlays.props) {
    device_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, props.pipeline);
    bindings_.push(commands, bytes_of(props.address));
    device_.vkCmdDraw(commands, props.vertices, props.instances, 0, 0);
  }
  device_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline(DrawKind::landscape, false, target));
  device_.vkCmdDraw(commands, 3, 1, 0, 0);
  device_.vkCmdEndRenderPass(commands);
}

void Renderer::identify(const Shot& shot, VkExtent2D size, glm::uvec2 pixel, const Buffer& answer) {
  if (!pick_target_) pick_target_.emplace(device_);
  FrameUniforms frame = frame_of(shot, size, {});
  frame.view_projection = PickTarget::narrowing(size, pixel) * frame.view_projection;
  bindings_.set_frame(frame);
  seen_.cull(frame.view_projection, frame.eye, picture_tolerance * pixel_angle(shot, size));
  const Pass pass = begin("picking", seen_, pick_target_->target());
  draw_batches(pass, DrawKind::identities);
  device_.vkCmdEndRenderPass(pass.commands);
  pick_target_->copy_to(answer);
}

Renderer::Pass Renderer::begin(std::string_view label, const DrawList& list, const Target& target,
                               std::span<const Props> props) {
  Context& context = device_.context;
  const DrawPush push{
      .rig = crowd_.view(rig_), .rows = list.rows().address(), .tints = tints_.address(), .crowd = crowd_.view()};
  const VulkanLocation vertices = vulkan_location(context, vertices_.address());
  const VulkanLocation indices = vulkan_location(context, indices_.address());
  const VulkanLocation draws = vulkan_location(context, list.draws().address());
  uses_.assign({bindings_.use(), vertices_.use(Access::read), indices_.use(Access::read), tints_.use(Access::read),
                list.rows().use(Access::read), list.draws().use(Access::read)});
  std::ranges::copy(crowd_.uses(rig_), std::back_inserter(uses_));
  std::ranges::copy(crowd_.uses(Access::read), std::back_inserter(uses_));
  for (const Props& some : props) std::ranges::copy(some.uses, std::back_inserter(uses_));

  VkCommandBuffer commands = vulkan_commands(context, uses_, label);
  begin_pass(device_, commands, target);
  bindings_.bind_frame(commands);
  device_.vkCmdBindVertexBuffers(commands, 0, 1, &vertices.buffer, &vertices.offset);
  device_.vkCmdBindIndexBuffer(commands, indices.buffer, 0, VK_INDEX_TYPE_UINT32);
  return {commands, target, push, draws};
}

void Renderer::draw_batches(const Pass& pass, DrawKind kind) {
  VkPipeline bound = VK_NULL_HANDLE;
  for (std::size_t index = 0; index < batches_.size(); ++index) {
    const Batch& batch = batches_[index];
    if (batch.bones != (kind == DrawKind::bones)) continue;
    VkPipeline wanted = pipeline(kind, batch.alpha_cutoff > 0, pass.target);
    if (wanted != std::exchange(bound, wanted)) {
      device_.vkCmdBindPipeline(pass.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, wanted);
    }
    bindings_.bind_batch(pass.commands, batch, pass.push);
    device_.vkCmdDrawIndexedIndirect(pass.commands, pass.draws.buffer,
                                     pass.draws.offset + index * sizeof(VkDrawIndexedIndirectCommand), 1, 0);
  }
}

}  // namespace throng::apps
