#include <throng/anim/skinner.hpp>
#include <throng/scene/actor.hpp>
#include <throng/scene/animator.hpp>
#include <throng/scene/binding.hpp>
#include <throng/scene/scene.hpp>
#include <throng/scene/transform.hpp>

#include "compat.hpp"
#include "direction.kernels.hpp"
#include "robot.hpp"

namespace compat::direction {
using namespace throng;

TEST(Hierarchies, NeedNoDevice) {
  World world;
  Scene scene(world);
  const Entity cart =
      world.spawn(LocalTransform{.translation = {1, 0, 0}, .rotation = quat(0, 0, 0, 1), .scale = vec3(2)});
  const Entity load = world.spawn(LocalTransform{.translation = {1, 0, 0}}, LocalMatrix{.matrix = mat4x3(3)},
                                  Parent{.entity = cart}, PreviousWorldTransform{});
  scene.update(on_cpu);
  world.edit<LocalTransform>(cart).translation.y = 9;
  EXPECT_TRUE(scene.try_update(on_cpu));
  EXPECT_TRUE(is_at(world.get<WorldTransform>(load).matrix[3], {-5, 9, 0}));
  EXPECT_TRUE(is_at(world.get<PreviousWorldTransform>(load).matrix[3], {-5, 0, 0}));
  EXPECT_EQ(world.get<PreviousWorldTransform>(load).age, 2u);
}

struct Scenes : testing::Test {
  [[nodiscard]] vec3 position(Entity entity) const { return world.get<WorldTransform>(entity).matrix[3]; }

  Context gpu{options()};
  World world{gpu};
  Crowd crowd{gpu};
  Scene scene{world, crowd};
  RigId rig = crowd.add_rig(Rig(robot()));
};

TEST_F(Scenes, SocketsFollowActors) {
  const Cue cue{.clip = lift, .time = 1, .rate = 2, .weight = 1, .playing = true, .wrap = Wrap::clamp};
  const Entity actor = world.spawn(LocalTransform{.translation = {5, 0, 0}}, Actor{.rig = rig, .first_layer = cue});
  const Entity torch = world.spawn(LocalTransform{}, Parent{actor}, Socket{.node = arm});
  world.sync();
  crowd.advance(0.25);
  int calls = 0;
  scene.update(on_gpu, [&] { ++calls; });
  EXPECT_EQ(calls, 1);
  EXPECT_TRUE(is_at(position(torch), {5, 2.5f, 0}));
}

TEST_F(Scenes, AModelBecomesEntities) {
  const Entity actor = scene.instantiate(robot(), Actor{rig, {.clip = lift, .time = 1}}, {.translation = {5, 0, 0}});
  scene.update(on_gpu);
  const Entity joint = world.get<Joints>(actor).entities.at(arm);
  EXPECT_EQ(world.get<ClipTargets>(actor).entities.at(arm), joint);
  EXPECT_EQ(world.get<SkinnedBy>(actor).skin, actor);
  EXPECT_TRUE(world.has<Driven>(joint));
  EXPECT_TRUE(is_at(position(joint), {5, 2, 0}));

  const std::vector<std::byte> driven = world.save();
  world.remove<ClipTargets>(actor);
  scene.update(on_gpu);
  world.set(joint, LocalTransform{.translation = {0, 7, 0}});
  scene.update(on_gpu);
  Skinner skinner(crowd, rig);
  skinner.skin({&world.get<Character>(actor), 1});
  EXPECT_TRUE(is_at(skinner.read_now(0).positions[1], {6, 7, 0}));

  world.load(driven);
  scene.update(on_gpu);
  EXPECT_TRUE(is_at(position(joint), {5, 2, 0}));
}

TEST_F(Scenes, KernelsSteerOnEitherSide) {
  for (const Side side : {on_cpu, on_gpu}) {
    const Entity walker =
        world.spawn(LocalTransform{}, Heard{}, Actor{.rig = rig, .first_layer = {.clip = walk}, .playback = side});
    const Entity lifter = world.spawn(LocalTransform{}, Heard{}, Actor{rig, {.clip = lift}, side});
    scene.update(side);
    crowd.advance(0.5);
    world.run(kernels::direct, side, crowd);
    EXPECT_TRUE(is_at(world.get<LocalTransform>(walker).translation, {1, 0, 0}));
    const Heard heard = world.get<Heard>(lifter);
    EXPECT_TRUE(heard.clicks == 1 && heard.taken >= 1 && heard.taken < max_layers);
    EXPECT_TRUE(heard.cue.time == 1.5f && heard.cue.rate == 4 && heard.cue.weight == 0.25f);
    EXPECT_TRUE(!heard.cue.playing && heard.cue.wrap == Wrap::clamp);

    world.set(walker, LocalTransform{.translation = {3, 0, 0}});
    scene.update(side);
    world.run(kernels::recast, side);
    EXPECT_EQ(world.get<Heard>(walker).clicks, side == on_gpu ? 1u : 0u);
    EXPECT_EQ(world.get<Heard>(walker).taken, 3u);
    world.destroy_all();
  }
}

}  // namespace compat::direction
