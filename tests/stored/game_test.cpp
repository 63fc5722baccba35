#include <algorithm>
#include <array>
#include <cstdint>

#include "throng/db/database.hpp"
#include "throng/kernel/array.hpp"
#include "throng/kernel/rows.hpp"
#include "throng/scene/scene.hpp"

#include "ecs/world/world_state.hpp"
#include "stored/robot.hpp"
#include "support/gpu.hpp"
#include "support/scratch_folder.hpp"

namespace throng::test::stored_game {
namespace {

struct Depot {
  int stock = 0;
};
THRONG_FIELDS(Depot, stock);
struct Supply {
  Row depot;
  RowRun route;
};
THRONG_FIELDS(Supply, depot, route);

Model drone() {
  Model model = robot();
  model.name = "drone";
  model.nodes[arm].rest.translation.x = 1;
  return model;
}

struct StoredGame : testing::Test {
  /// What game.world holds: all that format 2 has added. The hero is a robot, and the rigs are in the other order.
  void populate() {
    crowd.add_rig(Rig(drone()));
    const RigId rig = crowd.add_rig(Rig(robot()), {.history = true});
    const Row closed = depots.add({1});
    const Supply supply{depots.add({70}), depots.add_run(2)};
    depots.remove(closed);
    save_with(world, depots);
    fog.set(2, 9);
    const Entity hero = world.spawn(LocalTransform{.translation = {5, 0, 0}}, Actor{rig, {.clip = walk}}, supply);
    world.spawn(Actor{rig, {.clip = lift, .rate = 0.5f, .wrap = Wrap::ping_pong, .mask = 0}, on_gpu});
    scene.update(on_gpu);
    crowd.advance(0.5);
    // The fifth clip has no layer to itself, so one hands over.
    for (const std::uint32_t clip : {lift, walk, lift, walk}) {
      crowd.cross_fade(world.get<Character>(hero), {.clip = clip}, 1);
      crowd.advance(0.125);
    }
    scene.update(on_gpu);
    crowd.set_rate(world.get<Character>(hero), 0, 2);

    detail::ecs::WorldState& state = detail::ecs::state_of(world);
    const detail::ecs::System system;
    const Depot news{4};
    state.outputs.draft(system, 0).add(detail::ecs::OutputRecord::Kind::event,
                                       state.registry.at(world.component<Depot>()), &news);
    state.outputs.send();
    (void)world.events<Depot>();
    state.timeline.random_runs["scatter"] = 2;
  }

  void expect_populated(RigId rig) {
    const Entity hero = world.select<Supply>().at(0);
    const Entity double_of_hero = world.select<Actor, Without<Supply>>().at(0);
    const Supply supply = world.get<Supply>(hero);
    EXPECT_EQ(depots.get(supply.depot).stock, 70);
    EXPECT_TRUE(depots.size() == 3 && depots.contains(supply.route));
    EXPECT_EQ(depots.add({}).generation ^ supply.depot.generation, 3u ^ 1u) << "the second use of a freed index";
    EXPECT_EQ((std::array{fog.get(1), fog.get(2)}), (std::array{1u, 9u}));
    ASSERT_EQ(world.events<Depot>().size(), 1u);
    EXPECT_EQ(world.events<Depot>()[0].value.stock, 4);
    EXPECT_EQ(detail::ecs::state_of(world).timeline.random_runs.at("scatter"), 2u);

    const Character character = world.get<Character>(hero);
    EXPECT_TRUE(world.get<Actor>(hero).rig == rig && character.rig == rig);
    EXPECT_EQ(crowd.read_pose_now(character).nodes[root][3].x, 5);
    const Character other = world.get<Character>(double_of_hero);
    EXPECT_EQ(crowd.owners(other).playback, on_gpu);
    crowd.set_owners(other, {on_cpu, on_gpu});
    const Layer layer = crowd.layers(other)[0];
    EXPECT_TRUE(layer.clip == lift && layer.time == 0.5 && layer.wrap == Wrap::ping_pong && layer.mask == 0u);

    // The last fade began an eighth of a second ago, and leaves the walk alone after a whole one.
    const auto clips_with_weight = [&] {
      return std::ranges::count_if(crowd.layers(character),
                                   [](const Layer& one) { return one.clip && one.weight > 0; });
    };
    crowd.advance(0.75);
    EXPECT_EQ(clips_with_weight(), 4);
    crowd.advance(0.125);
    EXPECT_EQ(clips_with_weight(), 1);
  }

  Context gpu{for_tests()};
  World world{gpu};
  Crowd crowd{gpu};
  Scene scene{world, crowd};
  Database database{gpu};
  Table<Depot>& depots = database.table<Depot>("depots");
  SharedArray<std::uint32_t> fog{world, "fog", 4, 1};
};

TEST_F(StoredGame, OfFormat2Loads) {
  // Under another name, so that it is matched by the digest of its content.
  Model model = robot();
  model.name = "android";
  const RigId rig = crowd.add_rig(Rig(model));
  world.load_file(THRONG_STORED "/format2/game.world");
  expect_populated(rig);
}

TEST_F(StoredGame, GoesThroughAFileOfTodaysFormat) {
  populate();
  const ScratchFolder folder;
  world.save_file(folder.path() / "game.world");
  world.destroy_all();
  depots.clear();
  fog.fill(0);
  crowd.advance(3);
  scene.update(on_gpu);
  world.load_file(folder.path() / "game.world");
  expect_populated({1, 1});
}

TEST_F(StoredGame, OfFormat1CanBeToldWhichRigWasWhich) {
  crowd.add_rig(Rig(drone()));
  const RigId rig = crowd.add_rig(Rig(robot()));
  fog.set(0, 5);
  world.load_file(THRONG_STORED "/format1/scene.world", {.rename = {{"rig 0", "rig 'robot'"}}});
  scene.update(on_gpu);
  EXPECT_EQ(world.get<Character>(world.select<ClipTargets>().at(0)).rig, rig);
  EXPECT_EQ(fog.get(0), 5u);
}

}  // namespace
}  // namespace throng::test::stored_game
