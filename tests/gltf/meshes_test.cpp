#include <cmath>

#include "gltf/asset.hpp"

namespace throng::test {

using Accessors = Asset;
using Meshes = Asset;
using Influences = Asset;
using glm::vec3;

TEST_F(Accessors, FollowOffsetAndStride) {
  set_attribute("POSITION", "VEC3", Floats{0, 1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9});
  set("/accessors/1/count", 3);
  set("/accessors/1/byteOffset", 4);
  set("/bufferViews/1/byteStride", 16);
  EXPECT_EQ(load_primitive().positions, triangle);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Accessors, ReadDataThatIsNotAligned) {
  set("/accessors/0/bufferView", add_view("x" + bytes_of(triangle)));
  set("/accessors/0/byteOffset", 1);
  EXPECT_EQ(load_primitive().positions, triangle);
}

TEST_F(Accessors, ScaleIntegersOnlyWhenNormalised) {
  set_attribute("POSITION", "VEC3", std::vector<std::int16_t>{-32768, 32767, 0});
  EXPECT_THAT(load_primitive().positions, ElementsAre(vec3(-32768, 32767, 0)));
  set("/accessors/1/normalized", "true");
  EXPECT_THAT(load_primitive().positions, ElementsAre(vec3(-1, 1, 0)));
  set_attribute("POSITION", "VEC3", std::vector<std::int8_t>{-128, 127, -127}, true);
  EXPECT_THAT(load_primitive().positions, ElementsAre(vec3(-1, 1, -1)));
  set_attribute("POSITION", "VEC3", std::vector<std::uint16_t>{65535, 13107, 0}, true);
  EXPECT_THAT(load_primitive().positions, ElementsAre(vec3(1, 0.2f, 0)));
}

TEST_F(Accessors, LaySparseValuesOverTheirDataOrOverZeros) {
  set("/accessors/0/sparse", R"({"count": 2, "indices": {"componentType": 5121, "byteOffset": 1}})");
  set("/accessors/0/sparse/indices/bufferView", add_view(bytes_of(Bytes{9, 0, 2})));
  set("/accessors/0/sparse/values/bufferView", add_view(bytes_of(Floats{-1, -2, -3, -7, -8, -9})));
  EXPECT_THAT(load_primitive().positions, ElementsAre(-triangle[0], triangle[1], -triangle[2]));
  set("/accessors/0/bufferView", "null");
  EXPECT_THAT(load_primitive().positions, ElementsAre(-triangle[0], vec3(0), -triangle[2]));
}

TEST_F(Accessors, TakeWholeNumbersWrittenWithAPoint) {
  set("/accessors/0",
      R"({"bufferView": 0.0, "byteOffset": 12.0, "componentType": 5126.0, "count": 2.0, "type": "VEC3"})");
  EXPECT_THAT(load_primitive().positions, ElementsAre(triangle[1], triangle[2]));
}

TEST_F(Meshes, TakeNullEmptyAndMinusOneForAbsent) {
  set("/nodes/0", R"({"mesh": 0, "skin": -1, "children": [], "matrix": null, "extensions": [], "name": null})");
  set(primitive, R"({"attributes": {"POSITION": 0, "NORMAL": -1}, "indices": -1, "material": null, "targets": {}})");
  EXPECT_THAT(load_primitive().triangles, ElementsAre(0, 1, 2));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Meshes, ReadIndicesOfEachSize) {
  for (const std::size_t accessor :
       {add_accessor("SCALAR", Bytes{2, 0, 1}), add_accessor("SCALAR", std::vector<std::uint16_t>{2, 0, 1}),
        add_accessor("SCALAR", std::vector<std::uint32_t>{2, 0, 1})}) {
    set(primitive + "/indices", accessor);
    EXPECT_THAT(load_primitive().triangles, ElementsAre(2, 0, 1));
  }
}

TEST_F(Meshes, TurnStripsAndFansIntoTrianglesOfOneWinding) {
  set_attribute("POSITION", "VEC3", Floats(15));
  set(primitive + "/mode", 5);
  EXPECT_THAT(load_primitive().triangles, ElementsAre(0, 1, 2, 1, 3, 2, 2, 3, 4));
  set(primitive + "/mode", 6);
  EXPECT_THAT(load_primitive().triangles, ElementsAre(1, 2, 0, 2, 3, 0, 3, 4, 0));
}

TEST_F(Meshes, DropAnUnfinishedTriangle) {
  set(primitive + "/indices", add_accessor("SCALAR", Bytes{2, 1, 0, 1}));
  EXPECT_THAT(load_primitive().triangles, ElementsAre(2, 1, 0));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("figure.gltf: mesh 0, primitive 0: 4 corners do not make whole")));
}

TEST_F(Meshes, KeepThePlacesOfLinesAndOfPrimitivesWithoutPositions) {
  set("/meshes/0/primitives", R"([{}, {"attributes": {"POSITION": 0}, "mode": 3}, {"attributes": {"POSITION": 0}}])");
  const Mesh mesh = load().meshes.at(0);
  ASSERT_EQ(mesh.primitives.size(), 3);
  EXPECT_THAT(mesh.primitives[0].positions, IsEmpty());
  EXPECT_EQ(mesh.primitives[1].positions, triangle);
  EXPECT_THAT(mesh.primitives[1].triangles, IsEmpty());
  EXPECT_THAT(mesh.primitives[2].triangles, ElementsAre(0, 1, 2));
}

TEST_F(Meshes, GiveColoursWithoutAlphaAnAlphaOfOne) {
  set_attribute("COLOR_0", "VEC3", Bytes{255, 0, 51, 0, 0, 0, 0, 0, 0});
  EXPECT_EQ(load_primitive().colours.at(0), glm::vec4(1, 0, 0.2f, 1));
}

TEST_F(Meshes, ZeroNormalsThatAreNotFinite) {
  set_attribute("NORMAL", "VEC3", Floats{0, 1, 0, NAN, NAN, INFINITY, 0, 0, 1});
  EXPECT_THAT(load_primitive().normals, ElementsAre(vec3(0, 1, 0), vec3(0), vec3(0, 0, 1)));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("NORMAL holds nan, which is taken as 0 (and 2 more like it)")));
}

TEST_F(Meshes, PadPrimitivesThatHaveFewerMorphTargets) {
  set("/meshes/0/primitives/1", R"({"attributes": {"POSITION": 0}, "targets": [{}, {"POSITION": 0, "TANGENT": 0}]})");
  const Mesh mesh = load().meshes.at(0);
  EXPECT_THAT(mesh.primitives.at(0).morph_targets.at(1).positions, IsEmpty());
  EXPECT_EQ(mesh.primitives.at(1).morph_targets.at(1).positions, triangle);
  EXPECT_EQ(mesh.primitives.at(1).morph_targets.at(1).tangents, triangle);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("primitive 0: it has 0 of its mesh's 2 morph targets")));
}

namespace {

/// Makes the primitive one point, with these influences.
void set_influences(Asset& asset, const Bytes& joints, const Floats& weights) {
  asset.add_skin();
  asset.set("/accessors/0/count", 1);
  asset.set(Asset::primitive + "/mode", "0");
  asset.set_attribute("JOINTS_0", "VEC4", joints);
  asset.set_attribute("WEIGHTS_0", "VEC4", weights);
}

}  // namespace

TEST_F(Influences, ComeFromEverySet) {
  set_influences(*this, {1, 0, 0, 0}, {0.8f, 0, 0, 0});
  set_attribute("JOINTS_1", "VEC4", Floats{0, 0, 1, 0});
  set_attribute("WEIGHTS_1", "VEC4", Bytes{0, 0, 51, 0});
  const Primitive point = load_primitive();
  EXPECT_EQ(point.influences, 8);
  EXPECT_THAT(point.joints, ElementsAre(1, 0, 0, 0, 0, 0, 1, 0));
  EXPECT_THAT(point.weights, ::testing::Pointwise(::testing::FloatEq(), Floats{0.8f, 0, 0, 0, 0, 0, 0.2f, 0}));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Influences, AreScaledToSumToOne) {
  set_influences(*this, {0, 1, 0, 0}, {0.125f, 0.375f, 0, 0});
  EXPECT_THAT(load_primitive().weights, ElementsAre(0.25f, 0.75f, 0, 0));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("the weights of vertex 0 sum to 0.5")));
}

TEST_F(Influences, OfNoWeightGoToTheFirstJointListed) {
  set_influences(*this, {1, 0, 0, 0}, {0, 0, 0, 0});
  const Primitive point = load_primitive();
  EXPECT_EQ(point.joints.at(0), 1);
  EXPECT_THAT(point.weights, ElementsAre(1, 0, 0, 0));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("vertex 0 has no weight")));
}

TEST_F(Influences, MayNameAnyJointWhereTheyHaveNoWeight) {
  set_influences(*this, {255, 1, 255, 7}, {0, 1, 0, 0});
  EXPECT_THAT(load_primitive().joints, ElementsAre(0, 1, 0, 0));
  set_influences(*this, {255, 255, 255, 255}, {0, 0, 0, 0});
  EXPECT_THAT(load_primitive().joints, ElementsAre(0, 0, 0, 0));
}

TEST_F(Influences, ThatAreNegativeOrNotFiniteCountAsZero) {
  set_influences(*this, {0, 1, 0, 0}, {-0.5f, 1, NAN, INFINITY});
  EXPECT_THAT(load_primitive().weights, ElementsAre(0, 1, 0, 0));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("vertex 0 has a weight of -0.5")));
}

TEST_F(Influences, WithoutWeightsLeaveThePrimitiveRigid) {
  add_skin();
  set_attribute("JOINTS_0", "VEC4", Bytes(12));
  EXPECT_EQ(load_primitive().influences, 0);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("JOINTS_0 has no WEIGHTS_0")));
}

TEST_F(Influences, NeedNoSkin) {
  set_influences(*this, {9, 0, 0, 0}, {1, 0, 0, 0});
  set("/nodes/0/skin", "null");
  EXPECT_THAT(load_primitive().joints, ElementsAre(9, 0, 0, 0));
}

TEST_F(Influences, ThatCarryWeightMustBeInEverySkinOfTheMesh) {
  set_influences(*this, {0, 1, 0, 0}, {0.5f, 0.5f, 0, 0});
  set("/skins/-", R"({"joints": [1]})");
  set("/nodes/-", R"({"mesh": 0, "skin": 1})");
  EXPECT_TRUE(refuses(text(), ErrorCode::bad_file,
                      "mesh 0, primitive 0, attributes: vertex 0 uses joint 1, but skin 1 has 1 joints"));
}

}  // namespace throng::test
