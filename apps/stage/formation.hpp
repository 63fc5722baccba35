#pragma once

#include <cstdint>
#include <span>

#include "throng/anim/rig.hpp"
#include "throng/core/function_ref.hpp"
#include "throng/model/model.hpp"

#include "render/renderer.hpp"

namespace throng::apps {

/// Where a character stands on the ground, which way it faces and how large it is.
struct Place {
  glm::vec3 position{0.0f};
  float heading = 0;  ///< Radians about the vertical.
  float scale = 1;

  friend bool operator==(const Place&, const Place&) = default;
};

/// Stands a model's characters on the ground in a wedge, which has its tip at the origin and widens towards -z. A model
/// of any size or origin is brought to the size of a person.
class Formation {
 public:
  /// Measures the model, as it plays `clips`, on the CPU.
  Formation(const Model& model, const Rig& rig, std::span<const std::uint32_t> clips);

  /// Gives the places of `count` characters, from the tip backwards. A larger crowd starts with the same ones.
  void for_each_place(std::uint32_t count, FunctionRef<void(const Place&)> visit) const;
  /// What puts the model there.
  [[nodiscard]] glm::mat4 placement(const Place& place) const;

  /// From before the tip. A small crowd is all in view; a large one runs out of the sides and into the distance.
  [[nodiscard]] Shot shot(std::uint32_t count, float aspect) const;

 private:
  glm::mat4 to_stage_{1.0f};  // Turns and scales the model, and stands it on the origin.
  glm::vec3 size_{0.0f};      // On stage, of the box that it stays in.
  glm::vec2 spacing_{0.0f};   // Along x and z.
};

}  // namespace throng::apps
