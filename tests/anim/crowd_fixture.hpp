#pragma once

#include "throng/anim/crowd.hpp"

#include "anim/models.hpp"
#include "anim/reference.hpp"
#include "anim/shaders.hpp"
#include "support/errors.hpp"
#include "support/gpu.hpp"

namespace throng::test {

class CrowdTest : public GpuTest {
 protected:
  /// A character, and what the test itself knows about it.
  struct Actor {
    const Model* model;
    glm::mat4 placement;
    std::vector<Layer> layers;
    Character character;

    [[nodiscard]] ReferencePose expected(double seconds_played = 0) const {
      std::vector<Layer> later = layers;
      for (Layer& layer : later) layer.time += layer.rate * seconds_played;
      return reference_pose(*model, later, placement);
    }
  };

  Actor spawn_actor(const Model& model, RigId rig) {
    Actor actor{&model, to_matrix(make.transform()), make.layers(model)};
    // A time past the end would be clamped at once, and `expected` does not know the ends.
    for (Layer& layer : actor.layers) layer.time = layer.wrap != Wrap::clamp ? layer.time : make.between(0, 0.5f);
    actor.character = crowd.spawn(rig, actor.placement, actor.layers);
    return actor;
  }

  std::uint64_t bytes_uploaded_by(FunctionRef<void()> call) {
    gpu.wait();
    const Statistics before = gpu.statistics();
    call();
    gpu.wait();
    return (gpu.statistics() - before).bytes_uploaded;
  }

  const glm::mat4 origin{1.0f};
  ModelMaker make;
  Crowd crowd{gpu};
  Shaders shaders{gpu, crowd};
};

}  // namespace throng::test
