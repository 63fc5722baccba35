#pragma once

#include <vector>

#include "render/bindings.hpp"
#include "render/camera.hpp"
#include "render/culler.hpp"
#include "render/pipelines.hpp"

namespace throng::apps {

/// A camera, and how far its picture reaches.
struct Shot {
  Camera camera;
  float haze_distance = 300;  ///< Metres of air that let about a third of the light through.
  float shadow_reach = 60;    ///< Metres from the eye at which shadows end. Nearer is sharper.
};

/// Draws one rig's characters, about as tall as people, in daylight on an endless ground.
class Renderer {
 public:
  /// `images` are those of the model that `geometry` was built from. It can draw to any target of the same formats and
  /// samples as `target`.
  Renderer(const Device& device, const Geometry& geometry, std::span<const Image> images, const Target& target);
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer() { device_.drain(); }

  /// Records culling and drawing of the characters as they were last posed. Does not block.
  void draw(const Crowd& crowd, RigId rig, const Shot& shot, const Target& target);

  /// What the last `draw` found in the camera's view. Blocks.
  [[nodiscard]] DrawCounts counts() const { return picture_.culler.counts(); }

 private:
  struct Pass {
    Culler culler;
    Owned<VkPipeline> opaque;
    Owned<VkPipeline> cut_out;  // Null unless a batch needs it.
  };

  [[nodiscard]] Pass make_pass(const Geometry& geometry, const Target& target, Subject subject) const;
  /// Begins the target's render pass, draws the characters and leaves the pass open.
  VkCommandBuffer draw_characters(const Crowd& crowd, RigId rig, const Pass& pass, const Target& target) const;

  const Device& device_;
  std::vector<Batch> batches_;
  Buffer corners_;
  Buffer indices_;
  Buffer tints_;
  DeviceImage shadow_map_;
  Framebuffer shadow_framebuffer_;
  Bindings bindings_;
  Pass shadows_;
  Pass picture_;
  Owned<VkPipeline> landscape_;
};

}  // namespace throng::apps
