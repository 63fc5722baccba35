#include "gltf/asset.hpp"

namespace throng::test {
namespace {

class Clips : public Asset {
 public:
  std::vector<Channel> load_channels() { return load().clips.at(0).channels; }
  Curve load_curve() { return load_channels().at(0).curve; }
};

}  // namespace

TEST_F(Clips, KeepTheirKeysAsWrittenEvenNegativeOrRepeated) {
  const Floats values{0, 0, 0, 2, 0, 0, 0, -1, 1, 0, 0, 0};
  add_channel("rotation", {-1, 2, 2}, values);
  const Clip clip = load().clips.at(0);
  EXPECT_EQ(clip.name, "Run");
  EXPECT_EQ(clip.channels.at(0).property, Property::rotation);
  EXPECT_EQ(clip.channels.at(0).curve.interpolation, Interpolation::linear);
  EXPECT_THAT(clip.channels.at(0).curve.times, ElementsAre(-1, 2, 2));
  EXPECT_EQ(clip.channels.at(0).curve.values, values);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Clips, ReadStepsOfMorphWeights) {
  add_morph_targets(2);
  add_channel("weights", {0, 1}, {1, 2, 3, 4});
  set("/animations/0/samplers/0/interpolation", R"("STEP")");
  const Curve curve = load_curve();
  EXPECT_EQ(curve.interpolation, Interpolation::step);
  EXPECT_THAT(curve.values, ElementsAre(1, 2, 3, 4));
}

TEST_F(Clips, ScaleRotationsStoredAsIntegers) {
  add_channel("rotation", {0}, {});
  set("/animations/0/samplers/0/output", add_accessor("VEC4", std::vector<std::int16_t>{0, -32767, 0, 0}));
  EXPECT_THAT(load_curve().values, ElementsAre(0, -1, 0, 0));
}

TEST_F(Clips, MendAZeroRotationButNotAZeroTangent) {
  add_channel("rotation", {0}, Floats(12));
  set("/animations/0/samplers/0/interpolation", R"("CUBICSPLINE")");
  EXPECT_THAT(load_curve().values, ElementsAre(0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0));
  EXPECT_THAT(warnings,
              ElementsAre(HasSubstr(R"(animation 0 ("Run"), sampler 0: the rotation of key 0 has no length)")));
}

TEST_F(Clips, KeepAJumpWhoseSecondKeyWasRoundedDown) {
  add_channel("translation", {1, 0.99999f}, {1, 1, 1, 2, 2, 2});
  const Curve curve = load_curve();
  EXPECT_THAT(curve.times, ElementsAre(1, 1));
  EXPECT_THAT(curve.values, ElementsAre(1, 1, 1, 2, 2, 2));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("key 1 is slightly earlier")));
}

TEST_F(Clips, SortKeysThatAreOutOfOrder) {
  add_channel("translation", {2, 0, 1}, {7, 8, 9, 1, 2, 3, 4, 5, 6});
  const Curve curve = load_curve();
  EXPECT_THAT(curve.times, ElementsAre(0, 1, 2));
  EXPECT_THAT(curve.values, ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("sampler 0: its keys are out of order")));
}

TEST_F(Clips, LetTheLastOfTwoChannelsForOnePropertyWin) {
  add_channel("scale", {0}, {1, 1, 1});
  add_channel("scale", {0}, {2, 2, 2});
  EXPECT_EQ(load_channels().size(), 1);
  EXPECT_THAT(load_curve().values, ElementsAre(2, 2, 2));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("channel 1: it replaces an earlier channel")));
}

TEST_F(Clips, KeepTheirPlaceWhenNoChannelIsLeft) {
  add_channel("scale", {0}, {1, 1, 1});
  set("/animations/0/channels/0/target/node", "null");
  add_channel("visibility", {0}, {1, 1, 1});
  add_channel("weights", {0}, {1});
  add_channel("scale", {}, {});
  set("/animations/1/name", R"("Walk")");
  EXPECT_EQ(load().clips.at(1).name, "Walk");
  EXPECT_THAT(load_channels(), IsEmpty());
  EXPECT_THAT(warnings, ElementsAre(HasSubstr(R"(channel 1: it drives "visibility")"),
                                    HasSubstr("channel 2: it drives the weights of node 0, which has no morph targets"),
                                    HasSubstr("channel 3: it has no keys")));
}

TEST_F(Clips, JoinPointersToSingleMorphWeights) {
  add_morph_targets(3);
  set("/nodes/0/weights", "[0, 0.5, 0]");
  add_channel("weights", {0, 2}, {0, 1});
  add_channel("weights", {1, 2}, {4, 6});
  add_channel("weights", {0}, {9});
  for (int channel = 0; const int weight : {0, 2, 3}) {
    set(fmt::format("/animations/0/channels/{}/target", channel++),
        fmt::format(
            R"({{"path": "pointer", "extensions": {{"KHR_animation_pointer": {{"pointer": "/nodes/0/weights/{}"}}}}}})",
            weight));
  }
  const Curve curve = load_curve();
  EXPECT_THAT(curve.times, ElementsAre(0, 1, 2));
  EXPECT_THAT(curve.values, ElementsAre(0, 0.5f, 4, 0.5f, 0.5f, 4, 1, 0.5f, 6));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("channel 2: it drives weight 3 of node 0, which has 3")));
}

TEST_F(Clips, FollowPointersToNodesAndIgnoreOthers) {
  add_skin();
  add_channel("pointer", {0}, {1, 2, 3});
  set("/extensionsRequired", R"(["KHR_animation_pointer"])");
  set("/animations/0/channels/0/target/node", "null");
  const std::string pointer = "/animations/0/channels/0/target/extensions/KHR_animation_pointer/pointer";
  set(pointer, R"("/nodes/2/scale")");
  EXPECT_EQ(load_channels().at(0).node, 2);
  EXPECT_EQ(load_channels().at(0).property, Property::scale);
  set(pointer, R"("/materials/0/emissiveFactor")");
  EXPECT_THAT(load_channels(), IsEmpty());
  set(pointer, R"("/nodes/3/scale")");
  EXPECT_TRUE(
      refuses(text(), ErrorCode::bad_file, R"(animation 0 ("Run"), channel 0, target: pointer refers to node 3)"));
}

}  // namespace throng::test
