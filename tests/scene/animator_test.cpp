#include <cmath>

#include "scene/fixture.hpp"

namespace play {
namespace {

class Animators : public EitherSide {
 protected:
  void order(Verb verb, float number = 0, std::uint32_t clip = 0) {
    world.run(kernels::obey, side, crowd, Order{verb, clip, number});
  }

  const Side owner = side;
};
INSTANTIATE_TEST_SUITE_P(On, Animators, ::testing::Values(on_cpu, on_gpu), side_name);

TEST_P(Animators, StartSeekRetimeAndFadeClips) {
  world.spawn_many(5000, Seen{}, Actor{arm, {}, owner});
  const Entity actor = world.select<Actor>().back();
  order(Verb::start);
  EXPECT_EQ(world.get<Seen>(actor).first_layer.clip, Cue::none) << "there is no character before a sync point";
  frame();

  order(Verb::start, 2, rise);
  frame(1);
  EXPECT_TRUE(near(fingertip(actor), {2, 3, 0}));
  order(Verb::seek, 6);
  order(Verb::set_rate, 2);
  frame(1);
  EXPECT_TRUE(near(fingertip(actor), {2, 8, 0}));
  order(Verb::clamp);
  frame(3);
  EXPECT_TRUE(near(fingertip(actor), {2, 10, 0}));
  order(Verb::seek, 8);
  order(Verb::pause);
  order(Verb::fade_out, 4);
  frame(1);
  EXPECT_TRUE(near(fingertip(actor), {2, 6, 0}));

  order(Verb::nothing);
  const Cue seen = world.get<Seen>(actor).first_layer;
  EXPECT_EQ(std::tuple(seen.clip, seen.rate, bool{seen.playing}, seen.wrap, seen.mask),
            std::tuple(std::uint32_t{rise}, 2.0f, false, Wrap::clamp, Cue::none));
  EXPECT_NEAR(seen.time, 8, 1e-5);
  EXPECT_NEAR(seen.weight, 0.75, 1e-5);

  order(Verb::start, 4, rise);
  order(Verb::cross_fade, 4, drift);
  frame(1);
  EXPECT_EQ(world.get<Seen>(actor).taken, 1u);
  EXPECT_TRUE(near(fingertip(actor), {2, 5 * 0.75f, 0.25f}));
}

TEST_F(Stage, AnInterpretedAnimatorDoesWhatACompiledOneDoes) {
  const auto play = [this](bool exact_floats) {
    World own(gpu, {.exact_floats = exact_floats});
    Crowd cast(gpu);
    Model walker = model;
    walker.root_motion = RootMotion{.node = base};
    const RigId rig = cast.add_rig(Rig(walker));
    const Scene staged(own, cast);
    own.spawn_many(3, LocalTransform{}, Seen{}, Actor{rig, {.clip = drift}});
    own.step();
    std::vector<float> seen;
    for (std::uint32_t verb = 0; verb <= static_cast<std::uint32_t>(Verb::nothing); ++verb) {
      own.run(kernels::obey, on_cpu, cast, Order{static_cast<Verb>(verb), drift, 0.25f * static_cast<float>(verb + 1)});
      cast.advance(0.5);
      own.run(kernels::roam, on_cpu, cast);
      own.each([&](const Seen& each, const LocalTransform& place) {
        const Cue& cue = each.first_layer;
        seen.insert(seen.end(),
                    {cue.time, cue.rate, cue.weight, cue.playing ? 1.0f : 0.0f, static_cast<float>(cue.wrap),
                     static_cast<float>(each.taken), static_cast<float>(each.events), place.translation.z});
      });
    }
    return seen;
  };
  const std::vector<float> compiled = play(false);
  EXPECT_GT(compiled.back(), 0);
  EXPECT_THAT(play(true), ::testing::Pointwise(::testing::FloatEq(), compiled));
}

TEST_P(Animators, TakeRootMotionAndEventsAcrossLoopEnds) {
  Model walker = model;
  walker.root_motion = RootMotion{.node = base};
  const quat facing_x = glm::angleAxis(glm::radians(90.0f), vec3(0, 1, 0));
  const Entity actor = world.spawn(LocalTransform{.rotation = facing_x}, Seen{},
                                   Actor{crowd.add_rig(Rig(walker), {.history = true}), {.clip = drift}, owner});
  frame();
  world.add_system("roam", kernels::roam, side, crowd);
  for (int step = 0; step < 8; ++step) frame(3, side);
  EXPECT_TRUE(near(position(actor), {24, 0, 0}));
  EXPECT_TRUE(near(fingertip(actor), {24, 0, -2}));
  EXPECT_EQ(world.get<Seen>(actor).events, 3u);
}

TEST_P(Animators, GetNothingFromBeforeTheirCharacterWasMade) {
  Model walker = model;
  walker.root_motion = RootMotion{.node = base};
  const Entity actor =
      world.spawn(LocalTransform{}, Seen{}, Actor{crowd.add_rig(Rig(walker)), {.clip = drift, .time = 1}, owner});
  crowd.advance(1);
  world.sync();
  world.run(kernels::roam, side, crowd);
  EXPECT_TRUE(near(world.get<LocalTransform>(actor).translation, {0, 0, 0}));
  EXPECT_EQ(world.get<Seen>(actor).events, 0u) << "the footfall at 0.5 s lies before its start";
}

TEST_P(Animators, RefuseTheOtherSidesCharactersAndBadNumbers) {
  const auto is_refused = [&](Verb verb, std::uint32_t clip, float number = 1) {
    return !throng::detail::attempt([&] {
      order(verb, number, clip);
      gpu.wait();
      order(Verb::nothing);
    });
  };
  const Entity actor = world.spawn(Seen{}, Actor{arm, held(rise, 3), owner});
  frame();
  EXPECT_FALSE(is_refused(Verb::pause, 0));
  EXPECT_TRUE(fails([&] { order(Verb::start, 1, 99), gpu.wait(); }, ErrorCode::out_of_range,
                    {"obey", "clip 99, but there are 7"}));
  for (const Verb verb :
       {Verb::start, Verb::seek, Verb::set_rate, Verb::fade_out, Verb::cross_fade, Verb::weigh, Verb::listen}) {
    for (const float bad : {NAN, INFINITY, -INFINITY})
      EXPECT_TRUE(is_refused(verb, drift, bad)) << static_cast<int>(verb) << ' ' << bad;
  }
  world.edit<Actor>(actor).playback = owner == on_cpu ? on_gpu : on_cpu;
  frame();
  EXPECT_TRUE(is_refused(Verb::seek, 0));
  frame();
  EXPECT_TRUE(near(fingertip(actor), {2, 3, 0}));
}

}  // namespace
}  // namespace play
