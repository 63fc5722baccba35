#include <cmath>
#include <ostream>

#include "gltf/asset.hpp"

namespace throng::test {
namespace {

/// One change to a sound file.
struct Damage {
  const char* name;
  std::string pointer;
  const char* value;
  std::string message;
  ErrorCode code = ErrorCode::bad_file;
};

std::ostream& operator<<(std::ostream& out, const Damage& damage) { return out << damage.name; }

class Damaged : public Asset, public ::testing::WithParamInterface<Damage> {
 public:
  Damaged() {
    add_skin();
    add_channel("scale", {0, 1}, {1, 1, 1, 2, 2, 2});                                          // Accessors 1 and 2.
    add_accessor("SCALAR", Bytes{0, 1, 3});                                                    // 3
    add_accessor("SCALAR", Floats{0, NAN});                                                    // 4
    add_accessor("VEC3", Floats{0, 0, 0, 0, NAN, 0});                                          // 5
    add_accessor("MAT4", Floats(16));                                                          // 6
    set("/accessors/-", R"({"type": "SCALAR", "componentType": 5125, "count": 4000000000})");  // 7
  }
};

std::vector<Damage> damages() {
  const std::string part = "/meshes/0/primitives/0";
  const std::string in_part = "mesh 0, primitive 0";
  const std::string sampler = "/animations/0/samplers/0";
  const std::string in_sampler = R"(animation 0 ("Run"), sampler 0: )";
  const std::string in_channel = R"(animation 0 ("Run"), channel 0)";
  constexpr ErrorCode unsupported = ErrorCode::unsupported;
  constexpr ErrorCode limit = ErrorCode::limit_exceeded;
  return {
      {"Version", "/asset/version", R"("1.0")", R"(asset: version "1.0" is not supported)", unsupported},
      {"MinVersion", "/asset/minVersion", R"("2.1")", R"(asset: version "2.1" is not supported)", unsupported},
      {"Extension", "/extensionsRequired", R"(["EXT_new"])", R"(extensionsRequired: "EXT_new" is not)", unsupported},
      {"ExtensionName", "/extensionsRequired", "[1]", "an item of extensionsRequired is 1, not text"},
      {"List", "/nodes", R"({"a": {}})", "nodes is an object, not an array"},
      {"Item", "/nodes/1", "7", "node 1: it is 7, not an object"},
      {"Index", "/nodes/0/mesh", "1", "node 0: mesh refers to mesh 1, but the number of meshes is 1"},
      {"NegativeIndex", "/nodes/0/mesh", "-2", "node 0: mesh is -2, not a whole number"},
      {"Fraction", "/nodes/0/mesh", "0.5", "node 0: mesh is 0.5, not a whole number"},
      {"HugeIndex", "/nodes/0/mesh", "4294967296", "node 0: mesh is 4294967296, not a whole number"},
      {"NameWithControls", "/nodes/1", R"({"name": "a\n\u001b", "skin": "b\r"})",
       R"(node 1 ("a\u000a\u001b"): skin is "b\u000d", not a whole number)"},
      {"VectorSize", "/nodes/1/scale", "[1, 2]", "node 1: scale has 2 numbers, not 3"},
      {"HugeNumber", "/nodes/1/scale", "[1, 2, 1e39]", "node 1: scale holds 1e+39, not a finite 32-bit number"},
      {"NullNumber", "/nodes/1/scale", "[1, 2, null]", "node 1: scale holds null, NaN or Infinity"},
      {"Child", "/nodes/1/children", "[3]",
       "node 1: an item of children refers to node 3, but the number of nodes is 3"},
      {"Cycle", "/nodes", R"([{}, {"children": [2]}, {"children": [1]}])", "node 1: it is its own ancestor"},
      {"TwoParents", "/nodes", R"([{}, {"children": [0]}, {"children": [0]}])",
       "node 0: it is a child of both node 1 and node 2"},
      {"SceneNode", "/scenes", R"([{"nodes": [3]}])", "scene 0: an item of nodes refers to node 3"},
      {"Joint", "/skins/0/joints/1", "3", "skin 0: an item of joints refers to node 3"},
      {"BindMatrices", "/skins/0/inverseBindMatrices", "6", "skin 0: 2 joints but 1 inverse bind matrices"},
      {"Buffer", "/bufferViews/0/buffer", "1", "buffer view 0: buffer refers to buffer 1"},
      {"ViewRange", "/buffers/0/byteLength", "35", "buffer view 0: it ends at byte 36, but buffer 0 has 35"},
      {"Stride", "/bufferViews/0/byteStride", "8",
       "accessor 0: its elements have 12 bytes, but the byteStride of buffer view 0 is 8"},
      {"AccessorRange", "/accessors/0/byteOffset", "1",
       "accessor 0: its 3 elements end at byte 37, but buffer view 0 has 36"},
      {"Count", "/accessors/0/count", "null", "accessor 0: count is missing"},
      {"Type", "/accessors/0/type", R"("VEC5")", R"(accessor 0: type is "VEC5", not one of SCALAR, VEC2)"},
      {"Component", "/accessors/0/componentType", "5127",
       "accessor 0: componentType is 5127, not one from 5120 to 5126"},
      {"Flag", "/accessors/0/normalized", R"("yes")", R"(accessor 0: normalized is "yes", not true or false)"},
      {"SparseCount", "/accessors/0/sparse/count", "4", "accessor 0, sparse: it replaces 4 elements of 3"},
      {"SparseParts", "/accessors/0/sparse/count", "1", "accessor 0, sparse, indices: componentType is missing"},
      {"SparseIndex", "/accessors/0/sparse",
       R"({"count": 3, "indices": {"bufferView": 3, "componentType": 5121}, "values": {"bufferView": 0}})",
       "accessor 0, sparse: it replaces element 3, but there are 3"},
      {"AttributeType", part + "/attributes/POSITION", "1",
       in_part + ", attributes: POSITION is accessor 1, whose type SCALAR does not suit it"},
      {"AttributeCount", part + "/attributes/NORMAL", "2",
       in_part + ", attributes: NORMAL is accessor 2 with 2 elements, but the primitive has 3 vertices"},
      {"TargetCount", part + "/targets", R"([{"POSITION": 2}])",
       in_part + ", morph target 0: POSITION is accessor 2 with"},
      {"Position", part + "/attributes/POSITION", "5",
       in_part + ", attributes: POSITION is accessor 5, whose element 1 is not finite"},
      {"Corner", part + "/indices", "3", in_part + ": its indices refer to vertex 3, but it has 3 vertices"},
      {"CornerNan", part + "/indices", "4", "accessor 4: it holds nan, which is not an index"},
      {"Mode", part + "/mode", "7", in_part + ": mode is 7, not one from 0 to 6"},
      {"Material", part + "/material", "0",
       in_part + ": material refers to material 0, but the number of materials is 0"},
      {"ChannelNode", "/animations/0/channels/0/target/node", "3", in_channel + ", target: node refers to node 3"},
      {"Sampler", "/animations/0/channels/0/sampler", "1", in_channel + ": sampler refers to sampler 1"},
      {"Interpolation", sampler + "/interpolation", R"("BEZIER")",
       in_sampler + R"(interpolation is "BEZIER", not one of STEP, LINEAR, CUBICSPLINE)"},
      {"KeyCount", sampler + "/output", "0", in_sampler + "2 times but 3 values"},
      {"CubicKeyCount", sampler + "/interpolation", R"("CUBICSPLINE")",
       in_sampler + "2 times but 2 values, where each time needs 3"},
      {"KeyTime", sampler + "/input", "4", in_sampler + "input is accessor 4, whose element 1 is not finite"},
      {"KeyValue", sampler + "/output", "5", in_sampler + "output is accessor 5, whose element 1 is not finite"},
      {"TooManyKeys", sampler + "/input", "7", in_sampler + "4000000000 keys are more than the limit of 16777216",
       limit},
      {"TooManyIndices", part + "/indices", "7", in_part + ": 4000000000 indices are more than the limit", limit},
      {"TooManyVertices", "/accessors/0/count", "33554433", in_part + ", attributes: 33554433 vertices are more",
       limit},
  };
}

}  // namespace

TEST_P(Damaged, NamesTheFileTheElementAndTheCause) {
  ASSERT_NO_THROW(load());
  set(GetParam().pointer, GetParam().value);
  EXPECT_TRUE(refuses(text(), GetParam().code, GetParam().message));
  EXPECT_THAT(warnings, IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Error, Damaged, ::testing::ValuesIn(damages()), ::testing::PrintToStringParamName());

}  // namespace throng::test
