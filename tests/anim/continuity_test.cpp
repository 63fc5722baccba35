// No sequence of cross-fades and changes of wrap makes a pose jump, whichever processor gives them.

#include <algorithm>
#include <cmath>

#include "anim/crowd_fixture.hpp"

namespace throng::test {
namespace {

constexpr std::uint32_t gaits = 5;
constexpr std::uint32_t additions = 2;
constexpr float period = 0.5f;

/// Two nodes, each with a mask. Gait `i` holds their x at `i / 4`, and every clip sways their y at a speed of 1 and
/// ends as it began. The additive clips turn them about different axes, so their order matters.
Model dancer() {
  Model model{.nodes = std::vector<Node>(2), .masks = {{"legs", {1, 0}}, {"arms", {0, 1}}}};
  for (std::uint32_t index = 0; index < gaits + additions; ++index) {
    Clip& clip = model.clips.emplace_back(Clip{.additive = index >= gaits});
    const float x = clip.additive ? 0 : static_cast<float>(index) / 4;
    const std::vector<float> turn{index % 2 == 0 ? 0.28f : 0, index % 2 == 0 ? 0 : 0.28f, 0, 0.96f};
    for (const std::uint32_t node : {0U, 1U}) {
      clip.channels.push_back({node,
                               Property::translation,
                               {.times = {0, period / 2, period}, .values = {x, 0, 0, x, period / 2, 0, x, 0, 0}}});
      clip.channels.push_back({node, Property::rotation, {.times = {0}, .values = turn}});
    }
  }
  return model;
}

float largest_change(const std::vector<glm::mat4>& a, const std::vector<glm::mat4>& b) {
  float largest = 0;
  for (std::size_t node = 0; node < a.size(); ++node) {
    for (int column = 0; column < 4; ++column)
      largest = std::max(largest, glm::distance(a[node][column], b[node][column]));
  }
  return largest;
}

class Continuity : public CrowdTest, public ::testing::WithParamInterface<Side> {
 protected:
  void start(const Model& model, const std::vector<Layer>& layers) {
    // Not in row 0, and not alone in its batch.
    const RigId rig = crowd.add_rig(Rig(model));
    for (int other = 0; other < 10; ++other) crowd.spawn(rig, origin, layers);
    character = crowd.spawn(rig, origin, layers, {.playback = GetParam()});
  }

  void cross_fade(const Layer& layer, float seconds) {
    if (GetParam() == on_cpu) return (void)crowd.cross_fade(character, layer, seconds);
    EXPECT_LT(shaders.call(Call::cross_fade, {.character = character, .seconds = seconds, .layer = layer}).word, 4);
  }

  void set_wrap(std::uint32_t index, Wrap wrap) {
    if (GetParam() == on_cpu) return crowd.set_wrap(character, index, wrap);
    shaders.call(Call::set_wrap, {character, index, static_cast<std::uint32_t>(wrap)});
  }

  /// The drawn one, with which every other way to ask must agree.
  std::vector<glm::mat4> pose() {
    const std::vector<glm::mat4> drawn = crowd.read_pose_now(character).nodes;
    if (GetParam() == on_gpu) {
      EXPECT_TRUE(is_near(glm::mat4(shaders.call(Call::node_transform, {character}).matrix), drawn[0]));
    } else {
      EXPECT_TRUE(is_near(crowd.node_matrix(character, 0), drawn[0]));
      EXPECT_LT(largest_change(evaluate_pose(crowd.rig(character.rig), crowd.layers(character)).nodes, drawn), 1e-5);
    }
    return drawn;
  }

  float x_after(double seconds) {
    crowd.advance(seconds);
    return pose()[0][3].x;
  }

  Character character;
};

INSTANTIATE_TEST_SUITE_P(, Continuity, ::testing::Values(on_cpu, on_gpu),
                         [](const auto& test) { return test.param == on_cpu ? "cpu" : "gpu"; });

TEST_P(Continuity, RandomCallsMoveNothingAndStepsMoveLittle) {
  constexpr float shortest_fade = 0.2f;
  // Clips differ by about 1. A handover takes no less than a third of its fade, and three blends can add up.
  constexpr float top_speed = 9 / shortest_fade;
  const std::vector<std::vector<Layer>> casts{
      {{.clip = 0}},
      {{.clip = 0, .mask = 0}, {.clip = 1, .mask = 1}, {.clip = gaits}},
      {{.clip = gaits}, {.clip = 0, .mask = 0}, {.clip = gaits + 1, .mask = 0}, {.clip = 1, .mask = 1}}};
  for (const std::vector<Layer>& cast : casts) {
    start(dancer(), cast);
    std::vector<glm::mat4> before = pose();
    for (int round = 0; round < 150; ++round) {
      for (std::uint32_t calls = make.below(3); calls > 0; --calls) {
        Layer layer = cast[make.below(cast.size())];
        layer.clip = *layer.clip >= gaits ? gaits + make.below(additions) : make.below(gaits);
        layer.time = make.between(0.3f, 0.7f);
        layer.wrap = static_cast<Wrap>(make.below(3));
        cross_fade(layer, make.between(shortest_fade, 0.6f));
        set_wrap(make.below(max_layers), static_cast<Wrap>(make.below(3)));
      }
      ASSERT_LT(largest_change(before, pose()), 1e-4) << cast.size() << " layers, round " << round;
      const float step = make.below(4) == 0 ? make.between(0, 0.1f) : make.between(0, 0.002f);
      crowd.advance(step);
      const std::vector<glm::mat4> after = pose();
      ASSERT_LT(largest_change(before, after), 1e-4 + top_speed * step) << cast.size() << " layers, round " << round;
      before = after;
    }
  }
}

TEST_P(Continuity, OneLayerAloneTakesInterruptionsInTurnAndTheLastEndsOnTime) {
  const Layer arms{.clip = 0, .mask = 1};
  start(dancer(), {{.clip = 0, .mask = 0}, arms, arms, arms});
  cross_fade({.clip = 4, .mask = 0}, 1);
  EXPECT_NEAR(x_after(0.5), 0.5, 1e-5);
  // The half that is left takes a third of the new fade.
  cross_fade({.clip = 1, .mask = 0}, 0.75f);
  EXPECT_NEAR(x_after(0.125), 0.75, 1e-5);
  // Gait 1 has had no share, and never will. The quarter that is left is due before a fifth of this fade.
  cross_fade({.clip = 2, .mask = 0}, 1.125f);
  EXPECT_NEAR(x_after(0.125), 1, 1e-5);
  EXPECT_NEAR(x_after(0.5), 0.75, 1e-5);

  crowd.set_owners(character, {.playback = GetParam() == on_cpu ? on_gpu : on_cpu});
  crowd.advance(0.25);
  EXPECT_NEAR(crowd.read_pose_now(character).nodes[0][3].x, 0.625, 1e-5);
  crowd.set_owners(character, {.playback = GetParam()});
  EXPECT_NEAR(x_after(0.25), 0.5, 1e-5);
  EXPECT_NEAR(x_after(7), 0.5, 1e-5);
}

TEST_P(Continuity, AFadeToNoClipFadesOutTheLayerThatItWouldTake) {
  const Layer arms{.clip = 0, .mask = 1};
  start(dancer(), {{.clip = 4, .mask = 0}, arms, arms, arms});
  cross_fade({.mask = 0}, 1);
  EXPECT_NEAR(x_after(0), 1, 1e-5);
  EXPECT_NEAR(x_after(0.75), 0.25, 1e-5);
}

TEST_P(Continuity, ALoopBlendsInFromTheEndAtWhichAClampRests) {
  start(stopwatch(4), {{.clip = 0, .wrap = Wrap::clamp}});
  EXPECT_EQ(x_after(9), 4);
  set_wrap(0, Wrap::loop);
  EXPECT_NEAR(x_after(0), 4, 1e-5);
  EXPECT_NEAR(x_after(0.1), (4 + 0.1) / 2, 1e-5);
  EXPECT_NEAR(x_after(0.9), 1, 1e-5);

  start(stopwatch(4), {held_at(4)});
  set_wrap(0, Wrap::loop);
  EXPECT_NEAR(x_after(0.1), 4, 1e-5);
  EXPECT_NEAR(x_after(1), 4, 1e-5);
}

TEST_P(Continuity, AReversedLoopBlendsInFromTheStartAtWhichAClampRests) {
  start(stopwatch(4), {{.clip = 0, .time = 1, .rate = -1, .wrap = Wrap::clamp}});
  EXPECT_EQ(x_after(2), 0);
  set_wrap(0, Wrap::loop);
  EXPECT_NEAR(x_after(0), 0, 1e-5);
  EXPECT_NEAR(x_after(1e-4), 4 * 1e-4 / 0.2, 1e-5);
  EXPECT_NEAR(x_after(0.1 - 1e-4), 3.9 / 2, 1e-5);
  EXPECT_NEAR(x_after(0.9), 3, 1e-5);
  EXPECT_NEAR(x_after(3), 0, 1e-5);
  set_wrap(0, Wrap::loop);
  EXPECT_NEAR(x_after(0.1), 3.9, 1e-5) << "One that loops already goes on as it was.";
}

TEST_P(Continuity, TheLastStepOutlastsControlsAndOwnersOnBothProcessors) {
  Model model = stopwatch(4);
  model.clips.push_back({.channels = {{0, Property::translation, {.times = {0, 4}, .values = {0, 0, 0, 0, 0, 4}}}}});
  model.clips.push_back({.channels = model.clips[0].channels, .additive = true});
  model.clips[0].events = {{"step", 0.25f}};
  model.root_motion = RootMotion{};
  const Layer idle{.clip = 2, .weight = 0};
  start(model, {{.clip = 0}, idle, idle, idle});
  cross_fade({.clip = 1}, 1);
  crowd.advance(0.5);
  cross_fade({.clip = 0, .time = 2, .rate = 3}, 1);
  const glm::mat4 expected = moved_by(0.75f * 0.5f, 0, 0.25f * 0.5f);
  for (const Side owner : {GetParam(), GetParam() == on_cpu ? on_gpu : on_cpu, GetParam()}) {
    crowd.set_owners(character, {.playback = owner});
    EXPECT_TRUE(is_near(glm::mat4(shaders.call(Call::root_motion, {character}).matrix), expected));
    EXPECT_EQ(shaders.call(Call::event_count, {.character = character, .number = 0.7f}).word, 1);
    if (owner == on_gpu) continue;
    EXPECT_TRUE(is_near(to_matrix(crowd.root_motion(character)), expected));
    float weight = 0;
    crowd.each_event(character, [&](const PassedEvent& passed) { weight += passed.weight; });
    EXPECT_NEAR(weight, 0.75, 1e-5);
  }
}

TEST_P(Continuity, AnOutgoingClipGivesItsShareOfRootMotionAndEvents) {
  Model model = stopwatch(4);
  model.clips.push_back({.channels = {{0, Property::translation, {.times = {0, 4}, .values = {0, 0, 0, 0, 0, 4}}}}});
  model.clips.push_back({.channels = model.clips[0].channels, .additive = true});
  model.clips[0].events = {{"step", 0.25f}};
  model.root_motion = RootMotion{};
  const Layer idle{.clip = 2, .weight = 0};
  start(model, {{.clip = 0}, idle, idle, idle});
  cross_fade({.clip = 1}, 1);
  crowd.advance(0.5);
  cross_fade({.clip = 0}, 1);  // Too late to matter, as is the next.
  set_wrap(0, Wrap::clamp);
  const glm::mat4 expected = moved_by(0.75f * 0.5f, 0, 0.25f * 0.5f);
  if (GetParam() == on_gpu) {
    EXPECT_TRUE(is_near(glm::mat4(shaders.call(Call::root_motion, {character}).matrix), expected));
    EXPECT_EQ(shaders.call(Call::event_count, {.character = character, .number = 0.7f}).word, 1);
    crowd.advance(0.25);
    // In the next step the first clip's share falls from a half to an eighth.
    EXPECT_NEAR(shaders.call(Call::root_motion, {character}).matrix[3].x, 0.25 * (0.5 + 0.125) / 2, 1e-5);
    return;
  }
  EXPECT_TRUE(is_near(to_matrix(crowd.root_motion(character)), expected));
  float weight = 0;
  crowd.each_event(character, [&](const PassedEvent& passed) { weight += passed.weight; });
  EXPECT_NEAR(weight, 0.75, 1e-5);
}

using Footsteps = CrowdTest;

TEST_F(Footsteps, OneLeadsInEachStepOfAnyBlend) {
  Model model = stopwatch(1);
  model.clips.resize(4, model.clips[0]);
  for (std::size_t gait = 0; gait < 3; ++gait) model.clips[gait].events = {{"step", 0.25f}, {"step", 0.75f}};
  const RigId rig = crowd.add_rig(Rig(model));
  // The last clip has no steps, so it takes none away.
  for (const glm::vec4 weights :
       {glm::vec4(0.3f, 0.4f, 0.3f, 0), glm::vec4(1, 1, 1, 0), glm::vec4(0.2f, 0.2f, 0.2f, 0.4f)}) {
    const Character walker = crowd.spawn(rig);
    for (std::uint32_t index = 0; index < max_layers; ++index)
      crowd.set_layer(walker, index, {.clip = index, .weight = weights[static_cast<int>(index)]});
    std::uint32_t on_the_cpu = 0;
    std::uint32_t on_the_gpu = 0;
    for (int frame = 0; frame < 30; ++frame) {
      crowd.advance(0.1);
      crowd.each_event(walker, [&](const PassedEvent& passed) { on_the_cpu += passed.leads ? passed.count : 0; });
      on_the_gpu += shaders.call(Call::leading_event_count, {walker}).word;
    }
    EXPECT_EQ(on_the_cpu, 6);
    EXPECT_EQ(on_the_gpu, 6);
  }
}

}  // namespace
}  // namespace throng::test
