#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "throng/anim/culler.hpp"
#include "throng/kernel/array.hpp"

#include "ecs/snapshot/container.hpp"
#include "scene/fixture.hpp"

namespace play {
namespace {

/// The arm with names, and with root motion along z. Its hand is `reach` from its base.
Model named_arm(std::string name, float reach) {
  Model model = arm_model();
  model.name = std::move(name);
  model.nodes[hand].rest.translation.x = reach;
  const std::array names{"rise", "drift", "turn", "grow", "home", "nudge", "swell"};
  for (std::size_t clip = 0; clip < names.size(); ++clip) model.clips[clip].name = names[clip];
  model.root_motion = RootMotion{.node = base, .axes = {false, false, true}, .rotation = false};
  return model;
}

Model with_clips_reversed(Model model) {
  std::ranges::reverse(model.clips);
  return model;
}

struct Encore {
  Cue cue;
};
THRONG_FIELDS(Encore, cue);

struct Understudy {
  RigId rig;
  void save(SnapshotWriter& writer) const { writer.write(rig); }
  static Understudy load(SnapshotReader& reader) { return {reader.read<RigId>()}; }
};
THRONG_COMPONENT(Understudy);

namespace audio {
struct Cue {
  std::uint32_t clip = 0;
  std::uint32_t mask = 0;
};
THRONG_FIELDS(Cue, clip, mask);
}  // namespace audio

struct Jingle {
  audio::Cue cue;
};
THRONG_FIELDS(Jingle, cue);

/// A game as one process has it.
struct Theatre {
  Theatre() = default;
  explicit Theatre(std::initializer_list<Model> models) {
    for (const Model& model : models) rigs.push_back(crowd.add_rig(Rig(model), {.history = true}));
    world.component<Understudy>();
  }

  void frame(double seconds) {
    gpu.begin_frame();
    world.sync();
    crowd.advance(seconds);
    world.step();
    scene.update(on_gpu);
    gpu.end_frame();
  }
  [[nodiscard]] Character character(Entity entity) const { return world.get<Character>(entity); }
  [[nodiscard]] const Rig& rig_of(Entity entity) const { return crowd.rig(world.get<Actor>(entity).rig); }
  vec3 hand_of(Entity entity) { return crowd.read_pose_now(character(entity)).nodes[hand][3]; }

  Context& gpu = shared_context();
  World world{gpu};
  Crowd crowd{gpu};
  Scene scene{world, crowd};
  std::vector<RigId> rigs;
};

class SavedCrowds : public ::testing::TestWithParam<Side> {};
INSTANTIATE_TEST_SUITE_P(Sides, SavedCrowds, ::testing::Values(on_cpu, on_gpu), side_name);

}  // namespace

TEST_P(SavedCrowds, GoOnAsTheOriginalInTheMiddleOfInterruptedFades) {
  const Side side = GetParam();
  const auto order = [side](Theatre& theatre, Entity entity, const char* clip, float seconds) {
    const Order fade{Verb::cross_fade, *theatre.rig_of(entity).find_clip(clip), seconds};
    theatre.world.run(kernels::obey, side, theatre.crowd, fade);
    theatre.world.set(entity, Seen{});
  };
  Theatre original{named_arm("knight", 1), named_arm("orc", 3)};
  original.world.add_system("roam", kernels::roam, side, original.crowd);
  const Entity gone = original.world.spawn(Actor{original.rigs[0]});
  const Entity knight = original.world.spawn(at(0, 0, 0), Seen{}, Actor{original.rigs[0], {.clip = rise}, side});
  const Entity sword = original.world.spawn(at(0, 0, 0), Parent{knight}, Socket{hand});
  original.world.spawn(at(5, 0, 0), Actor{original.rigs[1], {.clip = turn}}, Understudy{original.rigs[1]});
  original.frame(0.3);
  original.world.destroy(gone);
  for (const char* clip : {"turn", "grow", "rise", "home", "drift"}) {
    original.frame(0.1);
    order(original, knight, clip, 2);
  }
  original.frame(0.1);
  const std::vector<std::byte> saved = original.world.save();

  const auto go_on = [&](Theatre& theatre) {
    std::vector<std::uint64_t> hashes{theatre.world.hash()};
    std::vector<vec3> places;
    const Entity late = theatre.world.spawn(Actor{theatre.world.get<Actor>(knight).rig});
    for (int i = 0; i < 4; ++i) {
      theatre.frame(0.25);
      if (i == 1) order(theatre, knight, "turn", 1);
      hashes.push_back(theatre.world.hash());
      places.insert(places.end(), {theatre.world.get<WorldTransform>(sword).matrix[3], theatre.hand_of(knight)});
    }
    EXPECT_EQ(theatre.rig_of(knight).name(), "knight");
    EXPECT_EQ(std::pair(theatre.character(late).row, theatre.character(late).generation), std::pair(0u, 3u));
    return std::pair(hashes, places);
  };
  const auto expected = go_on(original);
  EXPECT_GT(glm::distance(expected.second.front(), expected.second.back()), 0.1f);
  original.world.load(saved);
  EXPECT_EQ(go_on(original), expected);

  Theatre other{named_arm("troll", 2), named_arm("orc", 3), with_clips_reversed(named_arm("knight", 1))};
  other.world.add_system("roam", kernels::roam, side, other.crowd);
  other.world.spawn(Actor{other.rigs[0]});
  other.frame(7);
  other.world.load(saved);
  EXPECT_EQ(other.crowd.size(), 2u);
  EXPECT_EQ(other.world.get<Understudy>(other.world.select<Understudy>().at(0)).rig, other.rigs[1]);
  EXPECT_EQ(go_on(other), expected);
}

TEST(SavedCrowd, TellsOfTheLastAdvanceThoughItWasSteeredSince) {
  Theatre original{named_arm("knight", 1)};
  const Character extra = original.crowd.spawn(original.rigs[0], glm::mat4(1), {{.clip = drift, .time = 0.25}});
  original.crowd.advance(0.5);
  original.crowd.set_layer(extra, 0, {.clip = rise, .time = 2});
  Theatre loaded{named_arm("knight", 1)};
  loaded.world.load(original.world.save());
  EXPECT_TRUE(near(loaded.crowd.root_motion(extra).translation, {0, 0, 0.5f}));
  int footfalls = 0;
  loaded.crowd.each_event(extra, [&](const PassedEvent& /*event*/) { ++footfalls; });
  EXPECT_EQ(footfalls, 1);
  loaded.crowd.advance(1);
  EXPECT_EQ(loaded.crowd.layers(extra)[0].time, 3);
  EXPECT_TRUE(near(loaded.crowd.root_motion(extra).translation, {0, 0, 0}));
}

TEST_P(SavedCrowds, GiveAKernelTheRootMotionOfTheLastAdvanceThoughOneHasSteeredSince) {
  const Side side = GetParam();
  Theatre original{named_arm("knight", 1)};
  const Entity knight = original.world.spawn(at(0, 0, 0), Seen{}, Actor{original.rigs[0], {.clip = drift}, side});
  original.frame(0);
  original.crowd.advance(0.75);
  original.world.run(kernels::obey, side, original.crowd, Order{Verb::start, rise});
  Theatre loaded{named_arm("knight", 1)};
  loaded.world.load(original.world.save());
  EXPECT_EQ(loaded.world.hash(), original.world.hash());
  loaded.world.run(kernels::roam, side, loaded.crowd);
  EXPECT_TRUE(near(loaded.world.get<LocalTransform>(knight).translation, {0, 0, 0.75f}));
}

TEST(SavedCrowd, HasItsSavedPoseAndPlaceAsTheNextFramesHistory) {
  Theatre original{named_arm("knight", 1)};
  const Entity knight = original.world.spawn(at(0, 0, 1), Actor{original.rigs[0], {.clip = rise}});
  original.frame(2);
  Theatre loaded{named_arm("knight", 1)};
  loaded.world.load(original.world.save());
  loaded.gpu.begin_frame();
  loaded.crowd.advance(1);
  loaded.world.set(knight, at(0, 0, 5));
  loaded.scene.update(on_gpu);
  Skinner skinner(loaded.crowd, loaded.rigs[0], {.previous_positions = true});
  skinner.skin(std::array{loaded.character(knight)});
  const Vertices drawn = skinner.read_now(0);
  loaded.gpu.end_frame();
  EXPECT_TRUE(near(drawn.positions[1], {2, 3, 5}));
  EXPECT_TRUE(near(drawn.previous_positions[1], {2, 2, 1}));
}

TEST(SavedCrowd, MatchesRigsByContentOrNameAndRefusesAnyOther) {
  Theatre original{named_arm("knight", 1), named_arm("unused", 9)};
  const Entity knight = original.world.spawn(Actor{original.rigs[0], {.clip = rise}});
  const SharedArray<RigId> roster(original.world, "roster", 1, original.rigs[0]);
  original.frame(12);
  const std::vector<std::byte> saved = original.world.save();

  Theatre renamed{named_arm("orc", 3), named_arm("paladin", 1)};
  renamed.world.load(saved);
  EXPECT_EQ(renamed.rig_of(knight).name(), "paladin");
  EXPECT_EQ(SharedArray<RigId>(renamed.world, "roster", 1).get(0), renamed.rigs[1]);

  Model longer = named_arm("knight", 2);
  longer.clips[rise].channels[0].curve = {.times = {0, 20}, .values = {0, 0, 0, 0, 20, 0}};
  Theatre edited{named_arm("orc", 3), longer};
  edited.world.load(saved);
  EXPECT_TRUE(near(edited.hand_of(knight), {2, 2, 0}));

  Theatre lacking{named_arm("orc", 3)};
  const Entity orc = lacking.world.spawn(Actor{lacking.rigs[0], {.clip = rise}});
  lacking.frame(1);
  const std::uint64_t before = lacking.world.hash();
  EXPECT_TRUE(fails([&] { lacking.world.load(saved); }, ErrorCode::unsupported, {"rig 'knight'"}));
  EXPECT_EQ(lacking.world.hash(), before);
  EXPECT_EQ(lacking.crowd.layers(lacking.character(orc))[0].time, 1);
  lacking.world.load(saved, {.rename = {{"rig 'knight'", "rig 'orc'"}}});
  EXPECT_TRUE(near(lacking.hand_of(knight), {3, 2, 0}));
}

TEST(SavedCrowd, RefusesAClipOrANodeThatIsGoneAndACueThatItCannotPlace) {
  Theatre original{named_arm("knight", 1), named_arm("orc", 3)};
  const Entity knight = original.world.spawn(Actor{original.rigs[0], {.clip = swell}});
  original.frame(0.5);
  Model fewer = named_arm("knight", 1);
  fewer.clips.pop_back();
  Theatre lacking{fewer};
  EXPECT_TRUE(fails([&] { lacking.world.load(original.world.save()); }, ErrorCode::unsupported, {"clip 'swell'"}));
  lacking.world.load(original.world.save(), {.drop = {"clip 'swell'"}});
  EXPECT_FALSE(lacking.crowd.layers(lacking.character(knight))[0].clip);

  Model swapped = named_arm("knight", 1);
  std::swap(swapped.nodes[base].name, swapped.nodes[hand].name);
  EXPECT_TRUE(fails([&] { Theatre{swapped}.world.load(original.world.save()); }, ErrorCode::unsupported, {"node 0"}));

  original.world.add(knight, Encore{{.clip = rise}});
  Theatre one{with_clips_reversed(named_arm("knight", 1))};
  one.world.load(original.world.save());
  EXPECT_EQ(one.world.get<Encore>(knight).cue.clip, 6u);
  Theatre both{with_clips_reversed(named_arm("knight", 1)), named_arm("orc", 3)};
  EXPECT_TRUE(fails([&] { both.world.load(original.world.save()); }, ErrorCode::unsupported, {"Cue with no RigId"}));
}

TEST(SavedCrowd, NeedsItsSceneFirstAndToItself) {
  Theatre original{named_arm("knight", 1)};
  const Entity knight = original.world.spawn(Actor{original.rigs[0], {.clip = rise}});
  original.frame(1);
  World early(original.gpu);
  early.load(original.world.save());
  EXPECT_TRUE(fails([&] { Scene(early, original.crowd); }, ErrorCode::invalid_state, {"before loading"}));

  World second(original.gpu);
  Scene scene(second, original.crowd);
  EXPECT_TRUE(fails([&] { second.load(original.world.save()); }, ErrorCode::unsupported, {"another scene"}));
  second.load(original.world.save(), {.drop = {"the crowd"}});
  scene.update(on_gpu);
  EXPECT_EQ(original.crowd.layers(second.get<Character>(knight))[0].time, 0);
  EXPECT_EQ(original.crowd.layers(original.character(knight))[0].time, 1);
}

TEST(SavedCrowd, GoesWithAWorldWhoseKernelTakesItThoughThereIsNoScene) {
  World world(shared_context());
  std::optional<Crowd> crowd(std::in_place, shared_context());
  crowd->add_rig(Rig(named_arm("orc", 3)));
  const RigId rig = crowd->add_rig(Rig(named_arm("knight", 1)));
  const Entity knight = world.spawn(crowd->spawn(rig, glm::mat4(1), {{.clip = rise}}), Seen{});
  world.run(kernels::obey, on_cpu, *crowd, Order{Verb::set_rate, 0, 2});
  crowd->advance(1);
  const std::vector<std::byte> saved = world.save();
  crowd->advance(3);
  world.load(saved);
  EXPECT_EQ(crowd->layers(world.get<Character>(knight))[0].time, 2);

  World early(shared_context());
  early.load(saved);
  Crowd other_crowd(shared_context());
  const RigId other_rig = other_crowd.add_rig(Rig(named_arm("knight", 1)));
  EXPECT_TRUE(fails([&] { early.add_system("roam", kernels::roam, on_cpu, other_crowd); }, ErrorCode::invalid_state,
                    {"save_with(world, crowd)"}));
  World other(shared_context());
  save_with(other, other_crowd);
  other.load(saved);
  EXPECT_EQ(other.get<Character>(knight).rig, other_rig);
  EXPECT_EQ(other_crowd.layers(other.get<Character>(knight))[0].time, 2);

  Theatre theatre{named_arm("knight", 1)};
  theatre.world.spawn(Actor{theatre.rigs[0]});
  theatre.frame(0);
  EXPECT_TRUE(fails([&] { other.load(theatre.world.save()); }, ErrorCode::unsupported, {"no scene"}));
  crowd.reset();
  EXPECT_LT(world.save().size(), saved.size()) << "A crowd that has ended is no part of it.";
}

TEST(SavedCrowd, ThatIsDroppedOrKeptStillSaysWhichRigWasWhich) {
  Theatre original{named_arm("knight", 1), named_arm("archer", 3)};
  const Entity knight = original.world.spawn(Actor{original.rigs[0], {.clip = rise}});
  original.frame(1);
  for (const LoadOptions& options : {LoadOptions{.drop = {"the crowd"}}, LoadOptions{.keep = {"the crowd"}}}) {
    Theatre loaded{named_arm("archer", 3), with_clips_reversed(named_arm("knight", 1))};
    loaded.world.load(original.world.save(), options);
    loaded.frame(0);
    loaded.frame(2);
    EXPECT_EQ(loaded.rig_of(knight).name(), "knight");
    EXPECT_TRUE(near(loaded.hand_of(knight), {1, 2, 0}));
  }
}

TEST(SavedCrowd, TellsApartVariantsOfOneModelWithOneName) {
  Model plain = named_arm("knight", 1);
  plain.materials = {{}};
  plain.images = {{.width = 1, .height = 1, .pixels = {0, 0, 0, 255}}};
  std::vector<Model> variants(7, plain);
  variants[0].root_motion.reset();
  variants[1].root_motion->axes.x = true;
  variants[2].skins[0].inverse_bind_matrices[1][3].y = 1;
  variants[3].meshes[0].primitives[0].joints = {1, 0};
  variants[4].meshes[0].primitives[0].morph_targets[0].positions[1].x = 1;
  variants[5].materials[0].base_colour.x = 0;
  variants[6].images[0].pixels[0] = 9;
  for (std::size_t i = 0; i < variants.size(); ++i) {
    Theatre original{plain, variants[i]};
    const Entity holder = original.world.spawn(Understudy{original.rigs[0]});
    Theatre loaded{variants[i], plain};
    loaded.world.load(original.world.save());
    EXPECT_EQ(loaded.world.get<Understudy>(holder).rig, loaded.rigs[1]) << i;
  }
}

TEST(SavedCrowd, LeavesAProgramsOwnCueAlone) {
  Theatre original{named_arm("knight", 1)};
  const Entity entity = original.world.spawn(Jingle{{.clip = rise}}, Encore{{.clip = rise}});
  Theatre loaded{with_clips_reversed(named_arm("knight", 1))};
  loaded.world.load(original.world.save());
  EXPECT_EQ(loaded.world.get<Jingle>(entity).cue.clip, rise);
  EXPECT_EQ(loaded.world.get<Encore>(entity).cue.clip, 6u);
}

TEST(SavedCrowd, DrawsACharacterWhoseNodesWereAskedForWithNoInterval) {
  const CullerOptions paced{.levels = {{.pose_interval = 4}}};
  for (const RigOptions& options : {RigOptions{}, RigOptions{.max_posed = 1}}) {
    Theatre theatre;
    const RigId rig = theatre.crowd.add_rig(Rig(arm_model()), options);
    std::array<Character, 3> characters;
    for (Character& character : characters) character = theatre.crowd.spawn(rig, glm::mat4(1), {{.clip = rise}});
    Culler culler(theatre.crowd, rig, paced);
    Skinner skinner(theatre.crowd, rig);
    const auto next_heights = [&] {
      theatre.gpu.begin_frame();
      theatre.crowd.advance(1);
      culler.cull({});
      theatre.crowd.pose();
      skinner.skin(characters);
      const vec3 heights{skinner.read_now(0).positions[0].y, skinner.read_now(1).positions[0].y,
                         skinner.read_now(2).positions[0].y};
      theatre.gpu.end_frame();
      return heights;
    };
    // A pose comes between the first question and the save, and none after the second.
    (void)theatre.crowd.node_matrix(characters[0], hand);
    next_heights();
    (void)theatre.crowd.node_matrix(characters[1], hand);
    theatre.world.load(theatre.world.save());
    int stale_frames = 0;
    for (const float time : {2.0f, 3.0f, 4.0f, 5.0f}) {
      const vec3 heights = next_heights();
      EXPECT_NEAR(heights.x, time, 1e-4);
      EXPECT_NEAR(heights.y, time, 1e-4);
      stale_frames += heights.z < time - 0.5f ? 1 : 0;
    }
    EXPECT_GE(stale_frames, 2) << "The third keeps its interval.";
  }
}

TEST(SavedCrowd, ThatIsDamagedIsRefusedOrSound) {
  Theatre theatre{arm_model()};
  const Entity actor = theatre.world.spawn(Actor{theatre.rigs[0], {.clip = drift}});
  theatre.frame(1);
  theatre.crowd.cross_fade(theatre.character(actor), {.clip = rise}, 1);
  const std::vector<std::byte> good = theatre.world.save();
  const std::string_view text(reinterpret_cast<const char*>(good.data()), good.size());
  int refusals = 0;
  for (std::size_t at = text.find("the crowd"); at < good.size(); at += 11) {
    std::vector<std::byte> bad = good;
    bad[at] ^= std::byte{0x81};
    detail::ecs::seal_snapshot(bad);
    const std::uint64_t before = theatre.world.hash();
    if (!theatre.world.try_load(bad)) {
      ++refusals;
      ASSERT_EQ(theatre.world.hash(), before);
    }
    (void)theatre.scene.try_update(on_gpu);
  }
  EXPECT_GT(refusals, 5);
}

}  // namespace play
