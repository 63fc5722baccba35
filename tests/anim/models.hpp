#pragma once

#include <random>
#include <vector>

#include "throng/anim/layer.hpp"
#include "throng/model/model.hpp"

namespace throng::test {

enum class Shape { bush, chain, star, binary, comb, forest };
enum class Keys { shared, own, mixed };

/// Makes models from a seed.
class ModelMaker {
 public:
  explicit ModelMaker(std::uint32_t seed = 1) : random_(seed) {}

  float between(float low, float high) { return std::uniform_real_distribution<float>(low, high)(random_); }
  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(random_() % count); }
  glm::vec3 vector(float size = 1) { return {between(-size, size), between(-size, size), between(-size, size)}; }
  Transform transform();

  /// In shuffled order, so children come before parents as often as after.
  Model nodes(Shape shape, std::uint32_t count);
  /// Moves everything that can be moved. `shared` keys are linear; the other kinds have every interpolation.
  void add_clip(Model& model, Keys keys, std::uint32_t key_count = 9);
  /// Over randomly chosen nodes.
  std::uint32_t add_skin(Model& model, std::uint32_t joints);
  Primitive primitive(std::uint32_t vertices, std::uint32_t influences, std::uint32_t joints,
                      std::uint32_t targets = 0);
  void add_mesh(Model& model, std::uint32_t node, std::vector<Primitive> primitives,
                std::optional<std::uint32_t> skin = {});

  /// A bush with a skinned mesh that morphs, a rigid one, and a clip with each kind of `Keys`.
  Model character(std::uint32_t count = 20);
  /// The same with tangents, two masks, and a fourth clip, which is additive.
  Model layered_character(std::uint32_t count = 20);
  /// One to four of them, whose weights total less or more than one.
  std::vector<Layer> layers(const Model& model);

 private:
  std::vector<float> times(std::uint32_t count);
  std::vector<float> value(Property property, std::size_t targets);
  Curve curve(Property property, std::size_t targets, Interpolation interpolation, std::vector<float> key_times);

  std::mt19937 random_;
};

/// One node and one clip, which has this channel.
Model single_channel(Property property, Curve curve);

/// The x of its one node is the clip's time.
inline Model stopwatch(float duration) {
  return single_channel(Property::translation, {.times = {0, duration}, .values = {0, 0, 0, duration, 0, 0}});
}

/// A stopwatch that carries one vertex, at its origin.
Model moving_point(float duration);

inline glm::mat4 moved_by(float x, float y = 0, float z = 0) { return to_matrix({.translation = {x, y, z}}); }

inline Layer held_at(double time, std::uint32_t clip = 0) {
  return {.clip = clip, .time = time, .playing = false, .wrap = Wrap::clamp};
}

}  // namespace throng::test
