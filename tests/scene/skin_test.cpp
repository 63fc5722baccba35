#include "throng/anim/culler.hpp"
#include "throng/mirror/transfer.hpp"

#include "scene/fixture.hpp"

namespace play {
namespace {

using SkinsOnEntities = Stage;

TEST_F(SkinsOnEntities, DeformEveryMeshByJointsThatTheCpuMovesWhereverTheMeshIs) {
  const Entity wrist = world.spawn(LocalTransform{{0, 5, 0}, turn_about_z(90)});
  const Entity skin = world.spawn(Joints{{world.spawn(at(0, 0, 3)), wrist, {}}});
  const Entity mesh = world.spawn(LocalTransform{{4, 4, 4}, turn_about_z(40), {1, 2, 3}}, Actor{arm}, SkinnedBy{skin});
  frame();
  EXPECT_TRUE(near(vertices(mesh).positions[0], {0, 0, 3}));
  EXPECT_TRUE(near(fingertip(mesh), {0, 6, 0}));

  const Entity latecomer = world.spawn(Actor{arm}, SkinnedBy{skin});
  world.set(wrist, at(7, 0, 0));
  frame();
  EXPECT_TRUE(near(fingertip(latecomer), {8, 0, 0}));
  EXPECT_TRUE(near(fingertip(mesh), {8, 0, 0}));
  EXPECT_TRUE(near(vertices(mesh).previous_positions[1], {0, 6, 0}));
}

TEST_F(SkinsOnEntities, DeformAMeshUnderMaxPosedThatIsCulledAfterPosing) {
  const RigId rig = crowd.add_rig(Rig(model), {.history = true, .max_posed = 1});
  const Entity wrist = world.spawn(at(0, 5, 0));
  const Entity mesh = world.spawn(Actor{rig}, SkinnedBy{world.spawn(Joints{{{}, wrist, {}}})});
  Culler culler(crowd, rig);
  frame();
  culler.cull({});
  EXPECT_TRUE(near(fingertip(mesh), {1, 5, 0}));
  world.set(wrist, at(7, 0, 0));
  frame();
  culler.cull({});
  EXPECT_TRUE(near(fingertip(mesh), {8, 0, 0}));
  EXPECT_TRUE(near(vertices(mesh).previous_positions[1], {1, 5, 0}));
}

TEST_F(SkinsOnEntities, LeaveMeshesUndeformedUntilAllJointsAreThereAndOnceOneIsGone) {
  const Entity wrist = world.spawn(at(0, 5, 0));
  const Entity late = world.spawn(Seen{});
  const Entity mesh = world.spawn(at(0, 0, 1), Actor{arm}, SkinnedBy{world.spawn(Joints{{late, wrist, {}}})});
  frame();
  EXPECT_TRUE(near(fingertip(mesh), {2, 0, 1}));
  world.add(late, LocalTransform{});
  frame();
  EXPECT_TRUE(near(fingertip(mesh), {1, 5, 0}));

  world.destroy(late);
  ASSERT_EQ(world.spawn(at(9, 9, 9)).index, late.index);
  frame();
  EXPECT_TRUE(near(vertices(mesh).positions[0], {0, 0, 1}));
  EXPECT_TRUE(near(fingertip(mesh), {2, 0, 1}));
}

TEST_F(SkinsOnEntities, FollowAMeshToAnotherSkinAndAnEditedList) {
  const Entity first = world.spawn(Joints{{{}, world.spawn(at(0, 5, 0)), {}}});
  const Entity second = world.spawn(Joints{{{}, world.spawn(at(0, 7, 0)), {}}});
  const Entity spare = world.spawn(at(0, 9, 0));
  const Entity mesh = world.spawn(Actor{arm}, SkinnedBy{first});
  frame();
  world.set(mesh, SkinnedBy{second});
  frame();
  EXPECT_TRUE(near(fingertip(mesh), {1, 7, 0}));
  world.edit<Joints>(second).entities[hand] = spare;
  frame();
  EXPECT_TRUE(near(fingertip(mesh), {1, 9, 0}));
}

TEST_F(SkinsOnEntities, UnbindTheirMeshesWhenRemoved) {
  const Entity skin = world.spawn(Joints{{{}, world.spawn(at(0, 5, 0)), {}}});
  const Entity mesh = world.spawn(Actor{arm}, SkinnedBy{skin});
  frame();
  EXPECT_TRUE(near(fingertip(mesh), {1, 5, 0}));
  world.destroy(skin);
  frame();
  EXPECT_FALSE(world.has<SkinnedBy>(mesh));
  EXPECT_TRUE(near(fingertip(mesh), {2, 0, 0}));

  world.add(mesh, SkinnedBy{world.spawn(Joints{})});
  EXPECT_TRUE(fails([&] { frame(); }, ErrorCode::invalid_argument, {"Joints", "0 entities", "3 nodes"}));
}

TEST_F(SkinsOnEntities, OfAnInstantiatedModelPlayMorphAndBecomeARagdollWithNoJump) {
  const Entity root = scene->instantiate(model, Actor{arm, {.clip = rise}}, at(10, 0, 0));
  const std::vector<Entity> nodes = world.get<Joints>(root).entities;
  frame();
  crowd.set_layer(character(root), 1, {.clip = swell, .time = 0.5, .playing = false});
  world.set(nodes[hand], at(3, 0, 0));
  frame(2);
  EXPECT_THAT(world.select<Driven>(), ::testing::ElementsAre(nodes[base]));
  EXPECT_TRUE(near(position(nodes[hand]), {13, 2, 0}));
  EXPECT_TRUE(near(fingertip(root), {14, 2, 0}));
  EXPECT_TRUE(near(vertices(root).positions[0], {10, 2, 0.25f})) << "two layers of weight one share the morph weight";

  world.remove<ClipTargets>(root);
  frame(1);
  EXPECT_TRUE(near(fingertip(root), {14, 2, 0}));
  world.edit<LocalTransform>(nodes[base]).rotation = turn_about_z(-90);
  frame(1);
  EXPECT_TRUE(near(fingertip(root), {10, -2, 0}));

  world.destroy(root);
  frame();
  EXPECT_EQ(world.size() + crowd.size(), 0u);
}

TEST_F(SkinsOnEntities, CarryTheSocketsOfTheirMeshesWithTheirHistory) {
  for (const Side side : {on_gpu, on_cpu}) {
    const Entity wrist = world.spawn(LocalTransform{{0, 5, 0}, turn_about_z(90)});
    const Entity mesh = world.spawn(at(0, 0, 2), Actor{arm}, SkinnedBy{world.spawn(Joints{{{}, wrist, {}}})});
    const Entity sword = world.spawn(at(1, 0, 0), Parent{mesh}, Socket{hand}, PreviousWorldTransform{});
    const Entity belt = world.spawn(at(1, 0, 0), Parent{mesh}, Socket{base});
    // A rider at the hand, whose own joint hangs from nothing.
    const Entity rider = world.spawn(at(0, 0, 0), Parent{mesh}, Socket{hand}, Actor{arm},
                                     SkinnedBy{world.spawn(Joints{{{}, world.spawn(at(3, 3, 3)), {}}})});
    const Entity whip = world.spawn(at(0, 0, 0), Parent{rider}, Socket{hand});
    frame(0, side);
    EXPECT_TRUE(near(position(sword), {0, 6, 0}));
    EXPECT_TRUE(near(previous_position(sword), {0, 6, 0}));
    EXPECT_TRUE(near(position(belt), {1, 0, 2})) << "a null joint keeps the mesh's own pose";
    EXPECT_TRUE(near(position(whip), {3, 3, 3}));

    world.set(wrist, at(7, 0, 0));
    frame(0, side);
    EXPECT_TRUE(near(position(sword), {8, 0, 0}));
    EXPECT_TRUE(near(previous_position(sword), {0, 6, 0}));
    world.set(belt, Socket{hand});
    world.remove<Socket>(sword);
    frame(0, side);
    EXPECT_TRUE(near(position(belt), {8, 0, 0}));
    world.remove<SkinnedBy>(mesh);
    frame(0, side);
    EXPECT_TRUE(near(position(belt), {2, 0, 2}));
  }
}

TEST_F(SkinsOnEntities, KeepAMeshVisibleWhereItsJointsAreThoughItsPlacementIsFarAway) {
  const Entity joint = world.spawn(at(0, 0, 0.5f));
  world.spawn(at(500, 0, 0), Actor{arm}, SkinnedBy{world.spawn(Joints{{joint, joint, {}}})});
  world.spawn(at(500, 0, 0), Actor{arm});
  Culler culler(crowd, arm);
  const auto visible = [&] {
    std::uint32_t count = 0;
    read_now(culler.counts(), writable_bytes_of(count));
    return count;
  };
  frame();
  culler.cull({});
  EXPECT_EQ(visible(), 1U);
  scene->update(on_gpu, [&] { culler.cull({}); });
  EXPECT_EQ(visible(), 1U);
}

TEST_F(SkinsOnEntities, AreNotInstantiatedFromAModelThatIsNotTheRigs) {
  Model other = model;
  other.nodes[hand].parent = 7;
  EXPECT_TRUE(fails([&] { scene->instantiate(other, Actor{arm}); }, ErrorCode::out_of_range, {"node 7"}));
  other.nodes.pop_back();
  EXPECT_TRUE(fails([&] { scene->instantiate(other, Actor{arm}); }, ErrorCode::invalid_argument, {"2 nodes"}));
  EXPECT_EQ(world.size(), 0u);
}

}  // namespace
}  // namespace play
