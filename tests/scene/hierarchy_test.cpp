#include <algorithm>
#include <random>

#include <glm/gtc/matrix_transform.hpp>

#include "scene/fixture.hpp"

namespace play {
namespace {

using Hierarchy = EitherSide;
INSTANTIATE_TEST_SUITE_P(On, Hierarchy, ::testing::Values(on_cpu, on_gpu), side_name);

TEST_P(Hierarchy, MatchesProductsInDoublePrecisionForAShuffledForest) {
  std::mt19937 random(5);
  const auto number = [&] { return std::uniform_real_distribution<float>(-1, 1)(random); };
  std::vector<Entity> entities(6000);
  world.spawn_many(entities, LocalTransform{});
  std::ranges::shuffle(entities, random);
  std::vector<glm::dmat4> expected;
  for (std::size_t i = 0; i < entities.size(); ++i) {
    const LocalTransform local{{number(), number(), number()},
                               {number(), number(), number(), number()},
                               1.0f + 0.1f * vec3{number(), number(), number()}};
    world.set(entities[i], local);
    expected.push_back(glm::translate(glm::dmat4(1), glm::dvec3(local.translation)) *
                       glm::mat4_cast(glm::normalize(glm::dquat(local.rotation))) *
                       glm::scale(glm::dmat4(1), glm::dvec3(local.scale)));
    if (i < 20) continue;
    const std::size_t parent = random() % i;
    world.add(entities[i], Parent{entities[parent]});
    expected[i] = expected[parent] * expected[i];
  }
  for (const bool with_history : {false, true}) {
    if (with_history) world.add(entities.back(), PreviousWorldTransform{});
    frame(0, side);
    for (std::size_t i = 0; i < entities.size(); ++i) {
      for (int column = 0; column < 4; ++column) {
        ASSERT_TRUE(near(world.get<WorldTransform>(entities[i]).matrix[column], vec3(expected[i][column]))) << i;
      }
    }
  }
}

TEST_P(Hierarchy, FollowsEditsAndReparentingWithNothingAnimated) {
  const Entity east = world.spawn(LocalTransform{{10, 0, 0}, turn_about_z(90)});
  const Entity north = world.spawn(at(0, 20, 0));
  const Entity child = world.spawn(at(1, 0, 0), Parent{east});
  const Entity grandchild = world.spawn(at(0, 0, 3), Parent{child});
  frame(0, side);
  EXPECT_TRUE(near(position(grandchild), {10, 1, 3}));

  world.set(child, Parent{north});
  frame(0, side);
  EXPECT_TRUE(near(position(grandchild), {1, 20, 3}));

  world.run(kernels::lift, on_gpu);
  world.edit<LocalTransform>(child).scale = vec3(2);
  frame(0, side);
  EXPECT_TRUE(near(position(grandchild), {1, 21, 6}));

  world.remove<Parent>(child);
  world.commands().add(north, Parent{grandchild});
  frame(0, side);
  EXPECT_TRUE(near(position(north), {1, 42, 6}));

  world.destroy(child);
  EXPECT_EQ(world.size(), 1u);
}

TEST_P(Hierarchy, FindsParentsWhoseRowsHaveMoved) {
  const Entity first = world.spawn(at(9, 9, 9));
  const Entity root = world.spawn(at(1, 0, 0));
  const Entity sibling = world.spawn(at(9, 9, 9), Parent{root});
  const Entity leaf = world.spawn(at(0, 0, 3), Parent{});
  world.set(leaf, Parent{world.spawn(at(0, 2, 0), Parent{root})});
  frame(0, side);
  for (const Entity gone : {first, sibling}) {
    world.destroy(gone);
    world.run(kernels::lift, side);
    frame(0, side);
    EXPECT_TRUE(near(position(leaf), {1, gone == first ? 3 : 4, 3}));
  }
}

TEST_P(Hierarchy, TakesAParentWithNoTransformAsTheOrigin) {
  const Entity under_bare = world.spawn(at(1, 2, 3), Parent{world.spawn(Seen{})});
  const Entity under_null = world.spawn(at(4, 5, 6), Parent{});
  frame(0, side);
  EXPECT_TRUE(near(position(under_bare), {1, 2, 3}));
  EXPECT_TRUE(near(position(under_null), {4, 5, 6}));
}

TEST_P(Hierarchy, PutsALocalMatrixBetweenParentAndTransform) {
  const LocalMatrix shear{mat4x3({1, 0, 0}, {2, 1, 0}, {0, 0, 1}, {0, 0, 5})};
  const Entity root = world.spawn(at(0, 1, 0), shear);
  const Entity child = world.spawn(at(0, 1, 0), shear, Parent{root});
  frame(0, side);
  EXPECT_TRUE(near(position(root), {2, 1, 5}));
  EXPECT_TRUE(near(position(child), {6, 2, 10}));
}

TEST_P(Hierarchy, KeepsTheUpdateBeforeAndNoMotionForTheNewOrTeleported) {
  const Entity root = world.spawn(at(1, 0, 0), PreviousWorldTransform{});
  const Entity child = world.spawn(at(0, 1, 0), Parent{root}, PreviousWorldTransform{});
  frame(0, side);
  EXPECT_TRUE(near(previous_position(child), {1, 1, 0}));

  for (const float x : {2.0f, 3.0f}) {
    world.set(root, at(x, 0, 0));
    const Entity newcomer = world.spawn(at(0, 0, 9), Parent{root}, PreviousWorldTransform{});
    frame(0, side);
    EXPECT_TRUE(near(previous_position(root), {x - 1, 0, 0}));
    EXPECT_TRUE(near(previous_position(child), {x - 1, 1, 0}));
    EXPECT_TRUE(near(previous_position(newcomer), {x, 0, 9}));
    world.destroy(newcomer);
  }

  world.set(root, at(50, 0, 0), PreviousWorldTransform{});
  frame(0, side);
  EXPECT_TRUE(near(previous_position(root), {50, 0, 0}));
  EXPECT_TRUE(near(previous_position(child), {50, 1, 0}));
}

TEST_P(Hierarchy, GivesAReparentedChildItsMotionUnlessTheParentsHistoryIsNew) {
  const Entity old_hand = world.spawn(at(10, 0, 0), PreviousWorldTransform{});
  const Entity child = world.spawn(at(0, 1, 0), Parent{}, PreviousWorldTransform{});
  frame(0, side);
  world.set(child, Parent{old_hand});
  frame(0, side);
  EXPECT_TRUE(near(previous_position(child), {0, 1, 0}));
  world.set(child, Parent{world.spawn(at(20, 0, 0), PreviousWorldTransform{})});
  frame(0, side);
  EXPECT_TRUE(near(previous_position(child), {20, 1, 0}));
}

TEST(Scene, NeedsNoContextForTransformsAndSaysWhatNeedsACrowd) {
  World world;
  Scene scene(world);
  const Entity child = world.spawn(at(1, 0, 0), Parent{world.spawn(at(0, 2, 0))});
  scene.update(on_cpu);
  EXPECT_TRUE(near(world.get<WorldTransform>(child).matrix[3], {1, 2, 0}));

  EXPECT_TRUE(fails([&] { const Scene second(world); }, ErrorCode::invalid_state, {"has a scene already"}));
  EXPECT_TRUE(fails([&] { scene.instantiate(arm_model(), {}); }, ErrorCode::invalid_state, {"with a crowd"}));
  world.spawn(Actor{});
  EXPECT_TRUE(fails([&] { scene.update(on_cpu); }, ErrorCode::invalid_state, {"Actor", "with a crowd"}));

  World other;
  Crowd crowd(shared_context());
  EXPECT_TRUE(fails([&] { const Scene mixed(other, crowd); }, ErrorCode::invalid_argument, {"one context"}));
}

}  // namespace
}  // namespace play
