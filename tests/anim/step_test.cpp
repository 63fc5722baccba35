// What a step of the clock gives back: root motion and events. Both are asked for on both processors.

#include <numbers>
#include <string>

#include "anim/crowd_fixture.hpp"

namespace throng::test {
namespace {

constexpr float quarter_turn = std::numbers::pi_v<float> / 2;

glm::mat4 turned_by(float angle) { return to_matrix({.rotation = glm::angleAxis(angle, glm::vec3(0, 1, 0))}); }

/// In two seconds, clip 0 goes 6 along z, slowly and then fast, and bobs. Clip 1 goes 4 along x, and clip 2 goes 2
/// along z and turns a quarter.
Model walker() {
  const float half = std::sqrt(0.5f);
  const auto path = [](std::vector<float> times, std::vector<float> values) {
    return Channel{0, Property::translation, {.times = std::move(times), .values = std::move(values)}};
  };
  return {
      .name = "walker",
      .nodes = {Node{}},
      .clips = {{.channels = {path({0, 1, 2}, {0, 0, 0, 0, 1, 2, 0, 0, 6})}},
                {.channels = {path({0, 2}, {0, 0, 0, 4, 0, 0})}},
                {.channels = {path({0, 2}, {0, 0, 0, 0, 0, 2}),
                              {0, Property::rotation, {.times = {0, 2}, .values = {0, 0, 0, 1, 0, half, 0, half}}}}}},
      .root_motion = RootMotion{}};
}

class RootMotions : public CrowdTest {
 protected:
  void start(const Model& model, const std::vector<Layer>& layers) {
    character = crowd.spawn(crowd.add_rig(Rig(model)), origin, layers);
  }

  glm::mat4 step(double seconds) {
    crowd.advance(seconds);
    const glm::mat4 motion = to_matrix(crowd.root_motion(character));
    EXPECT_TRUE(is_near(glm::mat4(shaders.call(Call::root_motion, {character}).matrix), motion, 1e-4));
    return motion;
  }

  Character character;
};

TEST_F(RootMotions, LeavesThePoseAndIsRightAcrossLoopEndsInBothDirections) {
  start(walker(), {{.clip = 0}});
  EXPECT_TRUE(is_near(step(0.5), moved_by(0, 0, 1)));
  EXPECT_TRUE(is_near(crowd.read_pose_now(character).nodes[0], moved_by(0, 0.5f, 0)));
  EXPECT_TRUE(is_near(step(1.75), moved_by(0, 0, 5.5f)));
  EXPECT_TRUE(is_near(step(21.25), moved_by(0, 0, 63.5f)));
  crowd.set_rate(character, 0, -1);
  EXPECT_TRUE(is_near(step(2.25), moved_by(0, 0, -7)));
  crowd.set_wrap(character, 0, Wrap::ping_pong);
  EXPECT_TRUE(is_near(step(1.75), moved_by(0, 0, -2)));
  crowd.set_wrap(character, 0, Wrap::clamp);
  EXPECT_TRUE(is_near(step(9), moved_by(0, 0, -1)));
  EXPECT_TRUE(is_near(step(9), origin));
}

TEST_F(RootMotions, TurnsAddUpToTheSamePlaceAtAnyFrameRate) {
  // Three loops walk three sides of a square, and half a loop more goes half along the fourth.
  const glm::mat4 expected = moved_by(1) * turned_by(3.5f * quarter_turn);
  for (const int steps : {1, 3, 40}) {
    start(walker(), {{.clip = 2}});
    glm::mat4 place = origin;
    for (int i = 0; i < steps; ++i) place *= step(7.0 / steps);
    EXPECT_TRUE(is_near(place, expected, 1e-4)) << steps;
    EXPECT_TRUE(is_near(crowd.node_matrix(character, 0), origin));
    crowd.set_rate(character, 0, -1);
    EXPECT_TRUE(is_near(place * step(7), origin, 1e-4));
  }
}

TEST_F(RootMotions, BlendsByWeightMaskAndFade) {
  Model model = walker();
  model.masks = {{"half", {0.5f}}};
  model.clips.push_back(model.clips[1]);
  model.clips.back().additive = true;
  start(model, {{.clip = 0, .weight = 3}, {.clip = 1}, {.clip = 3}});
  EXPECT_TRUE(is_near(step(2), moved_by(1, 0, 4.5f)));
  start(model, {{.clip = 1, .weight = 0.5f, .mask = 0}});
  EXPECT_TRUE(is_near(step(2), moved_by(1)));
  start(model, {{.clip = 1}});
  crowd.set_weight(character, 0, 0, 4);
  EXPECT_TRUE(is_near(step(1) * step(3), moved_by(4))) << "Half of eight.";
  start(model, {{.clip = 1}});
  crowd.set_weight(character, 0, 0, 4);
  EXPECT_TRUE(is_near(step(1) * step(15), moved_by(4))) << "The same, though the fade ends within a step.";
}

TEST_F(RootMotions, MotionAndPoseTogetherGiveTheClipBackUnderATurnedAndScaledParent) {
  Model model = walker();
  model.nodes[0] = {.parent = 1, .rest = make.transform()};
  model.nodes.push_back({.rest = {{1, 2, 3}, make.transform().rotation, glm::vec3(0.5f)}});
  model.clips.clear();
  make.add_clip(model, Keys::own);
  std::erase_if(model.clips[0].channels, [](const Channel& channel) { return channel.node == 1; });
  for (const RootMotion& taken : {RootMotion{0, glm::bvec3(true), true}, RootMotion{0, {true, false, true}, false}}) {
    model.root_motion = taken;
    start(model, {{.clip = 0, .time = 0.1, .wrap = Wrap::clamp}});
    const glm::dmat4 placement =
        reference_pose(model, {{held_at(0.1)}}).nodes[0] * glm::inverse(glm::dmat4(crowd.node_matrix(character, 0)));
    const glm::dmat4 motion = step(0.3);
    EXPECT_TRUE(is_near(placement * motion * glm::dmat4(crowd.node_matrix(character, 0)),
                        reference_pose(model, {{held_at(0.4)}}).nodes[0], 1e-4));
    EXPECT_GT(glm::length(glm::dvec3(motion[3])), 0.01);
    EXPECT_TRUE(taken.axes.y || std::abs(motion[3].y) < 1e-6);
  }
  model.root_motion = RootMotion{};
  model.nodes[1].rest.scale.x = 2;
  EXPECT_TRUE(fails([&] { Rig{model}; }, ErrorCode::unsupported, {"walker", "node 0", "unevenly"}));
}

TEST_F(RootMotions, OnTheCpuIsThatOfTheLayersThatMadeTheStep) {
  start(walker(), {{.clip = 1}});
  crowd.advance(1);
  crowd.set_layer(character, 0, {.clip = 0, .rate = 3});
  EXPECT_TRUE(is_near(to_matrix(crowd.root_motion(character)), moved_by(2)));
  start(walker(), {{.clip = 1}});
  EXPECT_TRUE(is_near(to_matrix(crowd.root_motion(character)), origin));
}

TEST_F(RootMotions, IsNoneOnTheGpuTooForALayerThatStartedAfterTheStep) {
  crowd.advance(1);
  start(walker(), {{.clip = 1}});
  const auto on_gpu = [&] { return glm::mat4(shaders.call(Call::root_motion, {character}).matrix); };
  EXPECT_TRUE(is_near(on_gpu(), origin));
  EXPECT_TRUE(is_near(step(1), moved_by(2)));
  crowd.set_owners(character, {.playback = Side::gpu});
  shaders.call(Call::set_layer, {.character = character, .layer = Layer{.clip = 0}});
  EXPECT_TRUE(is_near(on_gpu(), moved_by(2))) << "It is still the step of the layer that was there.";
}

class ClipEvents : public CrowdTest {
 protected:
  void start(const std::vector<Layer>& layers) {
    Model model = stopwatch(5);
    model.clips[0].start = 1;
    model.clips[0].events = {{"c", 4}, {"a", 1}, {"d", 5}, {"b", 2}};
    character = crowd.spawn(crowd.add_rig(Rig(model)), origin, layers);
  }

  /// The names of the events passed, each followed by its count if that is not one.
  std::string step(double seconds) {
    crowd.advance(seconds);
    const Rig& rig = crowd.rig(character.rig);
    std::string names;
    std::array<std::uint32_t, 4> counts{};
    crowd.each_event(character, [&](const PassedEvent& passed) {
      names += rig.events()[passed.event];
      if (passed.count != 1) names += std::to_string(passed.count);
      counts.at(passed.event) += passed.count;
    });
    for (const char* name : {"a", "b", "c", "d"}) {
      const std::uint32_t event = *rig.find_event(name);
      EXPECT_EQ(shaders.call(Call::event_count, {character, event}).word, counts[event]) << name;
    }
    return names;
  }

  Character character;
};

TEST_F(ClipEvents, FireOnceAndInOrderAcrossLoopEndsAndInReverse) {
  start({{.clip = 0}});
  EXPECT_EQ(step(1), "a");
  EXPECT_EQ(step(0), "");
  EXPECT_EQ(step(1), "b");
  EXPECT_EQ(step(3.5), "cdab");
  EXPECT_EQ(step(10), "c3d2a2b2");
  crowd.set_rate(character, 0, -1);
  EXPECT_EQ(step(2.5), "cb");
  EXPECT_EQ(step(2.5), "adc");
  crowd.seek(character, 0, 0.5);
  EXPECT_EQ(step(0.25), "") << "A seek passes nothing.";
}

TEST_F(ClipEvents, AtTheEndsFireOnceWhenTimeStopsOrTurnsThere) {
  start({{.clip = 0, .wrap = Wrap::clamp}});
  EXPECT_EQ(step(4), "abcd");
  EXPECT_EQ(step(9), "");
  crowd.set_rate(character, 0, -1);
  EXPECT_EQ(step(9), "dcba");
  EXPECT_EQ(step(9), "");
  start({{.clip = 0, .time = 2, .wrap = Wrap::ping_pong}});
  EXPECT_EQ(step(4), "cdc");
  EXPECT_EQ(step(4), "bab");
  crowd.set_rate(character, 0, -1);
  EXPECT_EQ(step(5.5), "babc");
  EXPECT_EQ(step(2), "dc");
}

TEST_F(ClipEvents, AreTheSameAtAnyFrameRateThroughChangesOfPace) {
  start({{.clip = 0, .time = 0.5}});
  double played = 0.5;
  std::string heard;
  while (played < 400) {
    const float rate = make.between(0.1f, 3);
    const double seconds = make.between(0, 1);
    crowd.set_rate(character, 0, rate);
    crowd.advance(seconds);
    crowd.set_rate(character, 0, -5);  // Too late to matter.
    crowd.each_event(character, [&](const PassedEvent& passed) {
      heard.append(passed.count, static_cast<char>('a' + passed.event));
    });
    played += rate * seconds;
  }
  std::string expected = "bcd";
  for (int loop = 1; loop < 100; ++loop) expected += "abcd";
  expected += played > 401 ? "ab" : "a";
  EXPECT_EQ(heard, expected);
}

TEST_F(ClipEvents, ComeWithTheirLayersWeightAndNotFromLayersWithNone) {
  start({{.clip = 0, .weight = 0}, {.clip = 0, .weight = 0.25f}, {.clip = 0, .playing = false}});
  EXPECT_EQ(step(0.5), "a");
  EXPECT_EQ(shaders.call(Call::event_count, {.character = character, .number = 0.3f}).word, 0);
  int visits = 0;
  crowd.each_event(character, [&](const PassedEvent& passed) {
    EXPECT_EQ(std::tuple(passed.layer, passed.weight), std::tuple(1U, 0.25f));
    visits += crowd.remove_rig(character.rig) ? 1 : 0;
  });
  EXPECT_EQ(visits, 1);
}

}  // namespace
}  // namespace throng::test
