#include <optional>

#include "scene/fixture.hpp"

namespace play {

TEST(SceneLifetime, ASceneAndItsCrowdGoOnAfterTheirContext) {
  std::optional<Context> gpu(std::in_place, test::for_tests());
  World world(*gpu);
  Crowd crowd(*gpu);
  gpu.reset();

  Scene scene(world, crowd);
  const RigId arm = crowd.add_rig(Rig(arm_model()));
  const Entity actor = world.spawn(at(0, 0, 5), Actor{arm, held(rise, 3)});
  scene.update(on_gpu);
  Skinner skinner(crowd, arm);
  skinner.skin(std::array{world.get<Character>(actor)});
  EXPECT_TRUE(near(skinner.read_now(0).positions[1], {2, 3, 5}));
}

}  // namespace play
