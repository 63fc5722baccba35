#include <cmath>
#include <ostream>

#include <gtest/gtest.h>

#include "throng/model/model.hpp"

#include "support/errors.hpp"

namespace throng::test {
namespace {

/// Uses every feature. Node 0 is the child of a later node.
Model whole_model() {
  const Primitive triangle{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                           .influences = 1,
                           .joints = {0, 0, 0},
                           .weights = {1, 1, 1},
                           .morph_targets = {{}},
                           .triangles = {0, 1, 2},
                           .material = 0};
  const Curve turn{.interpolation = Interpolation::cubic, .times = {0}, .values = {0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0}};
  const Curve jump{.times = {1, 1}, .values = {0, 1}};
  const Clip clip{.name = "Run", .channels = {{1, Property::rotation, turn}, {0, Property::morph_weights, jump}}};
  return {.name = "figure",
          .nodes = {{.name = "Body", .parent = 1, .mesh = 0, .skin = 0, .morph_weights = {0}}, {}},
          .skins = {{.joints = {1}, .inverse_bind_matrices = {glm::mat4(1.0f)}}},
          .meshes = {{.primitives = {triangle, triangle}}},
          .materials = {{.base_colour_image = 0}},
          .images = {{.width = 1, .height = 1, .pixels = {1, 2, 3, 4}}},
          .clips = {clip, clip}};
}

Primitive& second_primitive(Model& model) { return model.meshes[0].primitives[1]; }
Channel& channel(Model& model, std::size_t index) { return model.clips[0].channels[index]; }

struct Flaw {
  const char* name;
  void (*make)(Model&);
  const char* message;
};

std::ostream& operator<<(std::ostream& out, const Flaw& flaw) { return out << flaw.name; }

const Flaw flaws[] = {
    {"Cycle", [](Model& m) { m.nodes[1].parent = 0; }, R"(figure: node 0 ("Body"): it is its own ancestor)"},
    {"OwnParent", [](Model& m) { m.nodes[1].parent = 1; }, "node 1: it is its own ancestor"},
    {"Parent", [](Model& m) { m.nodes[1].parent = 2; }, "node 1: parent 2 is out of range (there are 2)"},
    {"Mesh", [](Model& m) { m.nodes[1].mesh = 1; }, "node 1: mesh 1 is out of range"},
    {"Skin", [](Model& m) { m.nodes[1].skin = 1; }, "node 1: skin 1 is out of range"},
    {"Scale", [](Model& m) { m.nodes[1].rest.scale.z = NAN; }, "node 1: its transform is not finite"},
    {"Matrix", [](Model& m) { m.nodes[0].matrix = glm::mat4(INFINITY); }, "its transform is not finite"},
    {"Rotation", [](Model& m) { m.nodes[1].rest.rotation.w = 0; }, "node 1: its rotation has no length"},
    {"MorphWeights", [](Model& m) { m.nodes[0].morph_weights.clear(); }, "0 morph weights for 1 morph targets"},
    {"SkinJoint", [](Model& m) { m.skins[0].joints[0] = 2; }, "skin 0: node 2 is out of range"},
    {"EmptySkin", [](Model& m) { m.skins[0] = {}; }, "its skin, 0, has no joints"},
    {"ClipRange", [](Model& m) { m.clips[0].start = 2, m.clips[0].end = 1; }, "cannot run from 2 s to 1 s"},
    {"ClipEnd", [](Model& m) { m.clips[0].end = INFINITY; }, "to inf s"},
    {"EventTime", [](Model& m) { m.clips[0].events = {{"late", 99}}; }, "event 0: its time, 99 s, is outside"},
    {"MaskCount", [](Model& m) { m.masks = {{"arm", {1}}}; }, "1 weights for 2 nodes"},
    {"MaskWeight", [](Model& m) { m.masks = {{"arm", {1, 2}}}; }, "weight 1 is 2"},
    {"RootNode", [](Model& m) { m.root_motion = RootMotion{2}; }, "root motion of node 2: node 2 is out of range"},
    {"BindCount", [](Model& m) { m.skins[0].joints.push_back(0); }, "skin 0: 2 joints but 1 inverse bind matrices"},
    {"BindValue", [](Model& m) { m.skins[0].inverse_bind_matrices[0][3][1] = NAN; }, "matrix 0 is not finite"},
    {"Position", [](Model& m) { second_primitive(m).positions[2].y = NAN; }, "primitive 1: position 2 is not finite"},
    {"Normals", [](Model& m) { second_primitive(m).normals.resize(2); }, "2 normals for 3 vertices"},
    {"Influences", [](Model& m) { second_primitive(m).influences = 2; }, "3 weights for 3 vertices of 2 influences"},
    {"WeightSum", [](Model& m) { second_primitive(m).weights[1] = 0.5f; }, "weights of vertex 1 sum to 0.5, not 1"},
    {"NegativeWeight",
     [](Model& m) {
       Primitive& primitive = second_primitive(m);
       primitive.influences = 2;
       primitive.joints.resize(6);
       primitive.weights = {1, 0, 1.5f, -0.5f, 1, 0};
     },
     "vertex 1 has a negative weight"},
    {"VertexJoint", [](Model& m) { second_primitive(m).joints[2] = 1; }, "uses joint 1, but skin 0 has 1 joints"},
    {"TargetCount", [](Model& m) { second_primitive(m).morph_targets.clear(); }, "but primitive 0 has 1"},
    {"TargetSize", [](Model& m) { second_primitive(m).morph_targets[0].positions.resize(4); },
     "mesh 0, primitive 1, morph target 0: 4 positions for 3 vertices"},
    {"Corners", [](Model& m) { second_primitive(m).triangles.pop_back(); }, "2 indices do not make whole triangles"},
    {"Corner", [](Model& m) { second_primitive(m).triangles[1] = 3; }, "vertex 3 is out of range"},
    {"Material", [](Model& m) { second_primitive(m).material = 1; }, "material 1 is out of range"},
    {"Image", [](Model& m) { m.materials[0].base_colour_image = 1; }, "material 0: image 1 is out of range"},
    {"Colour", [](Model& m) { m.materials[0].base_colour.a = NAN; }, "colour or alpha cutoff is not finite"},
    {"Pixels", [](Model& m) { m.images[0].width = 2; }, "image 0: 4 bytes for 2 by 1 pixels"},
    {"ChannelNode", [](Model& m) { channel(m, 0).node = 2; }, R"(clip 0 ("Run"), channel 0: node 2 is out of range)"},
    {"TwoChannels", [](Model& m) { channel(m, 1) = channel(m, 0); }, "channel 1: an earlier channel drives the same"},
    {"MovedMatrix", [](Model& m) { m.nodes[1].matrix = glm::mat4(1.0f); }, "node 1 has a matrix"},
    {"NothingToMorph", [](Model& m) { channel(m, 1).node = 1; }, "node 1 has no morph targets"},
    {"NoKeys", [](Model& m) { channel(m, 1).curve = {}; }, "channel 1: it has no keys"},
    {"KeyOrder", [](Model& m) { channel(m, 1).curve.times[1] = 0; }, "time 1 is before the one that it follows"},
    {"KeyTime", [](Model& m) { channel(m, 1).curve.times[1] = NAN; }, "time 1 is not finite"},
    {"KeyValue", [](Model& m) { channel(m, 1).curve.values[1] = NAN; }, "float 1 is not finite"},
    {"KeyCount", [](Model& m) { channel(m, 0).curve.values.resize(4); }, "1 times of 12 floats each, but 4 floats"},
    {"KeyRotation", [](Model& m) { channel(m, 0).curve.values[7] = 0; }, "the rotation of key 0 has no length"},
};

class ValidateRefuses : public ::testing::TestWithParam<Flaw> {};

}  // namespace

TEST(Validate, AcceptsAWholeModelAndAnEmptyOne) {
  EXPECT_NO_THROW(validate(whole_model()));
  EXPECT_NO_THROW(validate({}));
}

TEST(Validate, WalksAVeryLongChainWithoutRecursionOrRepeats) {
  Model model;
  model.nodes.resize(300'000);
  for (std::uint32_t node = 1; node < model.nodes.size(); ++node) model.nodes[node - 1].parent = node;
  EXPECT_NO_THROW(validate(model));
}

TEST_P(ValidateRefuses, NamingTheElement) {
  Model model = whole_model();
  GetParam().make(model);
  EXPECT_TRUE(fails([&] { validate(model); }, ErrorCode::invalid_argument, {GetParam().message}));
}

INSTANTIATE_TEST_SUITE_P(Flawed, ValidateRefuses, ::testing::ValuesIn(flaws), ::testing::PrintToStringParamName());

}  // namespace throng::test
