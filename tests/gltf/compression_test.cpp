#include <algorithm>

#include <meshoptimizer.h>

#include "gltf/asset.hpp"
#include "gltf/encoders.hpp"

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

  void use_grid(std::string_view encoded) {
    set("/accessors/1/type", R"("VEC3")");
    set("/accessors/2/type", R"("VEC2")");
    for (const std::string& owner : {primitive, extension}) {
      set(owner + "/attributes", R"({"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2})");
    }
    use(encoded);
  }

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

TEST_F(Draco, NeedsOnlyTheMemoryThatItsDataHolds) {
  options.memory_budget = 1 << 20;
  for (int accessor = 0; accessor < 4; ++accessor) set(fmt::format("/accessors/{}/count", accessor), 3'000'000);
  EXPECT_EQ(load_primitive().positions.size(), 3);
}

TEST_F(Draco, RefusesBrokenData) {
  use("something else");
  EXPECT_TRUE(refuses(text(), ErrorCode::bad_file, place + ": its data is not Draco's"));
  use(std::string(sound).replace(5, 1, "\3"));
  EXPECT_TRUE(refuses(text(), ErrorCode::unsupported, place + ": its data is not a triangle mesh in version 2.2"));
  use(sound.substr(0, 11));
  EXPECT_TRUE(refuses(text(), ErrorCode::bad_file, place + ": its data is corrupt or truncated"));
  use(sound.substr(0, sound.size() / 2));
  EXPECT_TRUE(refuses(text(), ErrorCode::bad_file, place + ": its data is corrupt"));
}

TEST_F(Draco, RefusesHugeCountsBeforeDecoding) {
  use(std::string(sound).replace(12, 1, "\xFF\xFF\xFF\x7F"));
  EXPECT_TRUE(refuses(text(), ErrorCode::limit_exceeded, place + ": 268435455 vertices are more than the limit"));
}

TEST_F(Draco, DecodesPredictedAttributesAtAnySpeed) {
  for (const int speed : {0, 3, 7, 10}) {
    use_grid(encode_draco_grid(speed));
    const Primitive grid = load_primitive();
    ASSERT_EQ(grid.positions.size(), 49);
    for (std::size_t vertex = 0; vertex < grid.positions.size(); ++vertex) {
      EXPECT_NEAR(grid.texture_coordinates.at(vertex).x, grid.positions[vertex].x, 0.01) << speed;
    }
  }
}

TEST_F(Draco, RefusesAForgedCountOfOrientations) {
  // It is the one 32-bit count in the second half of the stream, and there is at most one orientation a vertex.
  std::string grid = encode_draco_grid(0);
  std::size_t refusals = 0;
  for (std::size_t at = grid.size() / 2; at + 4 <= grid.size(); ++at) {
    if (grid[at] < 1 || grid[at] > 49 || grid.substr(at + 1, 3) != std::string(3, '\0')) continue;
    use_grid(std::string(grid).replace(at + 3, 1, "\x7F"));
    if (refuses(text(), ErrorCode::bad_file, place + ": its data is corrupt: 49 texture coordinates have 21307"))
      ++refusals;
  }
  EXPECT_EQ(refusals, 1);
}

TEST_F(Draco, CountsTheTablesAndAttributesThatItsDataAsksFor) {
  options.memory_budget = 10 << 20;
  // Edgebreaker, with 16,384 vertices and faces, and 255 tables of seams.
  use(std::string("DRACO\2\2\1\1\0\0\0\x80\x80\1\x80\x80\1\xFF", 19));
  EXPECT_TRUE(refuses(text(), ErrorCode::limit_exceeded, place + ": it needs 193 MiB"));

  // Sequential, with 12,000 vertices in 4,000 faces, and one attribute of 255 floats.
  std::string wide("DRACO\2\2\1\0\0\0\xA0\x1F\xE0\x5D\1", 16);
  use(wide.append(24'000, '\0').append("\1\1\4\x09\xFF\0\0\2", 8));
  EXPECT_TRUE(refuses(text(), ErrorCode::limit_exceeded, place + ": it needs 23.5 MiB"));
}

TEST_F(Draco, RefusesMetadataThatItsDataDoesNotHold) {
  // Each level claims 127 children.
  std::string forged("DRACO\2\2\1\0\0\x80\0", 12);
  for (int level = 0; level < 500; ++level) forged.append("\0\x7F\0", 3);
  use(forged);
  EXPECT_TRUE(refuses(text(), ErrorCode::bad_file, place + ": its data is corrupt or truncated"));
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
