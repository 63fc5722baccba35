#include "throng/model/build.hpp"

#include <cmath>

#include "support/errors.hpp"

namespace throng::test {
namespace {

using Floats = std::vector<float>;
using LaneList = std::vector<std::optional<Curve>>;

Model limbs() {
  return {.name = "limbs",
          .nodes = {{.name = "hand", .parent = 2},
                    {.name = "hips", .rest = {.scale = {2, 3, 4}}},
                    {.name = "arm", .parent = 1},
                    {.name = "leg", .parent = 1}}};
}

Channel sliding(std::uint32_t node, float start, float end) {
  return {node, Property::translation, {.times = {start, end}, .values = {0, 0, 0, 1, 0, 0}}};
}

TEST(Lanes, LinearOnesStayLinearAndHoldBeyondTheirOwnKeys) {
  const Curve curve =
      make_channel(limbs(), 1, Property::scale,
                   LaneList{Curve{.times = {0, 4}, .values = {0, 8}}, {}, Curve{.times = {1, 2}, .values = {5, 6}}})
          .curve;
  EXPECT_EQ(curve.interpolation, Interpolation::linear);
  EXPECT_EQ(curve.times, Floats({0, 1, 2, 4}));
  EXPECT_EQ(curve.values, Floats({0, 3, 5, 2, 3, 5, 4, 3, 6, 8, 3, 6}));
}

TEST(Lanes, AStepAmongLinesBecomesAJump) {
  const Curve curve =
      make_channel(limbs(), 0, Property::translation,
                   LaneList{Curve{.times = {0, 2}, .values = {0, 2}}, Curve{Interpolation::step, {0, 1}, {7, 9}}})
          .curve;
  EXPECT_EQ(curve.times, Floats({0, 1, 1, 2}));
  EXPECT_EQ(curve.values, Floats({0, 7, 0, 1, 7, 0, 1, 9, 0, 2, 9, 0}));
}

TEST(Lanes, ARotationsGoInStraightLinesAndNotAlongArcs) {
  const Curve curve =
      make_channel(limbs(), 0, Property::rotation, LaneList{Curve{.times = {0, 2}, .values = {0, 1}}}).curve;
  EXPECT_EQ(curve.interpolation, Interpolation::cubic);
  EXPECT_EQ(curve.values, Floats({0, 0, 0, 0, 0, 0, 0, 1, 0.5f, 0, 0, 0, 0.5f, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0}));
}

TEST(Lanes, AnEmptyOrBrokenCurveOrTrackIsRefused) {
  const auto refused = [](const LaneList& lanes, std::string_view words) {
    return fails([&] { (void)make_channel(limbs(), 0, Property::scale, lanes); }, ErrorCode::invalid_argument,
                 {"limbs", "hand", words});
  };
  EXPECT_TRUE(refused(LaneList(3), "no lanes"));
  EXPECT_TRUE(refused(LaneList(4), "4 lanes"));
  EXPECT_TRUE(refused({std::nullopt, Curve{}}, "lane 1: it has no keys"));
  EXPECT_TRUE(refused({Curve{Interpolation::cubic, {0}, {1}}}, "3 floats each"));
  EXPECT_TRUE(refused({Curve{.times = {1, 0}, .values = {0, 0}}}, "in order"));
  EXPECT_TRUE(refused({Curve{.times = {0}, .values = {NAN}}}, "finite"));
  EXPECT_TRUE(fails([] { (void)make_channel(limbs(), 4, Property::scale, {}); }, ErrorCode::out_of_range, {"node 4"}));
}

TEST(Masks, CoverANodeAndAllBelowIt) {
  const Model model = limbs();
  EXPECT_EQ(make_mask(model, "arm", *find_node(model, "arm")).weights, Floats({1, 0, 1, 0}));
  EXPECT_EQ(find_node(model, "tail"), std::nullopt);
  EXPECT_TRUE(fails([&] { (void)make_mask(model, "", 4); }, ErrorCode::out_of_range, {"node 4"}));
}

TEST(TimeRange, RunsFromZeroToTheLastKeyUnlessAnEndIsGiven) {
  const auto range_of = [](std::optional<float> start, std::optional<float> end) {
    const TimeRange range =
        time_range({.channels = {sliding(0, 2, 3), sliding(1, 1, 2.5f)}, .start = start, .end = end});
    return Floats{range.start, range.end};
  };
  EXPECT_EQ(range_of({}, {}), Floats({0, 3}));
  EXPECT_EQ(range_of(1, {}), Floats({1, 3}));
  EXPECT_EQ(range_of(5, {}), Floats({5, 5}));
  EXPECT_EQ(range_of({}, -1), Floats({-1, -1}));
}

}  // namespace
}  // namespace throng::test
