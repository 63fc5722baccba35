#include <array>
#include <vector>

#include <throng/anim/character.hpp>
#include <throng/anim/crowd.hpp>
#include <throng/anim/culler.hpp>
#include <throng/anim/skinner.hpp>

#include "compat.hpp"
#include "robot.hpp"
#include "verdict.hpp"

namespace compat::crowds {
using namespace throng;

struct Crowds : testing::Test {
  Context gpu{options()};
  Crowd crowd{gpu, CrowdOptions{.max_step = 1}};
  RigId rig = crowd.add_rig(Rig(robot()), RigOptions{.history = true});
};

TEST_F(Crowds, CharactersComeAndGo) {
  const std::array layers{Layer{.clip = lift}};
  const Character first = crowd.spawn(rig);
  const std::array others{crowd.spawn(rig, glm::mat4(1), layers), crowd.try_spawn(rig, glm::mat4(1), layers).value()};
  EXPECT_TRUE(first.rig == rig && first.generation != 0 && (first <=> others[0]) != 0);
  EXPECT_EQ(crowd.character_at(rig, first.row), first);
  EXPECT_EQ(crowd.size(), 3u);
  EXPECT_EQ(crowd.rig(rig).name(), "robot");
  EXPECT_TRUE(crowd.destroy(first));
  EXPECT_FALSE(crowd.destroy(first) || crowd.contains(first));
  EXPECT_EQ(crowd.destroy(others), 2u);
  EXPECT_TRUE(crowd.remove_rig(rig));
  EXPECT_EQ(crowd.try_spawn(rig, glm::mat4(1), layers).error().code(), ErrorCode::stale_handle);
}

TEST_F(Crowds, ControlsSteerLayers) {
  const Character me = crowd.spawn(rig);
  EXPECT_GE(max_layers, 4u);
  crowd.set_layer(me, 3, {.clip = lift});
  crowd.seek(me, 3, 0.5);
  crowd.set_rate(me, 3, 4);
  crowd.set_wrap(me, 3, Wrap::clamp);
  crowd.set_weight(me, 3, 0, 2);
  EXPECT_EQ(crowd.advance(5), 1);
  crowd.set_playing(me, 3, false);
  const Layer layer = crowd.layers(me)[3];
  EXPECT_TRUE(layer.time == 2 && !layer.playing);
  EXPECT_NEAR(layer.weight, 0.5, 1e-5);
  EXPECT_TRUE(is_at(crowd.node_matrix(me, arm)[3], {0, 2, 0}));
  EXPECT_EQ(crowd.layers(me)[0].clip, std::nullopt);
  const std::uint32_t taken = crowd.cross_fade(me, {.clip = walk}, 1);
  EXPECT_EQ(crowd.layers(me).at(taken).clip, walk);
}

TEST_F(Crowds, GameplayHearsOfMotionEventsAndJoints) {
  const Character walker = crowd.spawn(rig, glm::mat4(1), {{.clip = walk}});
  const Character lifter = crowd.spawn(rig, glm::mat4(1), {{}, {.clip = lift}});
  crowd.advance(0.5);
  crowd.set_placement(walker, crowd.placement(walker) * to_matrix(crowd.root_motion(walker)));
  EXPECT_TRUE(is_at(crowd.placement(walker)[3], {1, 0, 0}));
  std::vector<PassedEvent> events;
  crowd.each_event(lifter, [&](const PassedEvent& passed) { events.push_back(passed); });
  ASSERT_EQ(events.size(), 1u);
  EXPECT_TRUE(events[0].event == 0 && events[0].layer == 1 && events[0].weight == 1 && events[0].count == 1);

  crowd.teleport(lifter, moved_to(7, 0, 0));
  glm::mat4 hand(0);
  Reader reader(gpu);
  crowd.request_nodes(reader, std::array{CharacterNode{.character = lifter, .node = arm}}, {&hand, 1});
  deliver(gpu);
  EXPECT_TRUE(is_at(hand[3], {7, 1.5f, 0}));
  EXPECT_TRUE(crowd.try_pose());
  EXPECT_TRUE(is_at(crowd.read_pose_now(lifter).vertices.positions[1], {8, 1.5f, 0}));
  EXPECT_TRUE(is_at(crowd.read_skin_matrices_now(lifter, 0).at(1)[3], {0, 0.5f, 0}));
}

TEST_F(Crowds, AShaderSteersWhatTheGpuOwns) {
  const Owners shaders{.playback = on_gpu, .placement = on_gpu};
  const Character me =
      crowd.spawn(rig, moved_to(10, 0, 0), {{.clip = lift, .weight = 0.5f}, {.clip = walk, .weight = 0.5f}}, shaders);
  EXPECT_TRUE(crowd.owners(me) == shaders);
  crowd.advance(0.5);
  crowd.pose();
  struct Push {
    DeviceAddress verdict;
    CrowdView crowd;
    Character me;
  };
  const std::span<const Use> uses = crowd.uses(Access::write);
  expect_shader_passes(gpu, "steer.comp", Push{0, crowd.view(), me}, {uses.begin(), uses.end()});

  Skinner skinner(crowd, rig);
  skinner.skin({&me, 1});
  EXPECT_TRUE(is_at(skinner.read_now(0).positions[0], {0, 0, 6}));
  EXPECT_TRUE(is_at(skinner.read_now(0).positions[1], {2, 0, 0}));
  crowd.set_owners(me, {});
  const Layer layer = crowd.layers(me)[3];
  EXPECT_TRUE(layer.time == 1.5 && layer.rate == 4 && layer.weight == 0.25f && !layer.playing);
  EXPECT_TRUE(layer.wrap == Wrap::ping_pong && layer.mask == 0u);
}

TEST_F(Crowds, AShaderReadsPosedAndSkinnedVertices) {
  const Character me = crowd.spawn(rig, glm::mat4(1), {{.clip = lift}});
  gpu.begin_frame();
  crowd.pose();
  gpu.end_frame();
  crowd.advance(1);
  crowd.set_placement(me, moved_to(10, 0, 0));
  crowd.pose();
  Skinner skinner(crowd, rig, SkinnerOptions{.tangents = true, .previous_positions = true, .vertex_buffers = true});
  skinner.skin({&me, 1});
  struct Push {
    DeviceAddress verdict;
    std::uint32_t row, empty_row;
    RigView rig;
    SkinnedView skinned;
  };
  const Push push{0, me.row, me.row + 1, crowd.view(rig), skinner.view()};
  EXPECT_TRUE(push.rig.rows > me.row && push.skinned.count == 1);
  std::vector uses(crowd.uses(rig).begin(), crowd.uses(rig).end());
  uses.push_back(skinner.use());
  expect_shader_passes(gpu, "draw.comp", push, uses);

  EXPECT_TRUE(is_at(skinner.read_now(0).previous_positions.at(1), {1, 1, 0}));
  const SkinnedRange& range = skinner.ranges()[0];
  EXPECT_TRUE(range.first == 0 && range.count == 1 && range.character_stride >= 3 * SkinnedRange::vertex_stride);
  EXPECT_TRUE(range.positions != 0 && range.normals != 0 && range.tangents != 0 && range.previous_positions != 0);
}

template <std::size_t Count>
std::array<std::uint32_t, Count> words_of(const Buffer& buffer) {
  std::array<std::uint32_t, Count> words{};
  read_now(buffer, writable_bytes_of(words));
  return words;
}

TEST_F(Crowds, ACullerSortsWhatIsVisible) {
  const RigId budgeted = crowd.add_rig(Rig(robot()), {.max_posed = 2});
  const Character far = crowd.spawn(budgeted, moved_to(0, 0, 80));
  crowd.spawn(budgeted, moved_to(900, 0, 0));
  const Character near = crowd.spawn(budgeted, moved_to(0, 0, 10));
  EXPECT_GE(max_detail_levels, 16u);
  Culler culler(crowd, budgeted,
                CullerOptions{.levels = {{}, DetailLevel{.distance = 20, .pose_interval = 2}},
                              .draws = {LevelDraw{.level = 1, .index_count = 3, .first_index = 6, .vertex_offset = 9}},
                              .body = {.radius = 1},
                              .posed_bounds = false});
  culler.cull(
      CullView{.view_projection = to_matrix({.scale = glm::vec3(0.01f)}), .eye = glm::vec3(0), .distance_scale = 2});
  crowd.pose();
  EXPECT_EQ(words_of<3>(culler.counts()), (std::array{1u, 1u, 2u}));
  EXPECT_EQ(words_of<2>(culler.rows()), (std::array{near.row, far.row}));
  EXPECT_EQ(words_of<5>(culler.draws()), (std::array{3u, 1u, 6u, 9u, 1u}));
  Skinner skinner(crowd, budgeted);
  skinner.skin(culler, 1);
  EXPECT_TRUE(is_at(skinner.read_now(0).positions[1], {1, 1, 10}));
}

}  // namespace compat::crowds
