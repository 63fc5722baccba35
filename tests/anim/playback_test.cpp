#include <cmath>

#include "anim/crowd_fixture.hpp"

namespace throng::test {
namespace {

class LayerControls : public CrowdTest {
 protected:
  Character start(const Layer& layer, float duration = 4) {
    return crowd.spawn(crowd.add_rig(Rig(stopwatch(duration))), origin, {{}, {}, {}, layer});
  }

  /// On both processors.
  void expect_time(Character character, double time) {
    EXPECT_NEAR(crowd.layers(character)[last].time, time, 1e-8);
    EXPECT_NEAR(crowd.read_pose_now(character).nodes[0][3].x, time, 1e-6);
  }

  static constexpr std::uint32_t last = max_layers - 1;
};

TEST_F(LayerControls, LoopsClampsAndPausesInBothDirections) {
  crowd.advance(100.3);
  const Character forward = start({.clip = 0, .time = 1, .rate = 1.5f});
  const Character backward = start({.clip = 0, .time = 1, .rate = -0.25f});
  const Character once = start({.clip = 0, .time = 1, .wrap = Wrap::clamp});
  const Character back_once = start({.clip = 0, .time = 1, .rate = -1, .wrap = Wrap::clamp});
  const Character paused = start({.clip = 0, .time = -5, .playing = false});
  const Character whole_loops = start({.clip = 0, .rate = -4});
  crowd.advance(7);
  expect_time(forward, 3.5);
  expect_time(backward, 3.25);
  expect_time(once, 4);
  expect_time(back_once, 0);
  expect_time(paused, 3);
  expect_time(whole_loops, 0);
}

TEST_F(LayerControls, StaysExactAfterYears) {
  const Character slow = start({.clip = 0, .time = 0.25, .rate = 0.013f}, 1.1f);
  const Character fast = start({.clip = 0, .rate = -7.3f}, 0.7f);
  constexpr long double years = 1e8;
  crowd.advance(years);
  for (int frame = 0; frame < 600'000; ++frame) crowd.advance(1.0 / 60);
  expect_time(slow, std::fmod(0.25L + 0.013f * (years + 10'000), 1.1f));
  expect_time(fast, 0.7f + std::fmod(-7.3f * (years + 10'000), 0.7f));
}

TEST_F(LayerControls, NoControlButSeekMakesTimeJump) {
  const Character character = start({.clip = 0});
  crowd.advance(9);
  crowd.set_rate(character, last, -0.5f);
  expect_time(character, 1);
  crowd.advance(3);
  crowd.set_playing(character, last, false);
  crowd.advance(50);
  expect_time(character, 3.5);
  crowd.set_playing(character, last, true);
  crowd.set_wrap(character, last, Wrap::clamp);
  expect_time(character, 3.5);
  crowd.advance(100);
  crowd.set_rate(character, last, 2);  // It has rested at the start for long, and leaves at once.
  crowd.advance(1);
  expect_time(character, 2);
  crowd.seek(character, last, 0.5);
  crowd.advance(0.25);
  expect_time(character, 1);
  crowd.set_weight(character, last, 0.5f);
  EXPECT_FLOAT_EQ(crowd.read_pose_now(character).nodes[0][3].x, 0.5f);
  crowd.set_layer(character, last, {});
  EXPECT_EQ(crowd.read_pose_now(character).nodes[0][3].x, 0);
}

TEST_F(LayerControls, EachControlUploadsOnlyItsOwnWords) {
  const Character character = start({.clip = 0});
  EXPECT_EQ(bytes_uploaded_by([&] {
              crowd.advance(10.1);
              crowd.pose();
            }),
            0);
  EXPECT_EQ(bytes_uploaded_by([&] { crowd.set_weight(character, last, 0.5f); }), 4);
  EXPECT_EQ(bytes_uploaded_by([&] { crowd.seek(character, last, 0.7); }), 8);
  EXPECT_EQ(bytes_uploaded_by([&] { crowd.set_rate(character, last, 2); }), 12);
  EXPECT_EQ(bytes_uploaded_by([&] { crowd.set_playing(character, last, false); }), 12);
  EXPECT_EQ(bytes_uploaded_by([&] { crowd.set_wrap(character, last, Wrap::clamp); }), 4);
  EXPECT_EQ(bytes_uploaded_by([&] { crowd.set_placement(character, glm::mat4(2.0f)); }), 48);
  EXPECT_EQ(crowd.placement(character)[1], glm::vec4(0, 2, 0, 0));
}

TEST_F(LayerControls, OnlyTheFirstOfAStepUploadsWhatRootMotionNeeds) {
  Model model = stopwatch(4);
  model.root_motion = RootMotion{};
  const Character walker = crowd.spawn(crowd.add_rig(Rig(model)), origin, {{.clip = 0}});
  crowd.set_weight(walker, 0, 0.9f);
  crowd.advance(1);
  EXPECT_EQ(bytes_uploaded_by([&] { crowd.set_weight(walker, 0, 0.5f); }), 164U);
  EXPECT_EQ(bytes_uploaded_by([&] { crowd.set_weight(walker, 0, 0.25f); }), 4U);
}

TEST_F(LayerControls, AFadeUploadsNothingAfterItsStart) {
  const Character character = start(held_at(4));
  EXPECT_EQ(bytes_uploaded_by([&] { crowd.set_weight(character, last, 0, 2); }), 16);
  EXPECT_EQ(bytes_uploaded_by([&] {
              crowd.advance(0.5);
              crowd.pose();
            }),
            0);
  EXPECT_FLOAT_EQ(crowd.read_pose_now(character).nodes[0][3].x, 3);
}

TEST_F(LayerControls, CapsAStep) {
  Crowd capped(gpu, {.max_step = 0.25});
  const Character character = capped.spawn(capped.add_rig(Rig(stopwatch(4))), origin, {{.clip = 0}});
  EXPECT_EQ(capped.advance(0.125), 0.125);
  EXPECT_EQ(capped.advance(1e12), 0.25);
  EXPECT_EQ(capped.read_pose_now(character).nodes[0][3].x, 0.375f);
  EXPECT_TRUE(fails([&] { capped.advance(INFINITY); }, ErrorCode::invalid_argument, {"clock"}));
  EXPECT_TRUE(fails([&] { Crowd(gpu, {.max_step = 0}); }, ErrorCode::invalid_argument, {"max_step"}));
}

TEST_F(LayerControls, RefusesBadNumbersAndChangesNothing) {
  const Character character = start({.clip = 0, .time = 1});
  const auto refused = [&](FunctionRef<void()> call, ErrorCode code, std::string_view word) {
    return bytes_uploaded_by([&] { EXPECT_TRUE(fails(call, code, {word})); }) == 0;
  };
  constexpr auto invalid = ErrorCode::invalid_argument;
  for (const float bad : {NAN, INFINITY, -INFINITY}) {
    EXPECT_TRUE(refused([&] { crowd.seek(character, last, bad); }, invalid, "time"));
    EXPECT_TRUE(refused([&] { crowd.set_rate(character, last, bad); }, invalid, "rate"));
    EXPECT_TRUE(refused([&] { crowd.set_weight(character, last, bad); }, invalid, "weight"));
    EXPECT_TRUE(refused([&] { crowd.set_weight(character, last, 0, bad); }, invalid, "fade"));
    EXPECT_TRUE(refused([&] { crowd.cross_fade(character, {.clip = 0}, bad); }, invalid, "fade"));
    EXPECT_TRUE(refused([&] { crowd.set_placement(character, glm::mat4(bad)); }, invalid, "placement"));
    EXPECT_TRUE(refused([&] { crowd.spawn(character.rig, origin, {{.clip = 0, .time = bad}}); }, invalid, "time"));
    EXPECT_TRUE(refused([&] { crowd.advance(bad); }, invalid, "clock"));
  }
  EXPECT_TRUE(refused([&] { crowd.advance(-1); }, invalid, "clock"));
  EXPECT_TRUE(refused([&] { crowd.set_weight(character, last, -1); }, invalid, "weight"));
  EXPECT_TRUE(refused([&] { crowd.set_layer(character, 0, {.clip = 1}); }, ErrorCode::out_of_range, "clip 1"));
  EXPECT_TRUE(refused([&] { crowd.set_layer(character, 0, {.mask = 0}); }, ErrorCode::out_of_range, "mask 0"));
  EXPECT_TRUE(refused([&] { (void)crowd.node_matrix(character, 1); }, ErrorCode::out_of_range, "node 1"));
  EXPECT_TRUE(refused([&] { crowd.seek(character, max_layers, 0); }, ErrorCode::out_of_range, "layer 4"));
  EXPECT_TRUE(refused([&] { (void)crowd.read_skin_matrices_now(character, 0); }, ErrorCode::out_of_range, "skin 0"));
  EXPECT_EQ(crowd.try_spawn(character.rig, origin, std::vector<Layer>(5)).error().code(), ErrorCode::limit_exceeded);
  EXPECT_EQ(crowd.size(), 1);
  expect_time(character, 1);
}

}  // namespace
}  // namespace throng::test
