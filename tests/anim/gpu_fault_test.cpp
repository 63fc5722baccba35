// What a shader gets wrong about a character is thrown, as it is on the CPU, before a value can be used.

#include <cmath>

#include "anim/crowd_fixture.hpp"

namespace throng::test {
namespace {

using ShaderFaults = CrowdTest;

TEST_F(ShaderFaults, NameTheCharacterAndTheValue) {
  const RigId rig = crowd.add_rig(Rig(make.layered_character()));
  const Character on_the_cpu = crowd.spawn(rig);
  const Layer masked{.clip = 0, .mask = 0};
  const Character who = crowd.spawn(rig, origin, {masked, masked, masked, masked}, {on_gpu, on_gpu});
  const Character gone = crowd.spawn(rig);
  crowd.destroy(gone);
  crowd.pose();
  const auto playing = [who](const Layer& layer) { return CallJob{.character = who, .layer = layer}; };
  using enum ErrorCode;
  const struct {
    Call call;
    CallJob job;
    ErrorCode code;
    std::string_view words;
  } cases[] = {{Call::seek, {gone}, stale_handle, "destroyed"},
               {Call::root_motion, {gone}, stale_handle, "destroyed"},
               {Call::seek, {on_the_cpu}, invalid_state, "CPU owns the playback"},
               {Call::teleport, {on_the_cpu}, invalid_state, "CPU owns the placement"},
               {Call::layer, {who, 7}, out_of_range, "no layer 7"},
               {Call::set_layer, playing({.clip = 99}), out_of_range, "clip 99, but there are 4"},
               {Call::cross_fade, playing({.clip = 0, .mask = 5}), out_of_range, "mask 5, but there are 2"},
               {Call::set_wrap, {who, 0, 3}, invalid_argument, "wrap is 3"},
               {Call::seek, {who, 0, 0, INFINITY}, invalid_argument, "time is inf"},
               {Call::set_rate, {who, 0, 0, -1000.5f}, invalid_argument, "rate is -1000.5"},
               {Call::set_weight, {who, 0, 0, -0.25f}, invalid_argument, "weight is -0.25"},
               {Call::set_weight, {who, 0, 0, 1, -2}, invalid_argument, "cannot take -2 s"},
               {Call::cross_fade, playing({.clip = 1}), limit_exceeded, "clip 1 needs a layer"},
               {Call::node_transform, {who, 20}, out_of_range, "no node 20"},
               {Call::node_morph_weight, {who, 0, 5}, out_of_range, "no morph target 5"},
               {Call::set_placement, {.character = who, .matrix = moved_by(NAN)}, invalid_argument, "not finite"},
               {Call::event_count, {who, 0, 0, INFINITY}, invalid_argument, "weight is inf"}};
  for (const auto& one : cases) {
    const std::string character = fmt::format("character {} of rig 0", one.job.character.row);
    EXPECT_TRUE(fails([&] { shaders.call(one.call, one.job); }, one.code, {character, one.words}));
  }
  EXPECT_TRUE(shaders.call(Call::seek, {who}).word) << "Each is thrown once.";
  EXPECT_EQ(shaders.call(Call::owns, {who}).word, 3);
  EXPECT_EQ(shaders.call(Call::owns, {on_the_cpu}).word, 0);
  EXPECT_EQ(shaders.call(Call::owns, {gone}).word, 0);
  crowd.remove_rig(rig);
  EXPECT_TRUE(fails([&] { shaders.call(Call::seek, {who}); }, stale_handle, {"character 1"}));
}

TEST_F(ShaderFaults, NameAPartVertexJointOrTargetThatIsNotThere) {
  const Model model = make.character();
  const RigId rig = crowd.add_rig(Rig(model));
  crowd.spawn(rig);
  const Character who = crowd.spawn(rig);
  crowd.pose();
  Skinner skinner(crowd, rig);
  const auto ask = [&](Call call, std::uint32_t index, std::uint32_t word) {
    shaders.call(call,
                 {.character = who, .index = index, .word = word, .rig = crowd.view(rig), .skinned = skinner.view()},
                 skinner.use());
  };
  const auto refuses = [&](Call call, std::uint32_t index, std::uint32_t word, const std::string& words) {
    return fails([&] { ask(call, index, word); }, ErrorCode::out_of_range, {words});
  };
  const auto ends_at = [&](Call call, std::uint32_t index, std::size_t count, std::string_view what) {
    const auto end = static_cast<std::uint32_t>(count);
    if (end > 0) ask(call, index, end - 1);
    EXPECT_TRUE(refuses(call, index, end, fmt::format("there is no {} {};", what, end)));
  };
  EXPECT_TRUE(refuses(Call::skinned_vertex, 0, 0, "no character 0 in a list of 0"));
  skinner.skin({&who, 1});

  std::uint32_t index = 0;
  std::size_t vertices = 0;
  for (const Part& part : crowd.rig(rig).parts()) {
    const Primitive& primitive = model.meshes[part.mesh].primitives[part.primitive];
    const std::optional<std::uint32_t> skin = model.nodes[part.node].skin;
    for (const Call call : {Call::vertex, Call::tangent, Call::previous_position})
      ends_at(call, index, primitive.positions.size(), "vertex");
    ends_at(Call::skin_matrix, index, skin && primitive.influences > 0 ? model.skins[*skin].joints.size() : 1, "joint");
    ends_at(Call::morph_weight, index, primitive.morph_targets.size(), "morph target");
    vertices += primitive.positions.size();
    ++index;
  }
  for (const Call call : {Call::vertex, Call::tangent, Call::previous_position, Call::skin_matrix, Call::morph_weight})
    EXPECT_TRUE(refuses(call, index, 0, "character 1 of rig 0: there is no part 3; its rig has 3"));
  for (const Call call : {Call::skinned_vertex, Call::skinned_tangent, Call::skinned_previous_position}) {
    ends_at(call, 0, vertices, "vertex");
    EXPECT_TRUE(refuses(call, 1, 0, "no character 1 in a list of 1"));
  }
}

}  // namespace
}  // namespace throng::test
