// Components that hold what no sound program writes. Each harms its own entity at most.

#include <cmath>

#include "scene/fixture.hpp"

namespace play {
namespace {

using BadComponents = EitherSide;
INSTANTIATE_TEST_SUITE_P(On, BadComponents, ::testing::Values(on_cpu, on_gpu), side_name);

TEST_P(BadComponents, ATransformThatIsNotFiniteIsThrownAndItsCharacterStays) {
  const Entity left = world.spawn(at(1, 0, 0), Actor{arm});
  const Entity victim = world.spawn(at(2, 0, 0), Actor{arm});
  const Entity rigged = scene->instantiate(model, Actor{arm}, at(2, 0, 0));
  const Entity right = world.spawn(at(3, 0, 0), Actor{arm});
  frame(0, side);
  for (const LocalTransform& bad : {at(NAN, 0, 0), at(0, INFINITY, 0), LocalTransform{.scale = vec3(-INFINITY)},
                                    LocalTransform{.rotation = {0, 0, 0, 0}}}) {
    for (const Entity entity : {victim, rigged}) world.set(entity, bad);
    EXPECT_TRUE(fails([&] { frame(0, side), gpu.wait(); }, ErrorCode::invalid_argument, {"character", "not finite"}));
    EXPECT_TRUE(near(fingertip(left), {3, 0, 0}));
    EXPECT_TRUE(near(fingertip(victim), {4, 0, 0}));
    EXPECT_TRUE(near(fingertip(rigged), {4, 0, 0}));
    EXPECT_TRUE(near(fingertip(right), {5, 0, 0}));
  }
  for (const Entity entity : {victim, rigged}) world.set(entity, at(7, 0, 0));
  frame(0, side);
  EXPECT_TRUE(near(fingertip(victim), {9, 0, 0}));
  EXPECT_TRUE(near(fingertip(rigged), {9, 0, 0}));
}

TEST_P(BadComponents, ABadActorGetsNoCharacter) {
  const Entity good = world.spawn(at(0, 0, 1), Actor{arm});
  const Actor actors[] = {{},
                          {{UINT32_MAX, 1}},
                          {{arm.index, arm.generation + 1}},
                          {arm, {.clip = 0x10000}},
                          {arm, {.clip = rise, .time = NAN}},
                          {arm, {.clip = rise, .rate = INFINITY}},
                          {arm, {.clip = rise, .weight = NAN}},
                          {arm, {.clip = rise, .wrap = Wrap{9}}},
                          {arm, {.clip = rise, .mask = 256}},
                          {arm, {}, Side{2}}};
  for (const Actor& actor : actors) {
    SCOPED_TRACE(&actor - actors);
    world.spawn(Nest{actor});
    world.run(kernels::hatch, side, KernelOptions{.latency = 0});
    EXPECT_FALSE(scene->try_update(side));
    EXPECT_EQ(crowd.size(), 1u);
  }
  frame(0, side);
  EXPECT_TRUE(near(fingertip(good), {2, 0, 1}));
}

TEST_P(BadComponents, ForgedEntitiesAndNodesBindNothing) {
  const Entity bystander = world.spawn(at(0, 0, 9));
  const Entity actor = world.spawn(at(0, 0, 1), Actor{arm, held(rise, 2)});
  const Entity prop = world.spawn(at(1, 0, 0), Parent{actor}, Socket{});
  world.add(actor, SkinnedBy{actor});
  // A generation of zero makes an entity null, whatever its index.
  for (const Entity forged : {Entity{bystander.index, 0}, Entity{bystander.index, bystander.generation + 1},
                              Entity{60'000, 0}, Entity{60'000, 1}, Entity{1u << 31, 1}, Entity{UINT32_MAX, 0}}) {
    SCOPED_TRACE(forged.index);
    world.add(actor, ClipTargets{{forged, forged, forged}}, Joints{{forged, forged, forged}});
    const std::uint32_t node = forged.index + 3 + (forged.index == UINT32_MAX ? 1u << 28 : 0);
    world.set(prop, Socket{node});
    EXPECT_TRUE(
        fails([&] { frame(0, side), gpu.wait(); }, ErrorCode::out_of_range, {"no node " + std::to_string(node)}));
    world.set(prop, Socket{body});
    frame(0, side);
    EXPECT_TRUE(near(fingertip(actor), {2, 2, 1}));
    EXPECT_TRUE(near(position(prop), {1, 0, 1}));
    EXPECT_TRUE(near(position(bystander), {0, 0, 9}));
  }
}

TEST_P(BadComponents, ACycleOfParentsIsRefusedAndNeverFollowed) {
  const Entity first = world.spawn(at(1, 0, 0), Parent{});
  const Entity second = world.spawn(at(0, 2, 0), Parent{first});
  EXPECT_TRUE(fails([&] { world.run(kernels::close_circle, side, second, KernelOptions{.latency = 0}); },
                    ErrorCode::invalid_argument, {"cycle"}));
  frame(0, side);
  EXPECT_TRUE(near(position(second), {1, 2, 0}));

  world.add_reference<Parent>({.allow_cycles = true});
  world.set(first, Parent{second});
  EXPECT_TRUE(fails([&] { scene->update(side); }, ErrorCode::invalid_argument, {"Parent", "allows cycles"}));
  world.set(first, Parent{});
  world.add_reference<Parent>();
  frame(0, side);
  EXPECT_TRUE(near(position(second), {1, 2, 0}));
}

TEST_P(BadComponents, AChainOfAnyDepthIsPlacedAndDestroyed) {
  const int depth = side == on_cpu ? 100'000 : 2000;  // Each depth is a dispatch.
  const Entity root = world.spawn(LocalTransform{});
  Entity last = root;
  for (int i = 0; i < depth; ++i) last = world.spawn(at(1, 0, 0), Parent{last});
  frame(0, side);
  EXPECT_TRUE(near(position(last), {depth, 0, 0}));
  world.destroy(root);
  EXPECT_EQ(world.size(), 0u);
}

}  // namespace
}  // namespace play
