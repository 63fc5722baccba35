// Controls mean the same on both processors, so each test runs with either as the owner.

#include <cmath>

#include "anim/crowd_fixture.hpp"

namespace throng::test {
namespace {

/// Clip 0 makes the x of the one node its time. Clip `i` of the others holds it at 10 to the power of `i`.
Model stopwatch_and_posts() {
  Model model = stopwatch(4);
  for (const float x : {10.0f, 100.0f, 1000.0f, 10000.0f}) {
    model.clips.push_back({.channels = {{0, Property::translation, {.times = {0}, .values = {x, 0, 0}}}}});
  }
  model.clips.back().additive = true;
  model.masks = {{"half", {0.5f}}};
  return model;
}

class Controls : public CrowdTest, public ::testing::WithParamInterface<Side> {
 protected:
  /// Whether the call was accepted.
  bool control(Call call, CallJob job, const Layer& layer = {}) {
    job.character = character;
    job.layer = layer;
    if (GetParam() == on_gpu) return shaders.try_call(call, job).has_value();
    return static_cast<bool>(detail::attempt([&] {
      if (call == Call::set_layer) crowd.set_layer(character, job.index, layer);
      if (call == Call::seek) crowd.seek(character, job.index, job.number);
      if (call == Call::set_rate) crowd.set_rate(character, job.index, job.number);
      if (call == Call::set_playing) crowd.set_playing(character, job.index, job.word != 0);
      if (call == Call::set_wrap) crowd.set_wrap(character, job.index, static_cast<Wrap>(job.word));
      if (call == Call::set_weight) crowd.set_weight(character, job.index, job.number, job.seconds);
      if (call == Call::set_placement) crowd.set_placement(character, glm::mat4(job.matrix));
      if (call == Call::teleport) crowd.teleport(character, glm::mat4(job.matrix));
    }));
  }

  std::uint32_t cross_fade(const Layer& layer, float seconds) {
    if (GetParam() == on_gpu)
      return shaders.try_call(Call::cross_fade, {.character = character, .seconds = seconds, .layer = layer})
          .value_or(UINT32_MAX);
    const Result<std::uint32_t> taken = detail::attempt([&] { return crowd.cross_fade(character, layer, seconds); });
    return taken ? taken.value() : UINT32_MAX;
  }

  float x_after(double seconds) {
    crowd.advance(seconds);
    const float x = crowd.read_pose_now(character).nodes[0][3].x;
    if (GetParam() == on_cpu) {
      EXPECT_NEAR((crowd.placement(character) * crowd.node_matrix(character, 0))[3].x, x, 1e-6 * std::abs(x));
    }
    return x;
  }

  RigId other_rig = crowd.add_rig(Rig(stopwatch(1)));
  RigId rig = crowd.add_rig(Rig(stopwatch_and_posts()));
  Character character = crowd.spawn(rig, origin, {}, {GetParam(), GetParam()});
};

INSTANTIATE_TEST_SUITE_P(, Controls, ::testing::Values(on_cpu, on_gpu),
                         [](const auto& test) { return test.param == on_cpu ? "cpu" : "gpu"; });

TEST_P(Controls, StartSeekAndChangePaceWithoutJumps) {
  crowd.advance(12345.678);
  control(Call::set_layer, {.index = 2}, {.clip = 0, .time = -3});
  EXPECT_FLOAT_EQ(x_after(0.5), 1.5f);
  control(Call::set_rate, {.index = 2, .number = -2});
  EXPECT_FLOAT_EQ(x_after(1), 3.5f);
  control(Call::set_playing, {.index = 2, .word = 0});
  EXPECT_FLOAT_EQ(x_after(7), 3.5f);
  control(Call::seek, {.index = 2, .number = 9});
  control(Call::set_playing, {.index = 2, .word = 1});
  EXPECT_FLOAT_EQ(x_after(0.25), 0.5f);
  control(Call::set_rate, {.index = 2, .number = 0});
  EXPECT_FLOAT_EQ(x_after(3), 0.5f);
  const LayerWords seen = shaders.call(Call::layer, {character, 2}).layer;
  EXPECT_EQ(std::tuple(seen.clip, seen.time, seen.rate, seen.weight, seen.playing, seen.wrap, seen.mask),
            std::tuple(0U, 0.5f, 0.0f, 1.0f, 1U, Wrap::loop, UINT32_MAX));
}

TEST_P(Controls, PingPongTurnsAtBothEndsAndKeepsItsWay) {
  control(Call::set_layer, {}, {.clip = 0, .time = 1, .wrap = Wrap::ping_pong});
  EXPECT_FLOAT_EQ(x_after(4), 3);
  control(Call::set_rate, {.number = 2});
  EXPECT_FLOAT_EQ(x_after(1), 1);
  EXPECT_FLOAT_EQ(x_after(1.25), 1.5f);
  EXPECT_FLOAT_EQ(x_after(402), 2.5f);
  control(Call::set_wrap, {.word = static_cast<std::uint32_t>(Wrap::clamp)});
  EXPECT_FLOAT_EQ(x_after(0), 2.5f);
  EXPECT_FLOAT_EQ(x_after(5), 4);
}

TEST_P(Controls, AFadeIsAStraightLineFromWhereTheWeightIs) {
  control(Call::set_layer, {}, {.clip = 2, .weight = 0.2f});
  control(Call::set_weight, {.number = 1, .seconds = 4});
  EXPECT_NEAR(x_after(0), 20, 1e-4);
  EXPECT_NEAR(x_after(1), 40, 1e-4);
  control(Call::set_weight, {.number = 0, .seconds = 2});
  EXPECT_NEAR(x_after(0.5), 30, 1e-4);
  EXPECT_EQ(x_after(1.5), 0);
  control(Call::set_weight, {.number = 1, .seconds = 10});
  control(Call::set_weight, {.number = 0.5f});
  EXPECT_FLOAT_EQ(x_after(1), 50);
}

TEST_P(Controls, CrossFadesKeepTheTotalWeightHoweverOftenTheyAreInterrupted) {
  EXPECT_EQ(cross_fade({.clip = 1}, 0), 0);
  EXPECT_EQ(cross_fade({.clip = 2}, 2), 1);
  EXPECT_NEAR(x_after(0.5), 0.75 * 10 + 0.25 * 100, 1e-3);
  EXPECT_EQ(cross_fade({.clip = 3}, 1), 2);
  EXPECT_NEAR(x_after(0.5), 0.375 * 10 + 0.125 * 100 + 0.5 * 1000, 1e-3);
  EXPECT_EQ(cross_fade({.clip = 0, .playing = false}, 1), 3);
  EXPECT_NEAR(x_after(0.5), 0.1875 * 10 + 0.0625 * 100 + 0.25 * 1000, 1e-3);
  EXPECT_EQ(cross_fade({.clip = 1}, 1), 1) << "The lightest makes room.";
  EXPECT_NEAR(x_after(0), 0.1875 * 10 + 0.0625 * 100 + 0.25 * 1000, 1e-3);
  EXPECT_FLOAT_EQ(x_after(1), 10);
}

TEST_P(Controls, ACrossFadeLeavesAdditiveAndOtherwiseMaskedLayersAlone) {
  control(Call::set_layer, {.index = 0}, {.clip = 4, .weight = 0.5f});
  control(Call::set_layer, {.index = 1}, {.clip = 3, .mask = 0});
  control(Call::set_layer, {.index = 2}, {.clip = 1});
  EXPECT_EQ(cross_fade({.clip = 2, .weight = 0.5f}, 1), 3);
  EXPECT_EQ(cross_fade({.clip = 4, .mask = 0}, 1), UINT32_MAX) << "All four are in use.";
  EXPECT_FLOAT_EQ(x_after(1), 5000 + 500 + 50);
}

TEST_P(Controls, ALayerThatOneCrossFadeIsDoneWithServesAnyOther) {
  control(Call::set_layer, {.index = 0}, {.clip = 3, .weight = 0.5f, .mask = 0});
  for (std::uint32_t index = 1; index < max_layers; ++index) {
    EXPECT_EQ(cross_fade({.clip = 1, .weight = 0.5f}, 1), index);
    crowd.advance(1);
  }
  EXPECT_EQ(cross_fade({.clip = 2, .weight = 0.5f, .mask = 0}, 2), 1);
  EXPECT_FLOAT_EQ(x_after(0), 5 + 250) << "Nothing jumps.";
  EXPECT_FLOAT_EQ(x_after(1), 5 + 125 + 12.5f);

  // A layer whose weight the caller has set is the caller's again, even at zero.
  control(Call::set_weight, {.index = 2, .number = 0});
  EXPECT_EQ(cross_fade({.clip = 4}, 1), UINT32_MAX);
  crowd.advance(1);
  EXPECT_EQ(cross_fade({.clip = 4}, 1), 0);
}

TEST_P(Controls, RefuseBadArgumentsAndLeaveTheCharacterAndTheNextAsTheyWere) {
  const Character next = crowd.spawn(rig, origin, {held_at(2)}, {GetParam(), GetParam()});
  EXPECT_TRUE(control(Call::set_layer, {}, {.clip = 0, .time = 1}));
  std::vector<std::pair<Call, CallJob>> jobs{
      {Call::set_wrap, {.word = 3}},        {Call::set_rate, {.number = 1001}},  {Call::set_weight, {.number = -1}},
      {Call::set_weight, {.number = 2e6f}}, {Call::set_weight, {.seconds = -1}}, {Call::set_weight, {.seconds = 2e6f}}};
  std::vector<Layer> layers{{.clip = 5},    {.clip = 0x10000}, {.clip = UINT32_MAX - 1},
                            {.mask = 1},    {.mask = 0x100},   {.rate = -1001},
                            {.weight = -1}, {.wrap = Wrap{3}}, {.wrap = Wrap{128}}};
  for (const float bad : {NAN, -NAN, INFINITY, -INFINITY}) {
    for (const Call call : {Call::seek, Call::set_rate, Call::set_weight}) jobs.push_back({call, {.number = bad}});
    jobs.push_back({Call::set_weight, {.seconds = bad}});
    for (int at = 0; at < 12; ++at) {
      jobs.emplace_back(at % 2 == 0 ? Call::set_placement : Call::teleport, CallJob{}).second.matrix[at / 3][at % 3] =
          bad;
    }
    layers.insert(layers.end(), {{.clip = 1, .time = bad}, {.clip = 1, .rate = bad}, {.clip = 1, .weight = bad}});
    EXPECT_EQ(cross_fade({.clip = 1}, bad), UINT32_MAX);
  }
  // Layer 6 would be the next row's first.
  for (const std::uint32_t index : {max_layers, 6U, 0x80000000U, UINT32_MAX}) {
    for (const Call call :
         {Call::set_layer, Call::seek, Call::set_rate, Call::set_playing, Call::set_wrap, Call::set_weight}) {
      jobs.push_back({call, {.index = index}});
    }
  }
  for (std::size_t i = 0; i < jobs.size(); ++i) EXPECT_FALSE(control(jobs[i].first, jobs[i].second)) << "job " << i;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    EXPECT_FALSE(control(Call::set_layer, {}, layers[i])) << "layer " << i;
    EXPECT_EQ(cross_fade(layers[i], 0), UINT32_MAX) << "layer " << i;
  }
  EXPECT_EQ(x_after(0.5), 1.5f);
  EXPECT_EQ(crowd.read_pose_now(next).nodes[0], moved_by(2));
}

TEST_P(Controls, RefuseStaleHandles) {
  const Character gone = character;
  crowd.destroy(gone);
  const Character heir = crowd.spawn(rig, origin, {held_at(2)}, {GetParam(), GetParam()});
  for (const Character stale : {gone,
                                {},
                                {other_rig, 0, heir.generation},
                                {{rig.index, 2}, 0, heir.generation},
                                {{9999, 1}, 0, 1},
                                {rig, UINT32_MAX, 1}}) {
    character = stale;
    EXPECT_FALSE(control(Call::seek, {.number = 3}));
    EXPECT_FALSE(shaders.call(Call::contains, {stale}).word);
  }
  character = heir;
  EXPECT_EQ(x_after(0), 2);
  crowd.remove_rig(rig);
  EXPECT_FALSE(shaders.call(Call::contains, {heir}).word);
  crowd.remove_rig(other_rig);
  EXPECT_FALSE(shaders.call(Call::contains, {heir}).word);
}

using Ownership = CrowdTest;

TEST_F(Ownership, OnlyTheOwnerWritesEachHalf) {
  const RigId rig = crowd.add_rig(Rig(stopwatch(4)));
  const Character driven = crowd.spawn(rig, origin, {held_at(1)}, {.playback = on_gpu});
  const Character carried = crowd.spawn(rig, origin, {held_at(1)}, {.placement = on_gpu});
  constexpr auto refused = ErrorCode::invalid_state;
  EXPECT_TRUE(fails([&] { crowd.seek(driven, 0, 2); }, refused, {"GPU owns the playback", "set_owners"}));
  EXPECT_TRUE(fails([&] { (void)crowd.node_matrix(driven, 0); }, refused, {"playback"}));
  EXPECT_TRUE(fails([&] { (void)crowd.layers(driven); }, refused));
  EXPECT_TRUE(fails([&] { (void)crowd.root_motion(driven); }, refused));
  EXPECT_TRUE(fails([&] { crowd.teleport(carried, origin); }, refused, {"GPU owns the placement"}));
  EXPECT_TRUE(fails([&] { (void)crowd.placement(carried); }, refused));
  EXPECT_FALSE(shaders.try_call(Call::set_placement, {.character = driven, .matrix = moved_by(99)}));
  EXPECT_FALSE(shaders.try_call(Call::seek, {.character = carried, .number = 2}));

  // What the CPU uploads to one half leaves what the GPU wrote to the other.
  shaders.call(Call::seek, {.character = driven, .number = 3});
  shaders.call(Call::set_placement, {.character = carried, .matrix = moved_by(20)});
  crowd.set_placement(driven, moved_by(10));
  crowd.seek(carried, 0, 2);
  EXPECT_EQ(crowd.read_pose_now(driven).nodes[0][3].x, 13);
  EXPECT_EQ(crowd.read_pose_now(carried).nodes[0][3].x, 22);

  crowd.destroy(driven);
  const Character heir = crowd.spawn(rig);
  EXPECT_EQ(crowd.owners(heir), Owners{});
  EXPECT_FALSE(shaders.try_call(Call::seek, {heir}));
}

TEST_F(Ownership, ChangesHandsWithoutAJump) {
  const Character character = crowd.spawn(crowd.add_rig(Rig(stopwatch(4))), origin, {{.clip = 0}});
  crowd.advance(1);
  crowd.set_owners(character, {on_gpu, on_gpu});
  shaders.call(Call::set_rate, {.character = character, .number = 0.5f});
  shaders.call(Call::set_placement, {.character = character, .matrix = moved_by(10)});
  crowd.advance(1);
  crowd.set_owners(character, {});
  EXPECT_EQ(crowd.layers(character)[0].time, 1.5);
  EXPECT_EQ(crowd.placement(character), moved_by(10));
  crowd.set_rate(character, 0, 1);
  crowd.advance(1);
  EXPECT_EQ(crowd.read_pose_now(character).nodes[0][3].x, 12.5f);
}

}  // namespace
}  // namespace throng::test
