#include "model/figures.hpp"
#include "support/errors.hpp"

namespace throng::test::figures {
namespace {

using Partners = std::vector<std::optional<std::uint32_t>>;

Model named(std::initializer_list<const char*> names) {
  Model model{.name = "named"};
  for (const char* name : names) model.nodes.push_back({.name = name});
  return model;
}

Model chain(std::initializer_list<const char*> names) {
  Model model = named(names);
  for (std::uint32_t node = 1; node < model.nodes.size(); ++node) model.nodes[node].parent = node - 1;
  return model;
}

TEST(NodeMatch, KnowsABipedAsCommonRigsSpellIt) {
  const Build builds[] = {
      {},
      {{"mixamorig:Hips", "mixamorig:Spine", "mixamorig:Spine1", "mixamorig:Head", "mixamorig:%Arm",
        "mixamorig:%ForeArm", "mixamorig:%Hand", "mixamorig:%UpLeg", "mixamorig:%Leg", "mixamorig:%Foot"},
       {"Left", "Right"}},
      {{"pelvis", "spine_01", "spine_02", "head", "upperarm_%", "lowerarm_%", "hand_%", "thigh_%", "calf_%", "foot_%"}},
      {{"DEF-spine", "DEF-spine.001", "DEF-spine.002", "DEF-head", "DEF-upper_arm.%", "DEF-forearm.%", "DEF-hand.%",
        "DEF-thigh.%", "DEF-shin.%", "DEF-foot.%"},
       {"L", "R"}},
      {{"Bip01 Pelvis", "Bip01 Spine", "Bip01 Spine1", "Bip01 Head", "Bip01 % UpperArm", "Bip01 % Forearm",
        "Bip01 % Hand", "Bip01 % Thigh", "Bip01 % Calf", "Bip01 % Foot"},
       {"L", "R"}},
      {{"HIP", "ABDOMEN", "TORSO", "HEAD", "%SHOULDER", "%ELBOW", "%WRIST", "%LEG", "%KNEE", "%ANKLE"},
       {"LEFT", "RIGHT"}},
  };
  Partners each_its_own;
  for (std::uint32_t node = 0; node < joint_count; ++node) each_its_own.emplace_back(node);
  for (const Build& from : builds) {
    for (const Build& to : builds) {
      EXPECT_EQ(match_nodes(biped(from), biped(to)), each_its_own) << from.words[thigh] << " to " << to.words[thigh];
    }
  }
}

TEST(NodeMatch, OverlooksSpellingButNotSidesOrNumbers) {
  const Model from =
      named({"rig|Tail_01", "rig|Tail_02", "LeftWing", "mixamorigRightHandIndex1", "Bone7", "", "Ear.L"});
  const Model to = named({"", "ear.r", "Bone8", "DEF-f_index.01.R", "wing.R", "l_wing_jnt", "tail2", "tail1"});
  EXPECT_EQ(match_nodes(from, to), (Partners{7, 6, 5, 3, {}, {}, {}}));
}

TEST(NodeMatch, JoinsTheEndsOfSpinesOfDifferentLengths) {
  EXPECT_EQ(match_nodes(chain({"spine.001", "spine.002", "spine.003"}), chain({"Spine1", "Chest"})),
            (Partners{0, {}, 1}));
}

TEST(NodeMatch, PrefersAJointToAMeshOfItsName) {
  Model to = named({"Head", "Head"});
  to.skins = {{.joints = {1}, .inverse_bind_matrices = {glm::mat4(1)}}};
  EXPECT_EQ(match_nodes(named({"Head"}), to), Partners{1});
  EXPECT_EQ(match_nodes(named({"Skull"}), to, {{"Skull", "Head"}}), Partners{1});
}

TEST(NodeMatch, GivenPairsComeFirstAndAreChecked) {
  const Model from = named({"a", "b", "c"});
  const Model to = named({"a", "b", "c", "twin", "twin"});
  EXPECT_EQ(match_nodes(from, to, {{"a", "b"}, {"c", ""}}), (Partners{1, {}, {}}));
  EXPECT_TRUE(
      fails([&] { (void)match_nodes(from, to, {{"a", "d"}}); }, ErrorCode::not_found, {"no node \"d\"", "pairs"}));
  EXPECT_TRUE(
      fails([&] { (void)match_nodes(from, to, {{"a", "b"}, {"c", "b"}}); }, ErrorCode::invalid_argument, {"twice"}));
  EXPECT_TRUE(fails([&] { (void)match_nodes(from, to, {{"a", "twin"}}); }, ErrorCode::invalid_argument, {"several"}));
}

}  // namespace
}  // namespace throng::test::figures
