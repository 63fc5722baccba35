// Handles, rows, sizes and times that no sound program gives. control_test.cpp has the controls' own arguments.

#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include <fmt/core.h>

#include "throng/anim/culler.hpp"
#include "throng/mirror/transfer.hpp"

#include "anim/characters/character_ids.hpp"
#include "anim/crowd_fixture.hpp"
#include "support/heap.hpp"

namespace throng::test {
namespace {

class BadInput : public CrowdTest {
 protected:
  /// That it is refused, and has not first taken memory or recorded anything.
  void expect_refused_at_once(FunctionRef<void()> call, ErrorCode code, std::string_view word) {
    gpu.wait();
    const std::uint64_t reserved = gpu.memory().reserved_bytes;
    const std::uint64_t resident = resident_bytes();
    EXPECT_TRUE(fails(call, code, {word}));
    EXPECT_EQ(gpu.memory().reserved_bytes, reserved);
    EXPECT_LT(resident_bytes(), resident + (64 << 20));
  }
};

TEST_F(BadInput, ForgedHandlesAndNodesReachNobody) {
  const Model model = make.character();
  const RigId rig = crowd.add_rig(Rig(model));
  const std::array actors{spawn_actor(model, rig), spawn_actor(model, rig)};
  for (const Actor& actor : actors) crowd.set_owners(actor.character, {on_gpu, on_gpu});
  crowd.pose();
  const std::uint32_t generation = actors[0].character.generation;
  // The id word for row 0 has the owners in its top two bits.
  const Character forgeries[] = {{rig, 0, 0},
                                 {rig, 2, 0},
                                 {rig, 1, generation},
                                 {rig, 0, generation | 3U << 30},
                                 {rig, 4096, generation},
                                 {rig, 1U << 23, generation},
                                 {rig, UINT32_MAX, UINT32_MAX},
                                 {{1, 0}, 0, generation},
                                 {{256, rig.generation}, 0, generation},
                                 {{UINT32_MAX, UINT32_MAX}, 0, generation}};
  for (const Character forged : forgeries) {
    SCOPED_TRACE(fmt::format("rig {}, row {}, generation {}", forged.rig.index, forged.row, forged.generation));
    const CallJob job{.character = forged, .word = 1, .number = 1, .layer = held_at(1), .matrix = moved_by(9)};
    for (const Call call : {Call::set_placement, Call::set_layer, Call::set_weight, Call::override_node,
                            Call::override_morph_weight, Call::event_count, Call::root_motion, Call::layer}) {
      EXPECT_TRUE(fails([&] { shaders.call(call, job); }, ErrorCode::stale_handle));
    }
    EXPECT_FALSE(shaders.call(Call::contains, job).word);
    EXPECT_FALSE(crowd.destroy(forged));
    EXPECT_TRUE(fails([&] { (void)crowd.read_pose_now(forged); }, ErrorCode::stale_handle));
  }
  for (const std::uint32_t beyond : {20U, 1U << 28, UINT32_MAX}) {
    const Character real = actors[0].character;
    EXPECT_FALSE(shaders.try_call(Call::override_node, {real, beyond}));
    EXPECT_FALSE(shaders.try_call(Call::override_morph_weight, {real, beyond}));
    EXPECT_FALSE(shaders.try_call(Call::override_morph_weight, {real, 0, beyond}));
    EXPECT_FALSE(shaders.try_call(Call::node_transform, {real, beyond}));
    EXPECT_FALSE(shaders.try_call(Call::node_morph_weight, {real, 0, beyond, 1}));
  }
  for (const float bad : {NAN, INFINITY}) {
    EXPECT_FALSE(shaders.try_call(Call::override_node, {.character = actors[0].character, .matrix = moved_by(bad)}));
    EXPECT_FALSE(shaders.try_call(Call::override_morph_weight, {actors[0].character, 0, 0, bad}));
  }
  Skinner skinner(crowd, rig);
  skinner.skin(std::array{actors[0].character, actors[1].character});
  for (std::uint32_t i = 0; i < 2; ++i) {
    EXPECT_TRUE(matches(skinner.read_now(i), actors[i].expected()));
    EXPECT_TRUE(matches(crowd.read_pose_now(actors[i].character), actors[i].expected()));
  }
}

// As a draw would meet them that uses a culler's list from before the characters went.
TEST_F(BadInput, RowsWhereNobodyLivesGiveZerosEvenIfTheirPagesAreGone) {
  const RigId rig = crowd.add_rig(Rig(moving_point(4)), {.history = true});
  std::vector<Character> characters(1030);
  for (Character& character : characters) character = crowd.spawn(rig, moved_by(5), {held_at(1)});
  crowd.pose();
  crowd.destroy(std::span(characters).first(1029));
  for (const std::uint32_t first_row : {0U, 1U << 23, UINT32_MAX - 2000}) {
    const std::vector<Sighting> seen = shaders.probe(rig, {.first_row = first_row});
    for (std::uint32_t row = first_row; const Sighting& one : seen) {
      const bool lives = row++ == 1029;
      ASSERT_EQ(one.position.x, lives ? 6 : 0) << row;
      ASSERT_EQ(one.previous_position.x, lives ? 6 : 0) << row;
      ASSERT_EQ(one.placement[3].x + one.previous_placement[3].x, lives ? 10 : 0) << row;
      ASSERT_EQ(one.matrices[0][3].x + one.matrices[1][3].x, lives ? 2 : 0) << row;
      ASSERT_EQ(one.box.low.x <= one.box.high.x, lives) << row;
    }
  }
}

TEST_F(BadInput, AnyNumberOfLapsOfATinyClipIsCountedWithoutGoingThroughThem) {
  constexpr double step = 1 << 19;
  const struct {
    float duration;
    float rate;
    std::uint32_t least_laps;
    std::uint32_t most_laps;
  } cases[] = {{0, 1000, 0, 0},
               {0x1p-10f, 2, 1U << 30, 1U << 30},
               {0x1p-10f, -2, 1U << 30, 1U << 30},
               {0x1p-20f, 1000, 1U << 31, UINT32_MAX},
               {0x1p-110f, -1000, 1U << 31, UINT32_MAX},
               {1e-40f, -1000, 0, 0}};  // A subnormal time counts as zero.
  for (const auto& [duration, rate, least_laps, most_laps] : cases) {
    SCOPED_TRACE(fmt::format("{} s at a rate of {}", duration, rate));
    Model model = single_channel(Property::translation, {.times = {0, duration}, .values = {0, 0, 0, 1, 1, 0}});
    model.root_motion = RootMotion{};
    model.clips[0].events = {{"lap", 0}};
    const Character character = crowd.spawn(crowd.add_rig(Rig(model)), origin, {{.clip = 0, .rate = rate}});
    crowd.advance(step);
    std::uint32_t laps = 0;
    crowd.each_event(character, [&](const PassedEvent& passed) { laps += passed.count; });
    EXPECT_GE(laps, least_laps);
    EXPECT_LE(laps, most_laps);
    EXPECT_EQ(shaders.call(Call::event_count, {character}).word, laps);
    EXPECT_FALSE(shaders.try_call(Call::event_count, {.character = character, .number = NAN}));
    const float way = std::copysign(static_cast<float>(laps), rate);
    EXPECT_NEAR(crowd.root_motion(character).translation.x, way, 1e-5 * laps);
    EXPECT_NEAR(shaders.call(Call::root_motion, {character}).matrix[3].x, way, 1e-5 * laps);
    EXPECT_EQ(crowd.read_pose_now(character).nodes[0][3].y, most_laps == 0 ? 1 : 0);
  }
}

TEST_F(BadInput, TheEvaluatorRefusesWhatACrowdDoes) {
  const Rig rig(stopwatch(1));
  std::array nodes{moved_by(7)};
  constexpr auto invalid = ErrorCode::invalid_argument;
  for (const float bad : {NAN, INFINITY, -INFINITY}) {
    for (const Layer& layer : {Layer{.time = bad}, {.rate = bad}, {.weight = bad}}) {
      EXPECT_TRUE(fails([&] { evaluate_nodes(rig, {&layer, 1}, origin, nodes); }, invalid));
      EXPECT_TRUE(fails([&] { (void)evaluate_pose(rig, {&layer, 1}); }, invalid));
      EXPECT_TRUE(fails([&] { (void)evaluate_transform(rig, {&layer, 1}, 0); }, invalid));
    }
    EXPECT_TRUE(fails([&] { evaluate_nodes(rig, {}, moved_by(bad), nodes); }, invalid, {"placement"}));
  }
  EXPECT_TRUE(fails([&] { (void)evaluate_transform(rig, {}, UINT32_MAX); }, ErrorCode::out_of_range));
  EXPECT_EQ(nodes[0], moved_by(7));
}

TEST_F(BadInput, ACullerRefusesBadViewsAndListsEachOddPlacementOnceAtMost) {
  const RigId rig = crowd.add_rig(Rig(moving_point(1)));
  constexpr float largest = std::numeric_limits<float>::max();
  for (const glm::mat4& odd : {glm::mat4(0), glm::mat4(largest), glm::mat4(1e-40f), moved_by(largest, -largest)}) {
    crowd.spawn(rig, odd);
  }
  const Character plain = crowd.spawn(rig);
  crowd.pose();
  for (const bool posed_bounds : {false, true}) {
    Culler culler(crowd, rig, {.levels = {{}, {1}, {INFINITY}}, .posed_bounds = posed_bounds});
    culler.cull({});
    for (const float bad : {NAN, INFINITY, -INFINITY}) {
      for (const CullView& view : {CullView{moved_by(bad)}, {.eye = {0, bad, 0}}, {.distance_scale = bad}}) {
        EXPECT_TRUE(fails([&] { culler.cull(view); }, ErrorCode::invalid_argument, {"finite"}));
      }
      EXPECT_TRUE(fails([&] { Culler(crowd, rig, {.body = {.radius = bad}}); }, ErrorCode::invalid_argument, {"body"}));
    }
    std::array<std::uint32_t, 4> counts{};
    read_now(culler.counts(), writable_bytes_of(counts));
    ASSERT_EQ(counts[0] + counts[1] + counts[2], counts[3]);
    ASSERT_LE(counts[3], 5U);
    std::vector<std::uint32_t> rows(counts[3]);
    read_now(culler.rows(), std::as_writable_bytes(std::span(rows)));
    std::ranges::sort(rows);
    EXPECT_EQ(std::ranges::adjacent_find(rows), rows.end());
    EXPECT_TRUE(!rows.empty() && rows.back() == plain.row);
  }
}

TEST_F(BadInput, OptionsThatMakeNoSenseAreRefused) {
  for (const double bad : {double{NAN}, -double{INFINITY}, -1.0}) {
    EXPECT_TRUE(fails([&] { Crowd(gpu, {.max_step = bad}); }, ErrorCode::invalid_argument, {"max_step"}));
  }
  const RigId rig = crowd.add_rig(Rig(stopwatch(1)));
  const Character character = crowd.spawn(rig, origin, {}, {.playback = on_gpu});
  EXPECT_TRUE(fails([&] { crowd.spawn(rig, origin, {}, {.placement = Side{2}}); }, ErrorCode::invalid_argument));
  EXPECT_TRUE(fails([&] { crowd.set_owners(character, {Side{UINT32_MAX}}); }, ErrorCode::invalid_argument, {"Side"}));
  EXPECT_TRUE(fails([&] { crowd.advance(2.1e9); }, ErrorCode::invalid_argument, {"clock"}));
  EXPECT_EQ(crowd.size(), 1U);
  EXPECT_EQ(crowd.owners(character).playback, on_gpu);
}

TEST_F(BadInput, ListsAndPoseBudgetsThatCannotBeHadAreRefusedBeforeAllocating) {
  constexpr std::uint32_t limit = 67'108'864;
  Model model = make.nodes(Shape::bush, 200);
  make.add_mesh(model, 0, {make.primitive(400, 1, 200)}, make.add_skin(model, 200));
  const Rig large(model);  // Its pose and its vertices each take 9,600 bytes, and the limit's worth 600 GiB.
  const RigId rig = crowd.add_rig(large);
  const Character character = crowd.spawn(rig);
  crowd.pose();
  const Culler culler(crowd, rig);
  Skinner skinner(crowd, rig);
  skinner.skin({&character, 1});
  for (const std::uint32_t past : {limit + 1, UINT32_MAX}) {
    expect_refused_at_once([&] { skinner.skin(culler, past); }, ErrorCode::limit_exceeded, "67108864");
    expect_refused_at_once([&] { crowd.add_rig(large, {.max_posed = past}); }, ErrorCode::invalid_argument, "67108864");
  }
  expect_refused_at_once([&] { skinner.skin(culler, limit); }, ErrorCode::out_of_memory, "budget");
  expect_refused_at_once([&] { crowd.add_rig(large, {.max_posed = limit}); }, ErrorCode::out_of_memory, "budget");
  EXPECT_EQ(skinner.view().count, 1U);
  EXPECT_TRUE(matches(skinner.read_now(0), reference_pose(model, {})));
}

// So many characters would take 15 GB, so each page of rows is worn out by one instead.
TEST_F(BadInput, ARigsRowsEndAtTheLimit) {
  detail::CharacterIds ids(gpu, "the ids", detail::CharacterIds::last_generation - 1);
  const detail::RowPages rows(gpu, {.row_bytes = 4, .page_rows = 64});
  Row last;
  for (std::uint32_t page = 0; page < 67'108'864 / detail::CharacterIds::page_rows; ++page) {
    if (last) ids.release(last.index);
    last = ids.take(ids.prepare(rows, 4), 0);
    if (page % 64 == 0) gpu.wait();
  }
  gpu.wait();
  EXPECT_TRUE(fails([&] { (void)ids.prepare(rows, 4); }, ErrorCode::limit_exceeded, {"67108864", "add the rig"}));
  EXPECT_EQ(ids.mirror().resident_pages().size(), 1U);
  EXPECT_TRUE(ids.contains(last));
}

}  // namespace
}  // namespace throng::test
