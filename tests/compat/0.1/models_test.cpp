#include <array>
#include <string>
#include <vector>

#include <throng/anim/layer.hpp>
#include <throng/anim/pose.hpp>
#include <throng/anim/rig.hpp>
#include <throng/gltf/load.hpp>
#include <throng/model/clip.hpp>
#include <throng/model/mesh.hpp>
#include <throng/model/transform.hpp>

#include "compat.hpp"
#include "robot.hpp"

namespace compat::models {
using namespace throng;

TEST(Models, AreBuiltAndChecked) {
  Model model = robot();
  EXPECT_NO_THROW(validate(model));
  EXPECT_EQ(find_node(model, "arm"), arm);
  EXPECT_EQ(morph_target_count(model.meshes[0]), 1u);
  EXPECT_EQ(make_mask(model, "upper", arm).weights, (std::vector<float>{0, 1, 0}));
  const Transform half_turn{.rotation = glm::quat(0, 0, 0, 1), .scale = glm::vec3(2)};
  EXPECT_TRUE(is_at(to_matrix(half_turn)[0], {-2, 0, 0}));

  const Model bare{.nodes = {{.name = "arm"}}};
  EXPECT_EQ(retarget(model.clips[lift], model, bare).channels.at(0).node, 0u);

  const std::optional<Curve> lanes[] = {Curve{Interpolation::cubic, {0, 2}, {0, 1, 0, 0, 3, 0}}};
  const Channel turn{arm, Property::rotation, {Interpolation::step, {0}, {0, 0, 1, 0}}};
  model.clips.push_back(
      {.channels = {make_channel(model, arm, Property::scale, lanes), turn}, .start = 1, .end = 5, .additive = true});
  const TimeRange range = time_range(model.clips.back());
  EXPECT_TRUE(range.start == 1 && range.end == 5);
  EXPECT_TRUE(is_at(evaluate_pose(Rig(model), std::array{Layer{.clip = 2}}).nodes[arm][0], {-2, 0, 0}));

  model.nodes[arm].matrix = glm::mat4(1);
  EXPECT_THROW(validate(model), Error);
}

TEST(Models, AreLoadedFromGltf) {
  std::vector<std::string> warnings;
  const GltfOptions wide{.log = [&](std::string_view line) { warnings.emplace_back(line); },
                         .decode_images = true,
                         .reachable_folder = COMPAT_SOURCE,
                         .memory_budget = 1 << 20};
  const Model model = load_gltf(COMPAT_SOURCE "/slider.gltf", wide);
  EXPECT_EQ(model.nodes.at(0).name, "slider");
  EXPECT_EQ(model.meshes.at(0).primitives.at(0).positions.at(1), glm::vec3(1, 0, 0));
  EXPECT_EQ(model.clips.at(0).channels.at(0).curve.times, (std::vector<float>{0, 1, 2}));
  EXPECT_FALSE(warnings.empty()) << "its texture is missing";
  EXPECT_FALSE(try_load_gltf(COMPAT_SOURCE "/slider.gltf", {.memory_budget = 8}));
  EXPECT_EQ(try_load_gltf(COMPAT_SOURCE "/robot.hpp").error().code(), ErrorCode::bad_file);
}

TEST(Rigs, DescribeTheirModel) {
  const Rig rig(robot());
  EXPECT_TRUE(rig.name() == "robot" && rig.node_count() == 3 && rig.vertex_count() == 3);
  EXPECT_TRUE(rig.find_clip("walk") == walk && rig.find_node("arm") == arm && rig.find_mask("half") == 0u);
  EXPECT_EQ(rig.events()[rig.find_event("click").value()], "click");
  const ClipInfo& clip = rig.clips()[lift];
  EXPECT_TRUE(clip.name == "lift" && clip.start == 0 && clip.duration == 2 && !clip.additive);
  EXPECT_TRUE(clip.frames + clip.own_curves > 0 && clip.gpu_bytes > 0);
  const Part& part = rig.parts()[0];
  EXPECT_TRUE(part.node == body && part.mesh == 0 && part.primitive == 0);
  EXPECT_TRUE(part.first_vertex == 0 && part.vertex_count == 3);
  const Sphere bounds = rig.bounds();
  EXPECT_LE(glm::distance(bounds.centre, glm::vec3(0, 4, 0)), bounds.radius);
  const RigMemory memory = rig.memory();
  EXPECT_TRUE(memory.skeleton > 0 && memory.clips >= clip.gpu_bytes && memory.meshes > 0 && memory.per_character > 0);
}

TEST(Rigs, ArePosedOnTheCpu) {
  const Rig rig(robot());
  const auto height = [&](const Layer& layer) { return evaluate_transform(rig, {&layer, 1}, arm).translation.y; };
  EXPECT_NEAR(height({.clip = lift, .time = 2.5, .wrap = Wrap::loop}), 1.5, 1e-5);
  EXPECT_NEAR(height({.clip = lift, .time = 2.5, .wrap = Wrap::clamp}), 3, 1e-5);
  EXPECT_NEAR(height({.clip = lift, .time = 2.5, .wrap = Wrap::ping_pong}), 2.5, 1e-5);
  EXPECT_NEAR(height({.clip = lift, .time = 1, .rate = 2, .weight = 0.5f, .playing = false, .mask = 0}), 1.25, 1e-5);

  const std::array layers{Layer{.clip = lift, .time = 1}};
  const Pose pose = evaluate_pose(rig, layers, moved_to(10, 0, 0));
  const Vertices& vertices = pose.vertices;
  EXPECT_TRUE(is_at(pose.nodes[arm][3], {10, 2, 0}));
  EXPECT_TRUE(is_at(vertices.positions[0], {10, 0, 0.5f}));
  EXPECT_TRUE(is_at(vertices.normals[1], {0, 0, 1}));
  EXPECT_EQ(vertices.tangents[1].w, -1);
  std::array<glm::mat4, 3> nodes{};
  evaluate_nodes(rig, layers, glm::mat4(1), nodes);
  const Box box = evaluate_bounds(rig, nodes);
  EXPECT_TRUE(box.low.y <= 0 && box.high.y >= 3 && box.high.y < 5);
}

}  // namespace compat::models
