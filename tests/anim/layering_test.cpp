// Masks, additive clips and clips' own ranges, and the ways to ask for part of a pose.

#include <numbers>

#include "throng/model/build.hpp"

#include "anim/crowd_fixture.hpp"

namespace throng::test {
namespace {

class Layering : public CrowdTest {
 protected:
  /// On both processors.
  void expect_node(const Model& model, const std::vector<Layer>& layers, std::uint32_t node,
                   const glm::mat4& expected) {
    const Rig rig(model);
    EXPECT_TRUE(is_near(evaluate_pose(rig, layers).nodes[node], expected));
    EXPECT_TRUE(is_near(crowd.read_pose_now(crowd.spawn(crowd.add_rig(rig), origin, layers)).nodes[node], expected));
  }

  static Channel holding(std::uint32_t node, Property property, std::vector<float> value) {
    return {node, property, {.times = {0}, .values = std::move(value)}};
  }
};

TEST_F(Layering, AMaskWeighsEachNodeOnItsOwn) {
  Model model{.nodes = std::vector<Node>(3), .clips = std::vector<Clip>(2), .masks = {{"arm", {0, 0.25f, 1}}}};
  for (std::uint32_t node = 0; node < 3; ++node) {
    model.clips[0].channels.push_back(holding(node, Property::translation, {8, 0, 0}));
    model.clips[1].channels.push_back(holding(node, Property::translation, {0, 8, 0}));
  }
  const std::vector<Layer> layers{{.clip = 0, .weight = 0.5f},
                                  {.clip = 1, .weight = 1.5f, .mask = Rig(model).find_mask("arm")}};
  expect_node(model, layers, 0, moved_by(4));
  expect_node(model, layers, 1, moved_by(4, 3));
  expect_node(model, layers, 2, moved_by(2, 6));
}

TEST_F(Layering, AnAdditiveClipAddsItsDifferenceFromRestInTheNodesOwnFrame) {
  constexpr float quarter = std::numbers::pi_v<float> / 2;
  const auto turn = [](float angle, const glm::vec3& axis) { return glm::angleAxis(angle, axis); };
  const auto floats = [](const glm::quat& q) { return std::vector{q.x, q.y, q.z, q.w}; };
  const glm::quat rest = turn(quarter, {0, 0, 1});
  const glm::quat base = turn(quarter, {0, 1, 0});
  const Model model{
      .nodes = {{.rest = {{1, 1, 1}, rest}}},
      .clips = {
          {.channels = {holding(0, Property::translation, {5, 0, 0}), holding(0, Property::rotation, floats(base))}},
          {.channels = {holding(0, Property::translation, {1, 3, 1}), holding(0, Property::scale, {2, 1, 1}),
                        holding(0, Property::rotation, floats(rest * turn(quarter, {1, 0, 0})))},
           .additive = true}}};
  expect_node(model, {{.clip = 1, .weight = 0.5f}, {.clip = 0}}, 0,
              to_matrix({{5, 1, 0}, base * turn(quarter / 2, {1, 0, 0}), {1.5f, 1, 1}}));
  expect_node(model, {{.clip = 0}, {.clip = 1, .weight = 7}}, 0,
              to_matrix({{5, 2, 0}, base * turn(quarter, {1, 0, 0}), {2, 1, 1}}));
}

TEST_F(Layering, AClipPlaysItsOwnStretchOfItsCurves) {
  Model model = stopwatch(4);
  model.clips[0].start = 1;
  model.clips[0].end = 6;
  expect_node(model, {{.clip = 0, .time = 0.5}}, 0, moved_by(1.5f));
  expect_node(model, {{.clip = 0, .time = 4.5}}, 0, moved_by(4));
  expect_node(model, {{.clip = 0, .time = 5.25}}, 0, moved_by(1.25f));
  model.clips[0].start = model.clips[0].end = 3;
  expect_node(model, {{.clip = 0, .time = 0.5, .wrap = Wrap::ping_pong}}, 0, moved_by(3));
}

TEST_F(Layering, LanesKeepTheirOwnKeysAndAnAbsentOneStaysAtRest) {
  Model model{.nodes = {{.rest = {.translation = {0, 7, 0}}}}};
  const std::optional<Curve> lanes[] = {Curve{Interpolation::step, {0.5f, 1}, {3, 5}}, std::nullopt,
                                        Curve{Interpolation::cubic, {0, 2}, {0, 0, 0, 12, 8, 0}}};  // Time cubed.
  model.clips = {{.channels = {make_channel(model, 0, Property::translation, lanes)}}};
  for (const float time : {0.25f, 0.75f, 1.0f, 1.5f, 2.0f}) {
    expect_node(model, {held_at(time)}, 0, moved_by(time < 1 ? 3 : 5, 7, time * time * time));
  }
}

TEST_F(Layering, EqualCurvesOfAClipAreStoredOnce) {
  for (const Keys keys : {Keys::shared, Keys::own}) {
    Model model = make.nodes(Shape::chain, 10);
    make.add_clip(model, keys, 200);
    const std::uint64_t distinct_bytes = Rig(model).clips()[0].gpu_bytes;
    for (std::size_t i = 3; i < 30; ++i) model.clips[0].channels[i].curve = model.clips[0].channels[i % 3].curve;
    const Rig rig(model);
    EXPECT_LT(rig.clips()[0].gpu_bytes, distinct_bytes / 4);
    const Actor actor = spawn_actor(model, crowd.add_rig(rig));
    EXPECT_TRUE(matches(crowd.read_pose_now(actor.character), actor.expected()));
  }
}

TEST_F(Layering, AnyBlendWithMasksAndAdditionsMatchesTheReferenceAndStaysInItsBounds) {
  for (const std::uint32_t nodes : {21, 150}) {
    const Model model = make.layered_character(nodes);
    const Rig rig(model);
    const RigId id = crowd.add_rig(rig);
    for (int round = 0; round < 15; ++round) {
      Actor actor = spawn_actor(model, id);
      actor.placement[round % 3] *= round % 2 == 0 ? 1 : -1;
      crowd.set_placement(actor.character, actor.placement);
      const ReferencePose expected = actor.expected();
      for (const Pose& pose :
           {crowd.read_pose_now(actor.character), evaluate_pose(rig, actor.layers, actor.placement)}) {
        EXPECT_TRUE(matches(pose, expected, 5e-5));
        for (std::size_t v = 0; v < expected.tangents.size(); ++v) {
          ASSERT_LT(glm::distance(glm::dvec4(pose.vertices.tangents[v]), expected.tangents[v]), 1e-3) << v;
        }
      }
      const Sighting seen = shaders.probe(id, {.vertex = 5})[actor.character.row];
      EXPECT_LT(glm::distance(glm::dvec4(seen.tangent), expected.tangents[5]), 1e-3);
      const Box on_cpu = evaluate_bounds(rig, evaluate_pose(rig, actor.layers, actor.placement).nodes);
      EXPECT_LT(glm::distance(on_cpu.low, seen.box.low) + glm::distance(on_cpu.high, seen.box.high), 1e-3);
      for (const glm::vec3 position : expected.positions) {
        ASSERT_EQ(glm::clamp(position, seen.box.low - 1e-4f, seen.box.high + 1e-4f), position);
        ASSERT_LT(glm::distance(position, seen.bounds.centre), seen.bounds.radius);
      }
    }
  }
}

TEST_F(Layering, TheBoundingSphereAllowsForEveryLayerAdding) {
  Model model = moving_point(2);
  model.clips[0].additive = true;
  const Sphere bounds = Rig(model).bounds();
  EXPECT_NEAR(bounds.centre.x, 4, 1e-3);
  EXPECT_NEAR(bounds.radius, 4, 1e-2);
}

TEST_F(Layering, PosedBoundsFollowThePose) {
  Model model = moving_point(100);
  model.meshes[0].primitives[0].positions = {{-1, 0, 2}, {1, 3, 0}};
  const RigId rig = crowd.add_rig(Rig(model));
  const glm::mat4 placement = to_matrix({.translation = {0, 0, 5}, .scale = {1, -2, 1}});
  crowd.spawn(rig, placement, {held_at(40)});
  crowd.pose();
  const Box on_cpu = evaluate_bounds(crowd.rig(rig), {{placement * moved_by(40)}});
  for (const Box& box : {shaders.probe(rig)[0].box, on_cpu}) {
    EXPECT_LT(glm::distance(box.low, {39, -6, 5}) + glm::distance(box.high, {41, 0, 7}), 1e-4);
  }
}

TEST_F(Layering, OneNodeCanBeHadOnEitherProcessorWithoutPosing) {
  Model model = make.layered_character(150);
  model.nodes.push_back({.name = "sheared", .parent = 3, .matrix = glm::mat4(glm::mat3(1, 0, 0, 0.5f, 1, 0, 0, 0, 1))});
  for (NodeMask& mask : model.masks) mask.weights.push_back(1);
  const Rig rig(model);
  const RigId id = crowd.add_rig(rig);
  for (int round = 0; round < 20; ++round) {
    const Actor actor = spawn_actor(model, id);
    const ReferencePose expected = reference_pose(model, actor.layers);
    const std::uint32_t node = make.below(150);
    const std::optional<std::uint32_t> parent = model.nodes[node].parent;
    const glm::dmat4 local = (parent ? glm::inverse(expected.nodes[*parent]) : glm::dmat4(1)) * expected.nodes[node];
    EXPECT_TRUE(is_near(crowd.node_matrix(actor.character, node), expected.nodes[node], 1e-4));
    EXPECT_TRUE(is_near(crowd.node_matrix(actor.character, *rig.find_node("sheared")), expected.nodes[150], 1e-4));
    EXPECT_TRUE(is_near(to_matrix(evaluate_transform(rig, actor.layers, node)), local));
    EXPECT_TRUE(is_near(glm::mat4(shaders.call(Call::node_transform, {actor.character, node}).matrix), local));
    EXPECT_NEAR(shaders.call(Call::node_morph_weight, {actor.character, 0, 4}).number, expected.morph_weights[0][4],
                1e-5);
  }
  EXPECT_TRUE(fails([&] { (void)evaluate_transform(rig, {}, 150); }, ErrorCode::invalid_argument, {"matrix"}));
}

TEST_F(Layering, TheLongestChainIsPosedAndAnswersRequests) {
  constexpr std::uint32_t count = 65'536;
  Model model{.nodes = std::vector<Node>(count), .clips = {Clip{}}};
  for (std::uint32_t node = 0; node < count; ++node) {
    if (node > 0) model.nodes[node].parent = node - 1;
    model.clips[0].channels.push_back({node, Property::translation, {.times = {0, 1}, .values = {0, 1, 0, 0, 3, 0}}});
  }
  // A turn at the root shows whether the stretches of the chain are joined in order.
  model.nodes[0].rest.rotation = glm::quat(0, 0, 0, 1);
  const Character character = crowd.spawn(crowd.add_rig(Rig(model)), moved_by(7), {held_at(0.5)});
  const std::vector<CharacterNode> nodes{{character, 0}, {character, 255}, {character, 256}, {character, count - 1}};
  std::vector<glm::mat4> answers(nodes.size());
  Reader reader(gpu);
  gpu.begin_frame();
  crowd.request_nodes(reader, nodes, answers);
  gpu.end_frame();
  const Pose pose = crowd.read_pose_now(character);
  gpu.begin_frame();
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const glm::vec4 expected(7, 2 - 2 * static_cast<float>(nodes[i].node), 0, 1);
    EXPECT_LT(glm::distance(answers[i][3], expected), 0.1) << nodes[i].node;
    EXPECT_LT(glm::distance(pose.nodes[nodes[i].node][3], expected), 0.1) << nodes[i].node;
  }
}

TEST_F(Layering, RequestedNodesLandAtALaterFrameAndTheDestroyedAreDropped) {
  const std::array models{make.character(), make.layered_character(30)};
  const std::array rigs{crowd.add_rig(Rig(models[0])), crowd.add_rig(Rig(models[1]))};
  std::vector<Actor> actors;
  actors.reserve(6);
  for (std::size_t i = 0; i < 6; ++i) actors.push_back(spawn_actor(models[i % 2], rigs[i % 2]));
  crowd.set_owners(actors[0].character, {on_gpu, on_gpu});
  std::vector<CharacterNode> nodes;
  nodes.reserve(1200);
  for (std::uint32_t i = 0; i < 1200; ++i) nodes.push_back({actors[i % 6].character, make.below(20)});
  std::vector<glm::mat4> early(nodes.size(), glm::mat4(0));
  std::vector<glm::mat4> late = early;
  Reader reader(gpu);

  gpu.begin_frame();
  crowd.destroy(actors[4].character);
  const Request first = crowd.request_nodes(reader, nodes, early);
  crowd.advance(0.25);
  const std::uint64_t waits = gpu.statistics().waits;
  crowd.request_nodes(reader, nodes, late);
  gpu.end_frame();
  EXPECT_EQ(gpu.statistics().waits, waits);
  crowd.destroy(actors[5].character);
  crowd.spawn(rigs[1]);
  gpu.wait();
  EXPECT_EQ(early[0], glm::mat4(0));
  gpu.begin_frame();

  for (std::size_t i = 0; i < nodes.size(); i += 7) {
    const bool lives = i % 6 < 4;
    EXPECT_EQ(reader.status(first, i), lives ? RequestStatus::delivered : RequestStatus::dropped);
    EXPECT_TRUE(is_near(early[i], lives ? actors[i % 6].expected().nodes[nodes[i].node] : glm::dmat4(0), 1e-4));
    EXPECT_TRUE(is_near(late[i], lives ? actors[i % 6].expected(0.25).nodes[nodes[i].node] : glm::dmat4(0), 1e-4));
  }
  nodes[0].node = 20;
  EXPECT_TRUE(fails([&] { crowd.request_nodes(reader, nodes, early); }, ErrorCode::out_of_range, {"node 20"}));
  EXPECT_TRUE(fails([&] { crowd.request_nodes(reader, nodes, {}); }, ErrorCode::invalid_argument, {"room"}));
}

}  // namespace
}  // namespace throng::test
