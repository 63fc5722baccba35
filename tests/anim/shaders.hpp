#pragma once

// The crowd as shaders see it.

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "throng/anim/skinner.hpp"
#include "throng/gpu/pipeline.hpp"

namespace throng::test {

/// `Answer` in probe.comp.
struct Sighting {
  Character character;
  std::uint32_t posed;
  glm::mat4x3 placement;
  glm::mat4x3 previous_placement;
  Sphere bounds;
  Box box;
  glm::vec3 position;
  glm::vec3 normal;
  glm::vec4 tangent;
  glm::vec3 previous_position;
  std::array<glm::mat4x3, 2> matrices;  ///< The part's first: now, and before.
  std::array<float, 2> morph_weights;
  glm::vec3 skinned_position;
  glm::vec3 skinned_normal;
  glm::vec4 skinned_tangent;
  glm::vec3 skinned_previous_position;
};

struct ProbeOptions {
  std::uint32_t part = 0;
  std::uint32_t vertex = 0;
  std::uint32_t first_vertex = 0;
  const Skinner* skinner = nullptr;
  std::uint32_t first_row = 0;
};

/// In the order of call.comp.
enum class Call : std::uint32_t {
  set_placement,
  teleport,
  set_layer,
  seek,
  set_rate,
  set_playing,
  set_wrap,
  set_weight,
  cross_fade,
  override_node,
  override_morph_weight,
  contains,
  node_transform,
  node_morph_weight,
  root_motion,
  event_count,
  layer,
  load,
  leading_event_count,
  owns,
  vertex,
  tangent,
  previous_position,
  skin_matrix,
  morph_weight,
  skinned_vertex,
  skinned_tangent,
  skinned_previous_position
};

/// `ThrongLayer`.
struct LayerWords {
  LayerWords(const Layer& layer = {});

  std::uint32_t clip;
  float time;
  float rate;
  float weight;
  std::uint32_t playing;
  Wrap wrap;
  std::uint32_t mask;
};

/// A call's arguments, and then its results.
struct CallJob {
  Character character;
  std::uint32_t index = 0;
  std::uint32_t word = 0;
  float number = 0;
  float seconds = 0;
  LayerWords layer;
  glm::mat4x3 matrix{1.0f};
  std::uint32_t padding = 0;
  RigView rig{};
  SkinnedView skinned{};
};

class Shaders {
 public:
  Shaders(Context& context, Crowd& crowd) : context_(context), crowd_(crowd) {}

  /// For each row, and some past the last.
  std::vector<Sighting> probe(RigId rig, const ProbeOptions& options = {});
  CallJob call(Call call, CallJob job, std::optional<Use> more = {});
  /// The job's `word` afterwards, or nothing if the call was thrown as an error.
  std::optional<std::uint32_t> try_call(Call call, const CallJob& job);
  /// Four floats from any address.
  glm::vec4 load(DeviceAddress address, Use use);

 private:
  Context& context_;
  Crowd& crowd_;
  std::optional<Pipeline> probe_;
  std::map<Call, Pipeline> calls_;
};

}  // namespace throng::test
