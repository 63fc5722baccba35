#pragma once

#include <map>
#include <optional>

#include <glm/mat3x4.hpp>

#include "throng/anim/crowd.hpp"
#include "throng/gpu/buffer.hpp"

#include "render/device/device_image.hpp"
#include "render/geometry/geometry.hpp"

namespace throng::apps {

/// What every shader is told of the camera and the light: `Frame` in frame.glsl.
struct FrameUniforms {
  glm::mat4 view_projection{1.0f};
  glm::mat4 shadow_projection{1.0f};
  glm::mat3x4 rays{1.0f};
  glm::vec3 eye{0.0f};
  float haze_distance = 0;
  glm::vec3 sun{0.0f};
  float shadow_reach = 0;
  glm::vec3 marked_feet{0.0f};
  std::uint32_t marked_row = UINT32_MAX;
  float step_seconds = 0;
};

/// The push constants of a draw of characters: `Push` in vertex.glsl.
struct DrawPush {
  RigView rig;
  DeviceAddress rows = 0;
  DeviceAddress tints = 0;
  CrowdView crowd;
  float alpha_cutoff = 0;
};
static_assert(offsetof(DrawPush, alpha_cutoff) == 64, "surface.glsl gives this offset");

/// Owns and binds the descriptors of the renderer's shaders: the frame's uniforms, the shadow map and the textures.
class Bindings {
 public:
  /// Uploads those of `images` that `batches` use.
  Bindings(const Device& device, VkImageView shadow_map, std::span<const Image> images, std::span<const Batch> batches);

  [[nodiscard]] VkPipelineLayout layout() const noexcept { return layout_; }
  /// For commands that bind the frame.
  [[nodiscard]] Use use() const noexcept { return uniforms_.use(Access::read); }

  void set_frame(const FrameUniforms& frame);
  void bind_frame(VkCommandBuffer commands) const;
  void bind_batch(VkCommandBuffer commands, const Batch& batch, DrawPush push) const;
  /// For shaders that take something else than a `DrawPush`.
  void push(VkCommandBuffer commands, std::span<const std::byte> bytes) const;

 private:
  struct Texture {
    DeviceImage image;
    VkDescriptorSet set = VK_NULL_HANDLE;
  };

  void make_layouts();
  void make_pool(std::uint32_t textures);
  /// With `image` at `binding`.
  [[nodiscard]] VkDescriptorSet make_set(VkDescriptorSetLayout layout, std::uint32_t binding,
                                         const VkDescriptorImageInfo& image) const;
  void write_uniforms_descriptor();

  const Device& device_;
  Buffer uniforms_;
  std::uint64_t uniforms_offset_ = 0;
  Owned<VkSampler> shadow_sampler_;
  Owned<VkSampler> texture_sampler_;
  Owned<VkDescriptorSetLayout> frame_layout_;
  Owned<VkDescriptorSetLayout> texture_layout_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkDescriptorPool> pool_;
  VkDescriptorSet frame_set_ = VK_NULL_HANDLE;
  std::map<std::optional<std::uint32_t>, Texture> textures_;
};

}  // namespace throng::apps
