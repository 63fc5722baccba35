#include "scene/fixture.hpp"

namespace play {
namespace {

class ClipsOnEntities : public Stage {
 protected:
  Entity bind(const Cue& cue, Entity to_base, Entity to_hand = {}) {
    return world.spawn(Actor{arm, cue}, ClipTargets{{to_base, to_hand, {}}});
  }
  [[nodiscard]] vec3 x_axis(Entity entity) const { return world.get<WorldTransform>(entity).matrix[0]; }
};

TEST_F(ClipsOnEntities, DriveOnlyWhatTheyHaveChannelsFor) {
  const Entity door = world.spawn(LocalTransform{{7, 7, 7}, turn_about_z(90), vec3(2)});
  const Entity knob = world.spawn(at(1, 0, 0), Parent{door});
  const Entity player = bind({.clip = rise}, door);
  frame();
  frame(3);
  EXPECT_TRUE(near(position(knob), {0, 5, 0}));

  crowd.set_layer(character(player), 0, {.clip = home});
  frame();
  EXPECT_TRUE(near(position(door), {0, 0, 0})) << "a channel that is at the model's rest still drives";
}

TEST_F(ClipsOnEntities, BlendPropertyByPropertyHoweverManyThereAre) {
  const Entity target = world.spawn(at(9, 9, 9));
  for (int i = 0; i < 6; ++i) bind(held(rise, 8, 0.5f), target);
  bind(held(drift, 4), target);
  bind(held(turn, 1), target);
  bind(held(grow, 2), target);
  bind(held(nudge, 6, 0.5f), target);
  frame();
  EXPECT_TRUE(near(position(target), {3, 6, 1}));
  EXPECT_TRUE(near(x_axis(target), {0, 3, 0}));
}

TEST_F(ClipsOnEntities, ReachTheirOwnTargetsAcrossArchetypesAndChunksThroughChurn) {
  std::vector<Entity> targets(6000);
  world.spawn_many(targets, LocalTransform{});
  const auto height = [](std::size_t index) { return static_cast<float>(index) / 1000; };
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (i % 7 == 0) world.add(targets[i], Seen{});
    if (i % 11 == 0) world.add(targets[i], PreviousWorldTransform{});
    bind(held(rise, height(i)), targets[i]);
  }
  frame();
  for (std::size_t i = 0; i < targets.size(); i += 5) world.destroy(targets[i]);
  for (std::size_t i = 1; i < targets.size(); i += 50) world.add(targets[i], Nest{});
  frame();
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (i % 5 == 0) continue;
    ASSERT_TRUE(near(position(targets[i]), {0, height(i), 0})) << i;
  }
}

TEST_F(ClipsOnEntities, LeaveMissingWeightToTheTransformThatTheEntityHad) {
  const Entity target = world.spawn(LocalTransform{{4, 0, 0}, turn_about_z(30) * -3.0f});
  world.run(kernels::lift, on_gpu);
  Cue masked = held(drift, 8);
  masked.mask = 0;
  const Entity player = bind(masked, target);
  bind(held(turn, 1, 0.5f), target);
  for (int again = 0; again < 2; ++again) frame();
  EXPECT_TRUE(near(position(target), {3, 0.75f, 2}));
  EXPECT_TRUE(near(x_axis(target), {0.5f, std::numbers::sqrt3_v<float> / 2, 0}));

  crowd.set_weight(character(player), 0, 0);
  frame();
  EXPECT_TRUE(near(position(target), {4, 1, 0}));
}

TEST_F(ClipsOnEntities, OwnTheTransformFromTheFirstToTheLastAndLeaveItAsItWas) {
  const Entity target = world.spawn(at(9, 9, 9));
  const Entity free = world.spawn(at(0, 0, 0));
  const Entity first = bind(held(rise, 2), target);
  const Entity second = bind(held(rise, 4), target);
  frame();
  EXPECT_THAT(world.select<Driven>(), ::testing::ElementsAre(target));

  const auto refused = [&](FunctionRef<void()> write) {
    return fails(write, ErrorCode::invalid_state, {"LocalTransform", "Driven", "clips own it"});
  };
  EXPECT_TRUE(refused([&] { world.set(target, LocalTransform{}); }));
  EXPECT_TRUE(refused([&] { world.add(target, LocalTransform{}); }));
  EXPECT_TRUE(refused([&] { (void)world.edit<LocalTransform>(target); }));
  EXPECT_TRUE(refused([&] { world.patch_bytes(target, world.component<LocalTransform>(), 0, bytes_of(1.0f)); }));
  EXPECT_TRUE(refused([&] { world.each([](LocalTransform& local) { local = {}; }); }));
  EXPECT_TRUE(refused([&] { world.run(kernels::lift, on_gpu); }));
  world.commands().set(target, LocalTransform{});
  EXPECT_TRUE(refused([&] { world.sync(); }));
  EXPECT_TRUE(fails([&] { world.remove<Driven>(target); }, ErrorCode::invalid_argument, {"derived"}));
  world.each([](LocalTransform& local, Without<Driven> /*free*/) { local.translation.x = 1; });
  EXPECT_TRUE(near(world.get<LocalTransform>(target).translation, {0, 3, 0}));
  EXPECT_TRUE(near(world.get<LocalTransform>(free).translation, {1, 0, 0}));

  world.destroy(first);
  frame();
  EXPECT_TRUE(world.has<Driven>(target));
  world.remove<ClipTargets>(second);
  frame();
  EXPECT_FALSE(world.has<Driven>(target));
  EXPECT_TRUE(near(position(target), {0, 4, 0}));
  world.edit<LocalTransform>(target).translation.x += 1;
  frame();
  EXPECT_TRUE(near(position(target), {1, 4, 0}));
}

TEST_F(ClipsOnEntities, RunFromTheStartAndBindWholeOnceAllTargetsHaveTransforms) {
  const Entity early = world.spawn(at(9, 9, 9));
  const Entity late = world.spawn(Seen{});
  const Entity player = bind({.clip = rise}, early, late);
  frame();
  frame(1);
  crowd.set_rate(character(player), 0, 2);
  frame(1);
  EXPECT_EQ(world.count<Driven>(), 0u);
  EXPECT_TRUE(near(position(early), {9, 9, 9}));

  world.add(late, LocalTransform{});
  frame(1);
  EXPECT_EQ(world.count<Driven>(), 2u);
  EXPECT_TRUE(near(position(early), {0, 5, 0}));
}

TEST_F(ClipsOnEntities, LetGoWhenATargetDiesAndNeverDriveItsHeir) {
  const Entity doomed = world.spawn(LocalTransform{});
  const Entity survivor = world.spawn(LocalTransform{});
  const Entity player = bind({.clip = rise}, doomed, survivor);
  frame();
  world.destroy(doomed);
  const Entity heir = world.spawn(at(9, 9, 9));
  ASSERT_EQ(heir.index, doomed.index);
  frame(1);
  EXPECT_EQ(world.count<Driven>(), 0u);
  EXPECT_TRUE(near(position(heir), {9, 9, 9}));

  world.edit<ClipTargets>(player).entities[base] = heir;
  frame(1);
  EXPECT_TRUE(near(position(heir), {0, 2, 0}));
}

TEST_F(ClipsOnEntities, LetGoWhenTheRigIsRemovedOrTheSceneEnds) {
  const RigId other = crowd.add_rig(Rig(model));
  const Entity first = world.spawn(at(9, 9, 9));
  const Entity second = world.spawn(at(9, 9, 9));
  bind(held(rise, 2), first);
  world.spawn(Actor{other, held(rise, 3)}, ClipTargets{{second, {}, {}}});
  frame();
  crowd.remove_rig(arm);
  frame();
  EXPECT_THAT(world.select<Driven>(), ::testing::ElementsAre(second));
  EXPECT_TRUE(near(position(first), {0, 2, 0}));
  scene.reset();
  EXPECT_EQ(world.count<Driven>(), 0u);
}

TEST_F(ClipsOnEntities, LeaveOutTheWholeListThatWouldDriveAnEntityPastTheLimit) {
  const Entity target = world.spawn(LocalTransform{});
  const Entity other = world.spawn(LocalTransform{});
  for (int i = 0; i < 255; ++i) bind(held(rise, 2), target);
  bind(held(drift, 8), target);
  world.spawn(Actor{arm, held(drift, 5)}, ClipTargets{{other, target, {}}});
  EXPECT_TRUE(fails([&] { frame(); }, ErrorCode::limit_exceeded, {"ClipTargets", "256"}));
  EXPECT_TRUE(near(position(target), {0, 2 * 255 / 256.0f, 8 / 256.0f}));
  EXPECT_FALSE(world.has<Driven>(other));
}

TEST_F(ClipsOnEntities, ReportAListOfTheWrongLengthAfterDrivingTheRest) {
  const Entity target = world.spawn(LocalTransform{});
  world.spawn(Actor{arm, held(drift, 5)}, ClipTargets{{target}});
  bind(held(rise, 2), target);
  EXPECT_TRUE(fails([&] { frame(); }, ErrorCode::invalid_argument, {"ClipTargets", "1 entities", "3 nodes"}));
  EXPECT_TRUE(near(position(target), {0, 2, 0}));
}

}  // namespace
}  // namespace play
