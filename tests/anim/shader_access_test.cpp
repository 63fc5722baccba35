#include "throng/anim/skinner.hpp"

#include "anim/crowd_fixture.hpp"

namespace throng::test {
namespace {

class ShaderAccess : public CrowdTest {
 protected:
  std::vector<Sighting> probe(std::uint32_t part, std::uint32_t vertex, std::uint32_t first_vertex = 0) {
    return shaders.probe(rig, {part, vertex, first_vertex, &skinner});
  }

  Model model = make.character();
  RigId rig = crowd.add_rig(Rig(model));
  Skinner skinner{crowd, rig};
};

TEST_F(ShaderAccess, ShowsOnlyCharactersThatLiveAndHaveTheirOwnPose) {
  EXPECT_EQ(probe(0, 0)[0].posed, 0);
  std::array<Character, 4> characters;
  for (Character& character : characters) character = crowd.spawn(rig);
  crowd.pose();
  crowd.destroy(characters[1]);
  crowd.destroy(characters[2]);
  const Character heir = crowd.spawn(rig);
  const auto posed = [&] {
    std::string flags;
    for (const Sighting& answer : probe(0, 0)) flags += std::to_string(answer.posed);
    return flags.substr(0, 5);
  };
  EXPECT_EQ(posed(), "10010");
  EXPECT_EQ(probe(0, 0)[1].position, glm::vec3(0));
  EXPECT_EQ(probe(0, 0)[1].character, heir);
  EXPECT_EQ(crowd.character_at(rig, 1), heir);
  EXPECT_EQ(crowd.character_at(rig, 2), Character{});
  crowd.pose();
  EXPECT_EQ(posed(), "11010");
}

TEST_F(ShaderAccess, GivesPlacementBoundsAndTheVerticesOfEveryPart) {
  spawn_actor(model, rig);
  Actor actor = spawn_actor(model, rig);
  crowd.pose();
  actor.placement = to_matrix({.translation = {50, 0, 0}, .rotation = make.transform().rotation, .scale = {1, -3, 2}});
  crowd.set_placement(actor.character, actor.placement);
  skinner.skin({&actor.character, 1});
  const ReferencePose expected = actor.expected();
  for (std::uint32_t index = 0; const Part& part : crowd.rig(rig).parts()) {
    const auto answers = probe(index++, 2, part.first_vertex);
    const Sighting& answer = answers[actor.character.row];
    EXPECT_EQ(glm::mat4(answer.placement), actor.placement);
    EXPECT_LT(glm::distance(glm::dvec3(answer.position), expected.positions[part.first_vertex + 2]), 1e-4);
    EXPECT_LT(glm::distance(glm::dvec3(answer.normal), expected.normals[part.first_vertex + 2]), 1e-4);
    EXPECT_LT(glm::distance(answers[0].skinned_position, answer.position), 1e-4);
    EXPECT_LT(glm::distance(answers[0].skinned_normal, answer.normal), 1e-4);
    EXPECT_LT(glm::distance(answer.bounds.centre, answer.position), answer.bounds.radius);
    EXPECT_NEAR(answer.bounds.radius / crowd.rig(rig).bounds().radius, 3, 1e-4);
  }
}

TEST_F(ShaderAccess, OverriddenNodesAndMorphWeightsDeformTheMeshes) {
  const Character character = crowd.spawn(rig);
  EXPECT_FALSE(shaders.call(Call::override_node, {character}).word) << "It has no pose yet.";
  crowd.pose();
  const ReferencePose wanted = reference_pose(model, {{held_at(0.4)}});
  for (std::uint32_t node = 0; node < model.nodes.size(); ++node) {
    EXPECT_TRUE(shaders
                    .call(Call::override_node,
                          {.character = character, .index = node, .matrix = glm::mat4x3(wanted.nodes[node])})
                    .word);
  }
  for (std::uint32_t target = 0; const double weight : wanted.morph_weights[0]) {
    EXPECT_TRUE(shaders.call(Call::override_morph_weight, {character, 0, target++, static_cast<float>(weight)}).word);
  }
  EXPECT_FALSE(shaders.try_call(Call::override_node, {character, 20}));
  EXPECT_FALSE(shaders.try_call(Call::override_morph_weight, {character, 0, 5}));
  skinner.skin({&character, 1});
  EXPECT_TRUE(matches(skinner.read_now(0), wanted));
  crowd.pose();
  skinner.skin({&character, 1});
  EXPECT_TRUE(matches(skinner.read_now(0), reference_pose(model, {})));
}

TEST_F(ShaderAccess, RangesHoldEachAttributeAsAVertexBuffer) {
  const Model layered = make.layered_character();
  const RigId kept = crowd.add_rig(Rig(layered), {.history = true});
  const std::array actors{spawn_actor(layered, kept), spawn_actor(layered, kept)};
  gpu.begin_frame();
  crowd.pose();
  next_frame();
  crowd.advance(0.125);
  crowd.pose();
  std::vector<Character> list(600, actors[0].character);
  list.back() = actors[1].character;
  Skinner laid_out(crowd, kept, {.tangents = true, .previous_positions = true, .vertex_buffers = true});
  laid_out.skin(list);

  const std::span<const SkinnedRange> ranges = laid_out.ranges();
  ASSERT_GT(ranges.size(), 1);
  for (std::uint32_t next = 0; const SkinnedRange& range : ranges)
    EXPECT_EQ(std::exchange(next, range.first + range.count), range.first);
  const SkinnedRange& range = ranges.back();
  EXPECT_EQ(range.first + range.count, list.size());
  const auto vertex_at = [&](DeviceAddress plane) {
    return glm::dvec4(shaders.load(plane + (range.count - 1) * range.character_stride + 9 * SkinnedRange::vertex_stride,
                                   laid_out.use()));
  };
  const ReferencePose now = actors[1].expected(0.125);
  EXPECT_LT(glm::distance(glm::dvec3(vertex_at(range.positions)), now.positions[9]), 1e-4);
  EXPECT_LT(glm::distance(glm::dvec3(vertex_at(range.normals)), now.normals[9]), 1e-4);
  EXPECT_LT(glm::distance(vertex_at(range.tangents), now.tangents[9]), 1e-4);
  EXPECT_LT(glm::distance(glm::dvec3(vertex_at(range.previous_positions)), actors[1].expected().positions[9]), 1e-4);
  EXPECT_TRUE(matches(laid_out.read_now(599), now));
  const Sighting first = shaders.probe(kept, {.vertex = 9, .skinner = &laid_out})[0];
  EXPECT_LT(glm::distance(glm::dvec3(first.skinned_normal), actors[0].expected(0.125).normals[9]), 1e-4);
  EXPECT_TRUE(fails([&] { (void)skinner.ranges(); }, ErrorCode::invalid_state, {"vertex_buffers"}));
  EXPECT_TRUE(
      fails([&] { Skinner(crowd, rig, {.previous_positions = true}); }, ErrorCode::invalid_argument, {"history"}));
}

TEST_F(ShaderAccess, GivesZeroOutOfRange) {
  const Character character = crowd.spawn(rig);
  crowd.pose();
  skinner.skin({&character, 1});
  EXPECT_EQ(probe(3, 0)[0].position, glm::vec3(0));
  EXPECT_EQ(probe(1, 3)[0].position, glm::vec3(0));
  EXPECT_EQ(probe(0, 160)[0].skinned_position, glm::vec3(0));
  EXPECT_EQ(probe(0, 0)[1].skinned_position, glm::vec3(0));
}

}  // namespace
}  // namespace throng::test
