#include "throng/anim/culler.hpp"

#include "scene/fixture.hpp"

namespace play {
namespace {

using Actors = Stage;
using PlacedActors = EitherSide;
INSTANTIATE_TEST_SUITE_P(On, PlacedActors, ::testing::Values(on_cpu, on_gpu), side_name);

TEST_P(PlacedActors, StandWhereTheirEntitiesAreWithMotionUnlessTeleported) {
  const Entity cart = world.spawn(LocalTransform{{5, 0, 0}, turn_about_z(90)});
  const Entity rider = world.spawn(at(0, 0, 1), Parent{cart}, Actor{arm, {.clip = rise}}, PreviousWorldTransform{});
  frame(0, side);
  EXPECT_TRUE(near(fingertip(rider), {5, 2, 1}));
  EXPECT_TRUE(near(vertices(rider).previous_positions[1], {5, 2, 1}));

  world.set(cart, at(8, 0, 0));
  frame(3, side);
  EXPECT_TRUE(near(fingertip(rider), {10, 3, 1}));
  EXPECT_TRUE(near(vertices(rider).previous_positions[1], {5, 2, 1}));

  world.set(rider, at(0, 0, 40), PreviousWorldTransform{});
  frame(1, side);
  EXPECT_TRUE(near(vertices(rider).previous_positions[1], {10, 4, 40}));
}

TEST_P(PlacedActors, CarryWhatIsInTheirSocketsInTheSameFrame) {
  const Entity knight = world.spawn(at(0, 0, 4), Actor{arm, {.clip = turn, .wrap = Wrap::clamp}});
  const Entity sword = world.spawn(at(2, 0, 0), Parent{knight}, Socket{hand});
  const Entity jewel = world.spawn(at(0, 1, 0), Parent{sword});
  frame(0, side);
  EXPECT_TRUE(near(position(jewel), {3, 1, 4}));
  frame(1, side);
  EXPECT_TRUE(near(position(jewel), {-1, 3, 4}));

  world.remove<Actor>(knight);
  frame(0, side);
  EXPECT_TRUE(near(position(jewel), {2, 1, 4}));
}

TEST_F(Actors, AreDrawnAtTheirSocketsAndDrivenJointsWhateverTheirPoseInterval) {
  const Entity knight = world.spawn(LocalTransform{}, Actor{arm, {.clip = rise}});
  const Entity joint = world.spawn(LocalTransform{});
  const Entity puppet = world.spawn(LocalTransform{}, Actor{arm, {.clip = rise}}, ClipTargets{{joint, {}, {}}});
  Culler culler(crowd, arm, {.levels = {{.pose_interval = 4}}});
  Entity sword;
  for (int step = 1; step < 8; ++step) {
    if (step == 3) sword = world.spawn(at(1, 0, 0), Parent{knight}, Socket{hand});
    gpu.end_frame();
    gpu.begin_frame();
    crowd.advance(1);
    scene->update(on_gpu, [&] { culler.cull({}); });
    EXPECT_TRUE(near(fingertip(puppet), position(joint) + vec3(2, 0, 0))) << step;
    EXPECT_TRUE(step < 3 || near(fingertip(knight), position(sword))) << step;
  }
  EXPECT_TRUE(near(position(sword), {2, 6, 0}));
}

TEST_F(Actors, CarryASocketAtTheEndOfALongChain) {
  Model chain{.nodes = std::vector<Node>(40'000, {.rest = {.translation = {0, 1, 0}}})};
  for (std::uint32_t node = 1; node < chain.nodes.size(); ++node) chain.nodes[node].parent = node - 1;
  chain.nodes[0].rest.rotation = quat(0, 0, 0, 1);
  const Entity snake = world.spawn(LocalTransform{}, Actor{crowd.add_rig(Rig(chain))});
  const Entity rattle = world.spawn(LocalTransform{}, Parent{snake}, Socket{39'999});
  const Entity hat = world.spawn(LocalTransform{}, Parent{snake}, Socket{1});
  frame();
  EXPECT_TRUE(near(position(rattle), {0, 1 - 39'999, 0}));
  EXPECT_TRUE(near(position(hat), {0, 0, 0}));
}

TEST_F(Actors, HaveACharacterForAsLongAsTheyHaveTheComponent) {
  const Entity first = world.spawn(Actor{arm, held(rise, 1)});
  const Entity second = world.spawn(Actor{arm, held(rise, 2)});
  world.sync();
  const Character of_first = character(first);
  EXPECT_EQ(crowd.size(), 2u);
  EXPECT_EQ(crowd.layers(character(second))[0].time, 2);

  world.remove<Actor>(first);
  world.destroy(second);
  const Entity heir = world.spawn(Actor{arm, held(rise, 3)});
  ASSERT_EQ(heir.index, second.index);
  world.sync();
  EXPECT_EQ(crowd.size(), 1u);
  EXPECT_FALSE(crowd.contains(of_first));
  EXPECT_FALSE(world.has<Character>(first));
  EXPECT_EQ(crowd.layers(character(heir))[0].time, 3);

  scene.reset();
  EXPECT_EQ(crowd.size(), 0u);
  scene.emplace(world, crowd);
  EXPECT_EQ(crowd.layers(character(heir))[0].time, 3);
}

TEST_F(Actors, KeepTheirCharacterUntilTheRigChangesOrTheComponentIsAddedAnew) {
  const Entity actor = world.spawn(Actor{arm, {.clip = rise}});
  frame();
  frame(2);
  world.set(actor, Actor{arm, held(drift, 9), on_gpu});
  frame(1);
  EXPECT_EQ(crowd.owners(character(actor)).playback, on_gpu);
  EXPECT_TRUE(near(fingertip(actor), {2, 3, 0}));

  world.remove<Actor>(actor);
  world.add(actor, Actor{arm, held(drift, 9)});
  frame();
  EXPECT_TRUE(near(fingertip(actor), {2, 0, 9}));

  world.edit<Actor>(actor).rig = crowd.add_rig(Rig(model));
  frame();
  EXPECT_NE(character(actor).rig, arm);
  EXPECT_EQ(crowd.size(), 1u);
}

TEST_F(Actors, CanBeSpawnedByAKernel) {
  world.spawn_many(3, Nest{Actor{arm, held(rise, 4)}});
  world.run(kernels::hatch, on_gpu);
  for (int tick = 0; tick < 3; ++tick) frame();
  ASSERT_EQ(crowd.size(), 3u);
  for (const Entity hatched : world.select<Actor>()) EXPECT_TRUE(near(fingertip(hatched), {2, 4, 7}));
}

TEST_F(Actors, ThatAreBadAreReportedOnceAndHoldNobodyUp) {
  const Entity bad = world.spawn(Actor{arm, {.clip = 99}});
  const Entity good = world.spawn(at(0, 0, 1), Actor{arm});
  const Result<> outcome = scene->try_update(on_gpu);
  ASSERT_FALSE(outcome);
  EXPECT_THAT(outcome.error().what(), ::testing::HasSubstr("the Actor of entity 0:1"));
  EXPECT_EQ(character(bad), Character{});
  EXPECT_TRUE(near(fingertip(good), {2, 0, 1}));
  frame();

  world.set(bad, Actor{arm});
  frame();
  EXPECT_EQ(crowd.size(), 2u);
}

TEST_F(Actors, AreMatchedWithCharactersAgainAfterASnapshotIsLoaded) {
  const Entity stays = world.spawn(Actor{arm, {.clip = rise}});
  const Entity target = world.spawn(at(0, 8, 0));
  const Entity returns = world.spawn(Actor{arm, held(drift, 6, 0.5f)}, ClipTargets{{target, {}, {}}});
  frame();
  const std::vector<std::byte> saved = world.save();
  world.destroy(returns);
  world.spawn_many(5, Actor{arm});
  frame(2);
  EXPECT_FALSE(world.has<Driven>(target));

  world.load(saved);
  frame();
  EXPECT_EQ(crowd.size(), 2u);
  EXPECT_TRUE(near(fingertip(stays), {2, 0, 0}));
  EXPECT_TRUE(near(position(target), {0, 4, 3}));
  EXPECT_TRUE(fails([&] { world.set(target, LocalTransform{}); }, ErrorCode::invalid_state, {"Driven"}));
}

TEST_F(Actors, ArePlacedBeforeTheCallbackAndPosedAfterIt) {
  const Entity actor = world.spawn(at(0, 0, 1), Actor{arm, held(rise, 1)});
  frame();
  world.set(actor, at(0, 0, 2));
  crowd.seek(character(actor), 0, 5);
  vec3 meanwhile(0);
  scene->update(on_gpu, [&] { meanwhile = fingertip(actor); });
  EXPECT_TRUE(near(meanwhile, {2, 1, 2}));
  EXPECT_TRUE(near(fingertip(actor), {2, 5, 2}));
}

}  // namespace
}  // namespace play
