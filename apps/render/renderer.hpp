#pragma once

#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "render/camera.hpp"
#include "render/device/pick_target.hpp"
#include "render/draw_list.hpp"
#include "render/pipelines/bindings.hpp"
#include "render/pipelines/pipelines.hpp"

namespace throng::apps {

/// What a picture is taken with: a camera, and how far its haze and shadows reach.
struct Shot {
  Camera camera;
  float haze_distance = 300;  ///< Metres of air that let about a third of the light through.
  float shadow_reach = 60;    ///< Metres from the eye at which shadows end. Nearer is sharper.
};

/// One instanced draw of something else than characters, lit as they are. It casts no shadow.
struct Props {
  VkPipeline pipeline = VK_NULL_HANDLE;  ///< From `Renderer::make_props_pipeline`.
  DeviceAddress address = 0;             ///< Its shader's push constant.
  std::span<const Use> uses;
  std::uint32_t vertices = 0;
  std::uint32_t instances = 0;
};

/// A character to outline, and where on the ground to ring it.
struct Highlight {
  std::uint32_t row = 0;
  glm::vec3 feet{0.0f};
};

/// What a picture may show besides the characters.
struct Overlays {
  bool skeletons = false;  ///< It needs `add_bones`.
  /// Paints the characters with their motion, which took this long. It needs `RigOptions::history`.
  std::optional<float> motion_seconds;
  std::optional<Highlight> highlight;
  std::span<const Props> props;
};

/// Draws one rig's characters, about as tall as people, in daylight on an endless ground.
class Renderer {
 public:
  /// `images` are those of the model that `geometry` was built from. It can draw to any target of the same formats and
  /// samples as `target`. The crowd must outlive it.
  Renderer(const Device& device, Crowd& crowd, RigId rig, const Geometry& geometry, std::span<const Image> images,
           const Target& target);
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer() { device_.drain(); }

  /// Records culling and drawing of the characters as they were last posed. Does not block.
  void draw(const Shot& shot, const Target& target, const Overlays& overlays = {});
  /// Records commands that find who is at a pixel of such a picture, and write a word to `answer`: one more than that
  /// character's row, or zero for nobody. Does not block.
  void identify(const Shot& shot, VkExtent2D size, glm::uvec2 pixel, const Buffer& answer);

  /// What the last of those two found in view. Blocks.
  [[nodiscard]] DrawCounts counts() const { return seen_.counts(); }

  /// The vertex shader can read frame.glsl, and gives what prop.frag takes. The pipeline lasts as long as the renderer.
  [[nodiscard]] VkPipeline make_props_pipeline(std::span<const std::uint32_t> vertex_shader, const Target& target);

 private:
  /// Made at its first use.
  VkPipeline pipeline(DrawKind kind, bool cuts_out, const Target& target);

  /// A render pass that is open, for the characters of a list.
  struct Pass {
    VkCommandBuffer commands;
    Target target;
    DrawPush push;
    VulkanLocation draws;
  };
  [[nodiscard]] Pass begin(std::string_view label, const DrawList& list, const Target& target,
                           std::span<const Props> props = {});
  void draw_batches(const Pass& pass, DrawKind kind);

  const Device& device_;
  const Crowd& crowd_;
  RigId rig_;
  std::vector<Batch> batches_;
  Buffer vertices_;
  Buffer indices_;
  Buffer tints_;
  DeviceImage shadow_map_;
  Framebuffer shadow_framebuffer_;
  std::optional<PickTarget> pick_target_;
  Bindings bindings_;
  DrawList casters_;
  DrawList seen_;
  std::map<std::pair<DrawKind, bool>, Owned<VkPipeline>> pipelines_;
  std::vector<Owned<VkPipeline>> props_pipelines_;
  std::vector<Use> uses_;
};

}  // namespace throng::apps
