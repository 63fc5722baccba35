#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <glm/mat4x4.hpp>

#include "throng/anim/layer.hpp"
#include "throng/anim/pose.hpp"
#include "throng/anim/rig.hpp"
#include "throng/core/handle.hpp"
#include "throng/core/result.hpp"
#include "throng/gpu/resource.hpp"

namespace throng {

class Context;
class Crowd;

namespace detail {
struct CrowdState;
CrowdState& state_of(const Crowd& crowd) noexcept;

struct RigTag {
  static constexpr std::string_view name = "RigId";
};
}  // namespace detail

/// A rig that was added to a crowd.
using RigId = Handle<detail::RigTag>;

/// Names a character until it is despawned, and nothing after that.
struct Character {
  RigId rig;
  std::uint32_t row = 0;  ///< Among the characters of its rig. Shaders know it by this number.
  std::uint32_t generation = 0;

  friend auto operator<=>(const Character&, const Character&) = default;
};

/// What a shader needs to reach one rig's characters: `ThrongRigView` in throng/anim/crowd.glsl. Pass its 48 bytes on
/// as they are, in push constants or a buffer. It is valid until the next spawn or `pose`.
struct RigView {
  std::uint32_t rows = 0;  ///< Every posed character's row is below this.
  std::array<std::uint32_t, 11> opaque{};
};

/// Characters that are animated on the GPU. The CPU spends nothing on one that it leaves alone.
/// Every call that takes a handle throws if it is stale, unless it says otherwise.
class Crowd {
 public:
  explicit Crowd(Context& context);
  Crowd(Crowd&&) noexcept;
  Crowd& operator=(Crowd&&) noexcept;
  ~Crowd();

  /// Puts a rig on the GPU. A skeleton, clip or set of meshes that is there already is shared.
  RigId add(const Rig& rig);
  /// Also despawns the rig's characters. Returns false, and does nothing, if it is gone already.
  bool remove(RigId rig);
  [[nodiscard]] const Rig& rig(RigId rig) const;

  /// The last row of a placement is taken to be 0, 0, 0, 1. Layers past those given start empty.
  Character spawn(RigId rig, const glm::mat4& placement = glm::mat4(1.0f), std::span<const Layer> layers = {});
  Character spawn(RigId rig, const glm::mat4& placement, std::initializer_list<Layer> layers) {
    return spawn(rig, placement, std::span(layers.begin(), layers.size()));
  }
  Result<Character> try_spawn(RigId rig, const glm::mat4& placement, std::span<const Layer> layers);
  /// Returns false, and does nothing, if the character is gone already.
  bool despawn(Character character);
  [[nodiscard]] bool contains(Character character) const noexcept;
  /// Characters, of all rigs.
  [[nodiscard]] std::uint64_t size() const noexcept;

  /// Each of these uploads only the words that it changes. Only `set_layer` and `seek` make time jump.
  void set_placement(Character character, const glm::mat4& placement);
  void set_layer(Character character, std::uint32_t index, const Layer& layer);
  void seek(Character character, std::uint32_t index, double time);
  void set_rate(Character character, std::uint32_t index, float rate);
  void set_weight(Character character, std::uint32_t index, float weight);
  void set_playing(Character character, std::uint32_t index, bool playing);
  void set_looping(Character character, std::uint32_t index, bool looping);

  [[nodiscard]] glm::mat4 placement(Character character) const;
  /// With their times as of now, so `evaluate_pose` gives from them what the GPU does.
  [[nodiscard]] std::array<Layer, max_layers> layers(Character character) const;

  /// Moves the clock that all layers follow. It counts in whole steps of 2^-32 s, and so never loses precision.
  void advance(double seconds);
  /// Records one dispatch a rig, which brings every character's matrices and morph weights up to the clock.
  void pose();
  Result<> try_pose();

  /// For shaders that cull or draw, which must be issued with `uses(rig)`.
  [[nodiscard]] RigView view(RigId rig) const;
  /// Valid until the next `add` or `remove`.
  [[nodiscard]] std::span<const Use> uses(RigId rig) const;

  /// Blocks, for tools and tests. Reads what the GPU makes of a character, posing first if anything has changed.
  [[nodiscard]] Pose read_pose(Character character);
  /// The same for one skin's matrices, which take a vertex to its posed place before placement.
  [[nodiscard]] std::vector<glm::mat4> read_skin_matrices(Character character, std::uint32_t skin);

 private:
  friend detail::CrowdState& detail::state_of(const Crowd& crowd) noexcept;

  std::unique_ptr<detail::CrowdState> state_;
};

}  // namespace throng
