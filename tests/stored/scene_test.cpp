#include "throng/scene/scene.hpp"

#include <cstdint>
#include <vector>

#include "throng/anim/skinner.hpp"

#include "stored/robot.hpp"
#include "support/gpu.hpp"
#include "support/scratch_folder.hpp"

namespace throng::test {
namespace {

testing::AssertionResult is_at(const glm::vec3& actual, const glm::vec3& expected) {
  if (glm::distance(actual, expected) < 1e-4f) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it is at " << actual.x << ", " << actual.y << ", " << actual.z;
}

enum class Cargo : std::int32_t { none = 0, owed = -3 };
THRONG_ENUM(Cargo, none, owed);

/// The kinds of field that neither the scene's components nor stored.world have.
struct Ledger {
  std::int64_t debt = 0;
  std::uint64_t serial = 0;
  double mass = 0;
  Cargo cargo = Cargo::none;
  glm::mat3 inertia{0};
};
THRONG_FIELDS(Ledger, debt, serial, mass, cargo, inertia);

struct StoredScene : testing::Test {
  /// What scene.world holds: a cart that has moved, with a sheared load; and a hero, who drives a joint, holds a torch
  /// and is the skin of a cloak.
  void populate() {
    world.destroy(world.spawn(LocalTransform{}));
    const Entity joint = world.spawn(LocalTransform{.translation = {0, 1, 0}});
    const Entity cart = world.spawn(LocalTransform{.translation = {1, 2, 3}, .rotation = turn, .scale = {3, 4, 5}},
                                    Ledger{-5'000'000'000, 6'000'000'000, 0.1, Cargo::owed, inertia});
    world.spawn(LocalTransform{.translation = {0, 1, 0}}, LocalMatrix{shear}, Parent{cart}, PreviousWorldTransform{});
    const Cue cue{
        .clip = lift, .time = 3, .rate = 2, .weight = 0.5f, .playing = false, .wrap = Wrap::ping_pong, .mask = 0};
    const Entity hero = world.spawn(LocalTransform{.translation = {5, 0, 0}}, Actor{rig, cue, on_gpu},
                                    ClipTargets{{Entity{}, joint, Entity{}}});
    world.add(hero, Joints{{hero, joint, Entity{}}});
    world.add(joint, Parent{hero});
    world.spawn(LocalTransform{.translation = {0, 0, 1}}, Parent{hero}, Socket{arm});
    world.spawn(LocalTransform{}, Actor{rig}, SkinnedBy{hero});
    scene.update(on_gpu);
    world.edit<LocalTransform>(cart).translation.z = 8;
    scene.update(on_gpu);
    world.sync();
  }

  void expect_populated() {
    ASSERT_EQ(world.size(), 6u);
    const Entity cart = world.select<Ledger>().at(0);
    const Entity load = world.select<LocalMatrix>().at(0);
    const Entity hero = world.select<ClipTargets>().at(0);
    const Entity joint = world.select<Driven>().at(0);
    const Entity torch = world.select<Socket>().at(0);
    const Entity cloak = world.select<SkinnedBy>().at(0);

    const Ledger ledger = world.get<Ledger>(cart);
    EXPECT_TRUE(ledger.debt == -5'000'000'000 && ledger.serial == 6'000'000'000 && ledger.mass == 0.1);
    EXPECT_TRUE(ledger.cargo == Cargo::owed && ledger.inertia == inertia);
    const LocalTransform place = world.get<LocalTransform>(cart);
    EXPECT_TRUE(place.translation == glm::vec3(1, 2, 8) && place.rotation == turn && place.scale == glm::vec3(3, 4, 5));
    EXPECT_TRUE(world.get<LocalMatrix>(load).matrix == shear);
    EXPECT_EQ(world.get<Parent>(load).entity, cart);
    EXPECT_TRUE(is_at(world.get<PreviousWorldTransform>(load).matrix[3], {-1, 4, 4}));
    EXPECT_EQ(world.get<PreviousWorldTransform>(load).age, 2u);
    EXPECT_TRUE(is_at(position(load), {-1, 4, 9}));

    const Actor actor = world.get<Actor>(hero);
    const Cue& cue = actor.first_layer;
    EXPECT_TRUE(actor.rig == rig && actor.playback == on_gpu && world.get<Actor>(cloak).playback == on_cpu);
    EXPECT_TRUE(cue.clip == lift && cue.time == 3 && cue.rate == 2 && cue.weight == 0.5f);
    EXPECT_TRUE(!cue.playing && cue.wrap == Wrap::ping_pong && cue.mask == 0);
    EXPECT_EQ(world.get<Actor>(cloak).first_layer.clip, Cue::none);
    EXPECT_EQ(world.get<ClipTargets>(hero).entities, (std::vector{Entity{}, joint, Entity{}}));
    EXPECT_EQ(world.get<Joints>(hero).entities, (std::vector{hero, joint, Entity{}}));
    EXPECT_TRUE(world.get<Parent>(torch).entity == hero && world.get<Socket>(torch).node == arm);
    EXPECT_EQ(world.get<SkinnedBy>(cloak).skin, hero);

    // The clip has the arm at y = 2, with a quarter of the weight. The rest is where the joint was before it was
    // driven.
    world.edit<LocalTransform>(hero).translation.x = 7;
    scene.update(on_gpu);
    EXPECT_TRUE(is_at(position(joint), {7, 1.25f, 0}));
    EXPECT_TRUE(is_at(position(torch), {7, 1.25f, 1}));
    EXPECT_TRUE(is_at(world.get<PreviousWorldTransform>(load).matrix[3], {-1, 4, 9}));
    Skinner skinner(crowd, rig);
    skinner.skin({&world.get<Character>(cloak), 1});
    EXPECT_TRUE(is_at(skinner.read_now(0).positions[1], {8, 1.25f, 0}));
    world.destroy(hero);
    EXPECT_FALSE(world.contains(torch) || world.has<SkinnedBy>(cloak));
  }

  [[nodiscard]] glm::vec3 position(Entity entity) const { return world.get<WorldTransform>(entity).matrix[3]; }

  const glm::quat turn{1, 2, 3, 4};  ///< Takes the x axis to (-2, 2, 1) / 3.
  const glm::mat4x3 shear{1, 0, 0, 2, 1, 0, 0, 3, 1, -1, -1, 0};
  const glm::mat3 inertia{1, 2, 3, 4, 5, 6, 7, 8, 9};
  Context gpu{for_tests()};
  World world{gpu};
  Crowd crowd{gpu};
  Scene scene{world, crowd};
  RigId rig = crowd.add_rig(Rig(robot()));
};

TEST_F(StoredScene, OfFormat1Loads) {
  world.load_file(THRONG_STORED "/format1/scene.world");
  expect_populated();
}

TEST_F(StoredScene, GoesThroughAFileOfTodaysFormat) {
  populate();
  const ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "scene.world";
  world.save_file(file);
  world.destroy_all();
  scene.update(on_gpu);
  world.load_file(file);
  expect_populated();
}

}  // namespace
}  // namespace throng::test
