#include "throng/anim/culler.hpp"

#include <algorithm>
#include <set>

#include <glm/ext/matrix_clip_space.hpp>

#include "throng/mirror/transfer.hpp"

#include "anim/crowd_fixture.hpp"

namespace throng::test {
namespace {

using Words = std::vector<std::uint32_t>;

/// A point that goes from x = 0 to 16 in as many seconds, so that its sphere has its centre at 8 and a radius of 8.
class Culling : public CrowdTest {
 protected:
  Culling() { gpu.begin_frame(); }

  /// Sees x from `left` to `right`, and 1,000 to either side and down -z, from the origin.
  static CullView seeing(float left, float right) { return {glm::orthoRH_ZO(left, right, -1e3f, 1e3f, -1.0f, 1e3f)}; }

  static Words words_of(const Buffer& buffer, std::size_t count) {
    Words words(count);
    read_now(buffer, std::as_writable_bytes(std::span(words)));
    return words;
  }

  static Words sorted_rows(const Culler& culler) {
    Words rows = words_of(culler.rows(), words_of(culler.counts(), culler.counts().size() / 4).back());
    std::ranges::sort(rows);
    return rows;
  }

  Rig point{moving_point(16)};
};

TEST_F(Culling, ListsTheVisibleByLevelAndFillsInTheDraws) {
  const RigId rig = crowd.add_rig(point);
  Culler culler(crowd, rig,
                {.levels = {{}, {50}, {200}}, .draws = {{2, 30, 6, -4}, {0, 90}, {1, 60}}, .body = {{0, 0, 0}, 1}});
  culler.cull(seeing(0, 1));
  EXPECT_EQ(words_of(culler.counts(), 4), Words(4, 0));

  std::array<std::set<std::uint32_t>, 3> expected;
  std::vector<Character> doomed;
  for (int i = 0; i < 3000; ++i) {
    const glm::vec3 place(static_cast<float>(make.below(400)) - 200.5f, 0, -make.between(0, 900));
    const float scale = i % 2 == 0 ? 1 : 2;
    const Character character = crowd.spawn(rig, to_matrix({.translation = place, .scale = glm::vec3(scale)}));
    const float away = glm::distance(place, {0, 30, 0}) / scale - 1;
    if (i % 7 == 0) {
      doomed.push_back(character);
    } else if (place.x + 16 * scale > -100 && place.x < 100) {
      expected[away > 400 ? 2 : (away > 100 ? 1 : 0)].insert(character.row);
    }
  }
  for (const Character character : doomed) crowd.destroy(character);
  culler.cull({seeing(-100, 100).view_projection, {0, 30, 0}, 2});

  const auto [near, middle, far] = std::array<std::uint32_t, 3>{static_cast<std::uint32_t>(expected[0].size()),
                                                                static_cast<std::uint32_t>(expected[1].size()),
                                                                static_cast<std::uint32_t>(expected[2].size())};
  ASSERT_EQ(words_of(culler.counts(), 4), Words({near, middle, far, near + middle + far}));
  const Words rows = words_of(culler.rows(), near + middle + far);
  for (auto first = rows.begin(); const std::set<std::uint32_t>& level : expected) {
    EXPECT_GT(level.size(), 50);
    const auto end = first + std::ssize(level);
    EXPECT_EQ(std::set(std::exchange(first, end), end), level);
  }
  EXPECT_EQ(words_of(culler.draws(), 15),
            Words({30, far, 6, -4U, near + middle, 90, near, 0, 0, 0, 60, middle, 0, 0, near}));
}

TEST_F(Culling, ByPosedBoundsKeepsOnlyThoseWhosePoseIsInView) {
  const RigId rig = crowd.add_rig(point);
  for (const double time : {1.0, 8.0, 15.0}) crowd.spawn(rig, origin, {held_at(time)});
  crowd.pose();
  crowd.spawn(rig, origin, {held_at(1)});
  Culler loose(crowd, rig);
  Culler tight(crowd, rig, {.posed_bounds = true});
  loose.cull(seeing(6, 10));
  tight.cull(seeing(6, 10));
  EXPECT_EQ(sorted_rows(loose), Words({0, 1, 2, 3}));
  EXPECT_EQ(sorted_rows(tight), Words({1, 3})) << "The last has no pose yet.";
}

TEST_F(Culling, FarCharactersArePosedLessOftenAndTheirHistoryStaysTrue) {
  const RigId rig = crowd.add_rig(point, {.history = true});
  const Character near = crowd.spawn(rig, origin, {{.clip = 0}});
  const Character far = crowd.spawn(rig, moved_by(0, 0, -500), {{.clip = 0}});
  Culler culler(crowd, rig, {.levels = {{}, {100, 4}}});
  float shown = 0;
  std::vector<float> updates;
  for (int frame = 0; frame <= 12; ++frame) {
    culler.cull(seeing(-50, 50));
    crowd.pose();
    const std::vector<Sighting> seen = shaders.probe(rig);
    EXPECT_EQ(seen[near.row].position.x, frame);
    EXPECT_EQ(seen[far.row].previous_position.x, shown);
    if (std::exchange(shown, seen[far.row].position.x) != shown) updates.push_back(shown);
    next_frame();
    crowd.advance(1);
  }
  ASSERT_EQ(updates.size(), 3);
  EXPECT_EQ(updates, std::vector({updates[0], updates[0] + 4, updates[0] + 8}));

  next_frame();
  crowd.pose();
  EXPECT_EQ(shaders.probe(rig)[far.row].position.x, 13) << "With no culling, the interval lapses.";
}

TEST_F(Culling, APoseBudgetGoesToTheVisibleAndBoundsMemory) {
  const Model model = make.character(100);
  const Rig large(model);
  const std::uint64_t at_first = gpu.memory().used_bytes;
  const RigId rig = crowd.add_rig(large, {.max_posed = 40});
  const float spacing = 4 * (large.bounds().radius + glm::length(large.bounds().centre));
  const auto layers_of = [](std::size_t i) { return std::array{held_at(0.0001 * i)}; };
  std::vector<Character> characters;
  characters.reserve(10'000);
  for (std::size_t i = 0; i < 10'000; ++i) characters.push_back(crowd.spawn(rig, moved_by(spacing * i), layers_of(i)));
  Culler culler(crowd, rig);
  Culler mirror(crowd, rig);
  const auto posed_when_seeing = [&](float first, float end) {
    next_frame();
    culler.cull(seeing(spacing * (first - 0.5f), spacing * (end - 0.5f)));
    mirror.cull(seeing(spacing * 8999.5f, spacing * 9000.5f));
    crowd.pose();
    Words posed;
    for (const Sighting& seen : shaders.probe(rig)) {
      if (seen.posed != 0) posed.push_back(seen.character.row);
    }
    return posed;
  };
  const auto rows_from = [](std::uint32_t first, std::uint32_t end) {
    Words rows;
    while (first < end) rows.push_back(first++);
    rows.push_back(9000);
    return rows;
  };
  EXPECT_EQ(posed_when_seeing(0, 39), rows_from(0, 39));
  EXPECT_LT(gpu.memory().used_bytes - at_first, 10'000 * large.memory().per_character / 4);
  EXPECT_EQ(posed_when_seeing(5000, 5039), rows_from(5000, 5039));
  EXPECT_EQ(posed_when_seeing(4000, 6000), rows_from(4000, 6000)) << "The room grows within the frame.";
  crowd.destroy(characters[5020]);
  characters[5020] = crowd.spawn(rig, moved_by(spacing * 5020), layers_of(5020));
  EXPECT_EQ(posed_when_seeing(5010, 5049), rows_from(5010, 5049));
  for (const std::size_t i : {5010, 5020, 5048, 9000}) {
    const glm::dmat4 joint = reference_pose(model, layers_of(i)).nodes[model.skins[0].joints[7]];
    EXPECT_TRUE(is_near(crowd.read_skin_matrices_now(characters[i], 0)[7],
                        joint * glm::dmat4(model.skins[0].inverse_bind_matrices[7]), 1e-4));
  }
  EXPECT_TRUE(fails([&] { (void)crowd.read_pose_now(characters[0]); }, ErrorCode::invalid_state, {"max_posed"}));
}

TEST_F(Culling, GrowingRoomKeepsHistoryAndServesAViewThatIsCulledAfterPosing) {
  const RigId rig = crowd.add_rig(point, {.history = true, .max_posed = 1});
  for (const float x : {0.0f, 100.0f, 200.0f}) crowd.spawn(rig, moved_by(x), {{.clip = 0}});
  Culler culler(crowd, rig);
  culler.cull(seeing(0, 20));
  crowd.pose();
  next_frame();
  crowd.advance(1);
  culler.cull(seeing(0, 120));
  crowd.pose();
  culler.cull(seeing(200, 220));
  const std::vector<Sighting> seen = shaders.probe(rig);
  EXPECT_EQ(seen[0].previous_position.x, 0);
  for (const std::uint32_t row : {0U, 1U, 2U}) EXPECT_EQ(seen[row].position.x, 100 * row + 1);
}

TEST_F(Culling, ViewsThatAreCulledAfterPosingKeepTheirHistory) {
  for (const bool first_is_early : {false, true}) {
    const RigId rig = crowd.add_rig(point, {.history = true, .max_posed = 2, .max_posed_grows = first_is_early});
    for (const float x : {0.0f, 100.0f, 200.0f}) crowd.spawn(rig, moved_by(x), {{.clip = 0}});
    Culler culler(crowd, rig);
    const auto frame_seeing = [&](float second) {
      next_frame();
      crowd.advance(1);
      if (first_is_early) culler.cull(seeing(0, 20));
      crowd.pose();
      if (!first_is_early) culler.cull(seeing(0, 20));
      culler.cull(seeing(second, second + 20));
      return shaders.probe(rig);
    };
    frame_seeing(100);
    std::vector<Sighting> seen = frame_seeing(100);
    for (const std::uint32_t row : {0U, 1U}) {
      EXPECT_EQ(seen[row].previous_position.x, 100 * row + 1);
      EXPECT_EQ(seen[row].position.x, 100 * row + 2);
    }
    EXPECT_EQ(frame_seeing(200)[2].position.x, 203) << "What is no longer seen is in nobody's way.";
    seen = frame_seeing(200);
    EXPECT_EQ(seen[1].posed, 0);
    EXPECT_EQ(seen[2].previous_position.x, 203);
  }
}

TEST_F(Culling, AWatchedCharacterHasAPoseThoughUnseenUntilItIsLeftAlone) {
  const RigId rig = crowd.add_rig(point, {.max_posed = 1});
  crowd.spawn(rig, origin);
  const Character hidden = crowd.spawn(rig, moved_by(100));
  Culler culler(crowd, rig);
  const auto is_posed_next = [&] {
    next_frame();
    culler.cull(seeing(0, 20));
    crowd.pose();
    return shaders.probe(rig)[hidden.row].posed != 0;
  };
  EXPECT_FALSE(is_posed_next());
  shaders.call(Call::override_node, {hidden});
  EXPECT_TRUE(is_posed_next());
  EXPECT_FALSE(is_posed_next());
}

TEST_F(Culling, RoomThatMayNotGrowNeverWaitsAndNobodyIsLeftOutInSilence) {
  const RigId rig = crowd.add_rig(point, {.max_posed = 2, .max_posed_grows = false});
  std::vector<Character> characters;
  for (const float x : {0.0f, 100.0f, 200.0f}) characters.push_back(crowd.spawn(rig, moved_by(x)));
  Culler culler(crowd, rig);
  Skinner skinner(crowd, rig);
  const std::uint64_t waits = gpu.statistics().waits;
  culler.cull(seeing(0, 120));
  crowd.pose();
  EXPECT_EQ(gpu.statistics().waits, waits);
  skinner.skin(characters);
  EXPECT_TRUE(fails([&] { (void)skinner.read_now(2); }, ErrorCode::invalid_state, {"character 2", "no pose"}));
  culler.cull(seeing(0, 220));
  EXPECT_TRUE(fails([&] { gpu.wait(); }, ErrorCode::limit_exceeded, {"character 2", "all 2 of RigOptions::max_posed"}));
}

TEST_F(Culling, RoomThatMayNotGrowLosesNoOverrideInSilence) {
  // It finds no room at the pose, or loses its room to a cull after the pose.
  for (const bool evicted : {false, true}) {
    next_frame();
    const RigId rig = crowd.add_rig(point, {.max_posed = evicted ? 1U : 2U, .max_posed_grows = false});
    for (const float x : {0.0f, 100.0f}) crowd.spawn(rig, moved_by(x));
    const Character ragdoll = crowd.spawn(rig, moved_by(200));
    Culler culler(crowd, rig);
    if (!evicted) culler.cull(seeing(0, 120));
    crowd.pose();
    shaders.call(Call::override_node, {ragdoll});
    next_frame();
    crowd.pose();
    EXPECT_EQ(shaders.call(Call::override_node, {ragdoll}).word, evicted ? 1U : 0U);
    culler.cull(seeing(0, 20));
    EXPECT_NO_THROW(gpu.wait()) << "Nobody sees what is lost.";
    culler.cull(seeing(200, 220));
    EXPECT_TRUE(fails([&] { gpu.wait(); }, ErrorCode::limit_exceeded, {"character 2", "without its override"}));
  }
}

TEST_F(Culling, ACharacterWhoseNodesAreFollowedIsDrawnWhereTheyAre) {
  const RigId rig = crowd.add_rig(point);
  std::array<Character, 4> far;
  for (Character& character : far) character = crowd.spawn(rig, moved_by(0, 0, -500), {{.clip = 0}});
  Culler culler(crowd, rig, {.levels = {{}, {100, 4}}});
  glm::mat4 answer;
  Reader reader(gpu);
  int stale_frames = 0;
  for (int frame = 0; frame < 9; ++frame) {
    culler.cull(seeing(-50, 50));
    crowd.pose();
    EXPECT_EQ(crowd.node_matrix(far[0], 0)[3].x, frame);
    if (frame == 0) crowd.request_nodes(reader, {{{far[1], 0}}}, {&answer, 1});
    const std::vector<Sighting> seen = shaders.probe(rig);
    for (const std::uint32_t row : {0U, 1U, 2U}) EXPECT_EQ(seen[row].position.x, frame) << row;
    stale_frames += seen[3].position.x != static_cast<float>(frame) ? 1 : 0;
    shaders.call(Call::override_node, {far[2]});
    next_frame();
    crowd.advance(1);
  }
  EXPECT_EQ(stale_frames, 6) << "The other keeps its interval.";
}

TEST_F(Culling, APoseThatChangesHandsBringsNoHistoryWithIt) {
  const RigId rig = crowd.add_rig(point, {.history = true, .max_posed = 1});
  for (const float x : {0.0f, 100.0f}) crowd.spawn(rig, moved_by(x), {{.clip = 0}});
  Culler culler(crowd, rig);
  const auto xs_when_seeing = [&](std::uint32_t row) {
    next_frame();
    crowd.advance(1);
    culler.cull(seeing(100.0f * row, 100.0f * row + 20));
    crowd.pose();
    const Sighting seen = shaders.probe(rig)[row];
    return std::pair(seen.previous_position.x, seen.position.x);
  };
  EXPECT_EQ(xs_when_seeing(0), std::pair(1.0f, 1.0f));
  EXPECT_EQ(xs_when_seeing(0), std::pair(1.0f, 2.0f));
  EXPECT_EQ(xs_when_seeing(1), std::pair(103.0f, 103.0f));
  EXPECT_EQ(xs_when_seeing(1), std::pair(103.0f, 104.0f));
  EXPECT_EQ(xs_when_seeing(0), std::pair(5.0f, 5.0f));
}

TEST_F(Culling, ASkinnerTakesTheNearestOfItsList) {
  const RigId rig = crowd.add_rig(point);
  const Character far = crowd.spawn(rig, moved_by(0, 0, -300), {held_at(3)});
  crowd.spawn(rig, moved_by(500), {held_at(9)});
  crowd.spawn(rig, moved_by(0, 0, -200), {held_at(2)});
  crowd.spawn(rig, origin, {held_at(1)});
  crowd.pose();
  Culler culler(crowd, rig, {.levels = {{}, {150}, {250}}});
  culler.cull(seeing(-50, 50));
  Skinner skinner(crowd, rig);
  skinner.skin(culler, 2);
  EXPECT_EQ(skinner.read_now(0).positions[0], glm::vec3(1, 0, 0));
  EXPECT_EQ(skinner.read_now(1).positions[0], glm::vec3(2, 0, -200));
  skinner.skin(culler, 50);
  EXPECT_EQ(skinner.read_now(2).positions[0], glm::vec3(3, 0, -300));
  crowd.destroy(far);
  skinner.skin(culler, 50);
  EXPECT_EQ(skinner.read_now(2).positions[0], glm::vec3(0));
  EXPECT_TRUE(fails([&] { Skinner(crowd, crowd.add_rig(point)).skin(culler, 1); }, ErrorCode::invalid_argument,
                    {"another rig"}));
}

TEST_F(Culling, RefusesBadOptionsAndViews) {
  const RigId rig = crowd.add_rig(point);
  constexpr auto invalid = ErrorCode::invalid_argument;
  EXPECT_TRUE(fails([&] { Culler(crowd, rig, {.levels = std::vector<DetailLevel>(17)}); }, invalid, {"17 levels"}));
  EXPECT_TRUE(fails([&] { Culler(crowd, rig, {.levels = {{}, {5}, {4}}}); }, invalid, {"level 2", "fall"}));
  EXPECT_TRUE(fails([&] { Culler(crowd, rig, {.levels = {{0, 0}}}); }, invalid, {"interval"}));
  EXPECT_TRUE(fails([&] { Culler(crowd, rig, {.draws = {{.level = 1}}}); }, ErrorCode::out_of_range, {"level 1"}));
  EXPECT_TRUE(fails([&] { crowd.add_rig(point, {.max_posed = 0}); }, invalid, {"max_posed"}));
  Culler culler(crowd, rig);
  EXPECT_TRUE(fails([&] { culler.cull({glm::mat4(NAN)}); }, invalid, {"finite"}));
  crowd.remove_rig(rig);
  EXPECT_TRUE(fails([&] { culler.cull({}); }, ErrorCode::stale_handle));
}

}  // namespace
}  // namespace throng::test
