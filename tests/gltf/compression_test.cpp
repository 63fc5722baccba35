#include <algorithm>

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "gltf/asset.hpp"

namespace throng::test {
namespace {

class Meshopt : public Asset {
 public:
  /// Makes buffer view `view` a compressed one, whose own buffer has no data.
  void compress(std::size_t view, const Bytes& encoded, std::string_view mode, std::size_t count, std::size_t stride) {
    const std::size_t offset = buffer().size();
    add_view(bytes_of(encoded));
    set("/extensionsRequired", R"(["EXT_meshopt_compression"])");
    set("/buffers/1", R"({"byteLength": 1000, "extensions": {"EXT_meshopt_compression": {"fallback": true}}})");
    set(fmt::format("/bufferViews/{}/buffer", view), 1);
    set(extension(view),
        fmt::format(
            R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}, "mode": "{}", "count": {}, "byteStride": {}}})",
            offset, encoded.size(), mode, count, stride));
  }

  void compress_vertices(std::size_t view, const void* vertices, std::size_t count, std::size_t stride) {
    Bytes encoded(1000);
    encoded.resize(meshopt_encodeVertexBuffer(encoded.data(), encoded.size(), vertices, count, stride));
    compress(view, encoded, "ATTRIBUTES", count, stride);
  }

  static std::string extension(std::size_t view) {
    return fmt::format("/bufferViews/{}/extensions/EXT_meshopt_compression", view);
  }
};

/// The triangle, with each vertex bound to the joint whose number is its x modulo 2.
std::string encode_draco(draco::MeshEncoderMethod method) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const auto add = [&](draco::GeometryAttribute::Type kind, draco::DataType type, int width, const auto& corners) {
    builder.SetAttributeValuesForFace(builder.AddAttribute(kind, width, type), draco::FaceIndex(0), &corners[0],
                                      &corners[1], &corners[2]);
  };
  const std::uint8_t joints[3][4] = {{1}, {0}, {1}};
  const std::uint8_t weights[3][4] = {{255}, {255}, {255}};
  add(draco::GeometryAttribute::POSITION, draco::DT_FLOAT32, 3, Asset::triangle);
  add(draco::GeometryAttribute::GENERIC, draco::DT_UINT8, 4, joints);
  add(draco::GeometryAttribute::GENERIC, draco::DT_UINT8, 4, weights);
  draco::Encoder encoder;
  encoder.SetEncodingMethod(method);
  draco::EncoderBuffer encoded;
  EXPECT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok());
  return {encoded.data(), encoded.size()};
}

class Draco : public Asset {
 public:
  Draco() {
    add_skin();
    set("/extensionsRequired", R"(["KHR_draco_mesh_compression"])");
    // The counts are those from before compression.
    set("/accessors", R"([{"type": "VEC3", "componentType": 5126, "count": 6},
                          {"type": "VEC4", "componentType": 5123, "count": 6},
                          {"type": "VEC4", "componentType": 5121, "count": 6, "normalized": true},
                          {"type": "SCALAR", "componentType": 5123, "count": 6}])");
    set(primitive + "/indices", 3);
    for (const std::string& owner : {primitive, extension}) {
      set(owner + "/attributes", R"({"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2})");
    }
    use(sound);
  }

  void use(std::string_view encoded) { set(extension + "/bufferView", add_view(encoded)); }

  const std::string sound = encode_draco(draco::MESH_SEQUENTIAL_ENCODING);
  const std::string extension = primitive + "/extensions/KHR_draco_mesh_compression";
  const std::string place = "mesh 0, primitive 0, KHR_draco_mesh_compression";
};

}  // namespace

TEST_F(Meshopt, DecodesVertices) {
  compress_vertices(0, triangle.data(), 3, 12);
  EXPECT_EQ(load_primitive().positions, triangle);
}

TEST_F(Meshopt, DecodesTrianglesAndIndexSequences) {
  const unsigned corners[] = {0, 1, 2, 0, 2, 1};  // The codec may rotate a triangle, but leaves these.
  set(primitive + "/indices", add_accessor("SCALAR", std::vector<std::uint16_t>(6)));
  using Encoder = std::size_t (*)(unsigned char*, std::size_t, const unsigned*, std::size_t);
  const std::pair<const char*, Encoder> modes[] = {{"TRIANGLES", meshopt_encodeIndexBuffer},
                                                   {"INDICES", meshopt_encodeIndexSequence}};
  for (const auto& [mode, encode] : modes) {
    Bytes encoded(1000);
    encoded.resize(encode(encoded.data(), encoded.size(), corners, 6));
    compress(1, encoded, mode, 6, 2);
    EXPECT_THAT(load_primitive().triangles, ElementsAre(0, 1, 2, 0, 2, 1)) << mode;
  }
}

TEST_F(Meshopt, UndoesTheExponentialFilter) {
  std::uint32_t filtered[9];
  meshopt_encodeFilterExp(filtered, 3, 12, 15, &triangle[0].x);
  compress_vertices(0, filtered, 3, 12);
  set(extension(0) + "/filter", R"("EXPONENTIAL")");
  EXPECT_EQ(load_primitive().positions, triangle);
}

TEST_F(Meshopt, UndoesTheOctahedralAndQuaternionFilters) {
  const Floats unit{0, 0.6f, 0.8f, 0};
  add_channel("rotation", {0}, unit);
  set("/accessors/2/componentType", 5122);
  for (const auto& [filter, encode] :
       {std::pair(R"("OCTAHEDRAL")", &meshopt_encodeFilterOct), {R"("QUATERNION")", &meshopt_encodeFilterQuat}}) {
    std::int16_t filtered[4];
    encode(filtered, 1, 8, 16, unit.data());
    compress_vertices(2, filtered, 1, 8);
    set(extension(2) + "/filter", filter);
    EXPECT_THAT(load().clips.at(0).channels.at(0).curve.values,
                ::testing::Pointwise(::testing::FloatNear(1e-4f), unit));
  }
}

TEST_F(Meshopt, RefusesWhatItsDecoderCannotTake) {
  const std::string place = "buffer view 0, EXT_meshopt_compression: ";
  compress(0, Bytes(100), "ATTRIBUTES", 3, 12);
  EXPECT_TRUE(refuses(text(), ErrorCode::bad_file, place + "its data is corrupt"));
  set(extension(0) + "/count", 1'000'000);
  EXPECT_TRUE(refuses(text(), ErrorCode::bad_file, place + "100 bytes cannot hold 1000000 elements of 12 bytes"));
  compress(0, Bytes(100), "TRIANGLES", 4, 2);
  EXPECT_TRUE(refuses(text(), ErrorCode::bad_file, place + "4 elements of 2 bytes do not suit mode TRIANGLES"));
}

TEST_F(Draco, DecodesASkinnedPrimitiveByEitherMethod) {
  for (const auto method : {draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING}) {
    use(encode_draco(method));
    const Primitive decoded = load_primitive();
    std::vector<glm::vec3> corners;
    for (const std::size_t vertex : decoded.triangles) {
      corners.push_back(decoded.positions.at(vertex));
      EXPECT_EQ(decoded.joints.at(4 * vertex), static_cast<int>(corners.back().x) % 2);
    }
    std::ranges::rotate(corners, std::ranges::find(corners, triangle[0]));
    EXPECT_EQ(corners, triangle);
    EXPECT_THAT(warnings, IsEmpty());
  }
}

TEST_F(Draco, MixesWithAttributesThatAreNotCompressed) {
  set_attribute("NORMAL", "VEC3", Floats{1, 2, 3, 4, 5, 6, 7, 8, 9});
  EXPECT_EQ(load_primitive().normals, triangle);
}

TEST_F(Draco, RefusesBrokenData) {
  use("something else");
  EXPECT_TRUE(refuses(text(), ErrorCode::bad_file, place + ": its data is not Draco's"));
  use(std::string(sound).replace(5, 1, "\3"));
  EXPECT_TRUE(refuses(text(), ErrorCode::unsupported, place + ": its data is not a triangle mesh in version 2.2"));
  use(sound.substr(0, 11));
  EXPECT_TRUE(refuses(text(), ErrorCode::bad_file, place + ": its data is truncated"));
  use(sound.substr(0, sound.size() / 2));
  EXPECT_TRUE(refuses(text(), ErrorCode::bad_file, place + ": its data is corrupt"));
}

TEST_F(Draco, RefusesHugeCountsBeforeDecoding) {
  use(std::string(sound).replace(12, 1, "\xFF\xFF\xFF\x7F"));
  EXPECT_TRUE(refuses(text(), ErrorCode::limit_exceeded, place + ": 268435455 vertices are more than the limit"));
}

TEST_F(Draco, RefusesAttributesThatItsDataDoesNotHave) {
  set(extension + "/attributes/POSITION", 1);
  EXPECT_TRUE(refuses(text(), ErrorCode::bad_file,
                      "mesh 0, primitive 0, attributes: POSITION has 3 components, but its Draco data has 4"));
  set(extension + "/attributes/POSITION", 9);
  EXPECT_TRUE(
      refuses(text(), ErrorCode::bad_file, place + ", attributes: POSITION is attribute 9, which the data does not"));
}

}  // namespace throng::test
