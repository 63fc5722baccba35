#include <fmt/format.h>
#include <glm/gtc/type_ptr.hpp>

#include "gltf/asset.hpp"

namespace throng::test {
namespace {

std::vector<bool> shown_nodes(const Model& model) {
  std::vector<bool> shown;
  shown.reserve(model.nodes.size());
  for (const Node& node : model.nodes) shown.push_back(node.in_scene);
  return shown;
}

Floats matrix_floats(const glm::mat4& matrix) { return {glm::value_ptr(matrix), glm::value_ptr(matrix) + 16}; }

Node load_matrix_node(Asset& asset, const Floats& matrix) {
  asset.set("/nodes/0/matrix", fmt::format("[{}]", fmt::join(matrix, ",")));
  return asset.load().nodes.at(0);
}

const Floats sheared{1, 0, 0, 0, 0.5f, 1, 0, 0, 0, 0, 1, 0, 7, 8, 9, 1};

}  // namespace

using Nodes = Asset;
using Scenes = Asset;
using Skins = Asset;

TEST_F(Nodes, KeepTheirOrderNamesAndParents) {
  set("/nodes", R"([{"name": "Hand ❤"}, {"children": [2]}, {"children": [0, 0]}])");
  const Model model = load();
  EXPECT_EQ(model.name, "figure.gltf");
  EXPECT_EQ(model.nodes.at(0).name, "Hand ❤");
  EXPECT_EQ(model.nodes.at(0).parent, 2);
  EXPECT_EQ(model.nodes.at(1).parent, std::nullopt);
}

TEST_F(Nodes, HaveRotationsOfUnitLength) {
  set("/nodes",
      R"([{"translation": [1, 2, 3], "rotation": [0, 3, 0, 4], "scale": [4, 5, 6]}, {"rotation": [0, 0, 0, 0]}])");
  const Model model = load();
  EXPECT_EQ(model.nodes.at(0).rest.translation, glm::vec3(1, 2, 3));
  EXPECT_EQ(model.nodes.at(0).rest.rotation, glm::quat(0.8f, 0, 0.6f, 0));
  EXPECT_EQ(model.nodes.at(0).rest.scale, glm::vec3(4, 5, 6));
  EXPECT_EQ(model.nodes.at(1).rest.rotation, glm::quat(1, 0, 0, 0));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("node 1: its rotation has no length")));
}

TEST_F(Nodes, SplitMatricesThatTurnMirrorOrFlatten) {
  const glm::quat turn = glm::angleAxis(2.0f, glm::normalize(glm::vec3(1, 2, 3)));
  for (const glm::vec3 scale : std::vector<glm::vec3>{
           {2, 3, 4}, {1, -1, 1}, {-2, -3, -4}, {0, 1, 2}, {2, 0, -1}, {0, 0, 3}, {0, 0, 0}, {1e-4f, 1e-4f, 1e-4f}}) {
    const Floats matrix = matrix_floats(to_matrix({.translation = {7, 8, 9}, .rotation = turn, .scale = scale}));
    const Node node = load_matrix_node(*this, matrix);
    EXPECT_FALSE(node.matrix);
    EXPECT_THAT(matrix_floats(to_matrix(node.rest)),
                ::testing::Pointwise(::testing::FloatNear(1e-6f * glm::length(scale)), matrix));
  }
}

TEST_F(Nodes, KeepAShearedMatrix) {
  EXPECT_EQ(matrix_floats(load_matrix_node(*this, sheared).matrix.value()), sheared);
}

TEST_F(Nodes, LoseTheirShearWhenAClipMovesThem) {
  add_channel("scale", {0}, {1, 1, 1});
  const Node node = load_matrix_node(*this, sheared);
  EXPECT_FALSE(node.matrix);
  EXPECT_EQ(node.rest.translation, glm::vec3(7, 8, 9));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("node 0: a clip moves it, so the shear of its matrix is left out")));
}

TEST_F(Nodes, PreferTheirTransformToAnIdentityMatrixBesideIt) {
  set("/nodes/0/translation", "[1, 2, 3]");
  EXPECT_EQ(load_matrix_node(*this, matrix_floats(glm::mat4(1.0f))).rest.translation, glm::vec3(1, 2, 3));
}

TEST_F(Nodes, TakeMorphWeightsFromThemselvesThenFromTheirMesh) {
  add_morph_targets(2);
  EXPECT_THAT(load().nodes.at(0).morph_weights, ElementsAre(0, 0));
  set("/meshes/0/weights", "[0.25, 0.5]");
  EXPECT_THAT(load().nodes.at(0).morph_weights, ElementsAre(0.25f, 0.5f));
  set("/nodes/0/weights", "[1]");
  EXPECT_THAT(load().nodes.at(0).morph_weights, ElementsAre(1, 0));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("node 0: 1 weights for 2 morph targets")));
}

TEST_F(Nodes, WarnOfInstancesThatAreNotShown) {
  set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", "0");
  load();
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("node 0: EXT_mesh_gpu_instancing is not supported")));
}

TEST_F(Scenes, ShowTheDefaultOrElseTheFirstOrElseEveryNode) {
  set("/nodes", R"([{}, {}, {"children": [1]}])");
  EXPECT_THAT(shown_nodes(load()), ElementsAre(true, true, true));
  set("/scenes", R"([{"nodes": [0]}, {"nodes": [2, 1, 2]}, {}])");
  EXPECT_THAT(shown_nodes(load()), ElementsAre(true, false, false));
  set("/scene", 1);
  EXPECT_THAT(shown_nodes(load()), ElementsAre(false, true, true));
  set("/scene", 2);
  EXPECT_THAT(shown_nodes(load()), ElementsAre(false, false, false));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("scene 2: it is the default scene, and has no nodes")));
}

TEST_F(Skins, BindWithTheIdentityByDefault) {
  add_skin();
  const Skin skin = load().skins.at(0);
  EXPECT_THAT(skin.joints, ElementsAre(1, 2));
  EXPECT_THAT(skin.inverse_bind_matrices, ElementsAre(glm::mat4(1.0f), glm::mat4(1.0f)));
}

TEST_F(Skins, IgnoreSpareMatricesAndMendLastRows) {
  set("/skins/0/joints", "[0]");
  Floats matrices = sheared;
  matrices[15] = 0;
  matrices.resize(32, NAN);
  set("/skins/0/inverseBindMatrices", add_accessor("MAT4", matrices));
  EXPECT_THAT(load().skins.at(0).inverse_bind_matrices, ElementsAre(glm::make_mat4(sheared.data())));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("skin 0: the last row of a matrix is not 0, 0, 0, 1")));
}

TEST_F(Skins, DoNotApplyWithoutAMeshOrWithoutJoints) {
  set("/nodes", R"([{"mesh": 0, "skin": 0}, {"skin": 1}, {"mesh": 0, "skin": 1}])");
  set("/skins", R"([{"joints": []}, {"joints": [1]}])");
  const Model model = load();
  EXPECT_EQ(model.nodes.at(0).skin, std::nullopt);
  EXPECT_EQ(model.nodes.at(1).skin, std::nullopt);
  EXPECT_EQ(model.nodes.at(2).skin, 1);
}

}  // namespace throng::test
