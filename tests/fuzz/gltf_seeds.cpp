#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>
#include <meshoptimizer.h>

#include "fuzz/target.hpp"
#include "gltf/builder.hpp"
#include "gltf/encoders.hpp"

namespace throng::fuzz {
namespace {

using test::Bytes;
using test::Floats;
using test::GltfBuilder;

void add_skinning(GltfBuilder& file) {
  file.add_skin();
  file.set("/nodes/1", R"({"name": "Hüfte", "children": [2], "rotation": [0, 0.6, 0, 0.8], "scale": [1, 2, 1]})");
  file.set("/nodes/2/matrix", "[1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, -1, 0, 1, 2, 3, 1]");
  file.set("/scenes", R"([{"nodes": [0, 1]}])");
  file.set("/skins/0/inverseBindMatrices", file.add_accessor("MAT4", Floats(32, 1)));
  file.set_attribute("JOINTS_0", "VEC4", Bytes{0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0});
  file.set_attribute("WEIGHTS_0", "VEC4", Bytes{128, 127, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0}, true);
}

void add_motion(GltfBuilder& file) {
  file.add_morph_targets(2);
  file.set("/meshes/0/weights", "[0.5, 1]");
  file.add_channel("translation", {0, 0.5f, 2}, {0, 0, 0, 1, 2, 3, 4, 5, 6});
  file.add_channel("rotation", {0.25f, 1}, {0, 0, 0, 1, 0, 1, 0, 0});
  file.add_channel("scale", {0, 1}, {0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 2, 2, 2, 0, 0, 0});
  file.add_channel("weights", {0, 1, 1}, {0, 1, 1, 0, 0.5f, 0.5f});
  file.set("/animations/0/samplers/2/interpolation", R"("CUBICSPLINE")");
  file.set("/animations/0/samplers/3/interpolation", R"("STEP")");
  file.set("/animations/1", R"({"samplers": [{"input": 3, "output": 4}], "channels": [{"sampler": 0, "target":
      {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/nodes/0/rotation"}}}}]})");
}

void add_shading(GltfBuilder& file) {
  file.set(GltfBuilder::primitive + "/indices", file.add_accessor("SCALAR", Bytes{0, 1, 2, 0}));
  file.set(GltfBuilder::primitive + "/mode", 5);
  file.set_attribute("NORMAL", "VEC3", std::vector<std::int16_t>(9, 100), true);
  file.set_attribute("TANGENT", "VEC4", Floats(12, 1));
  file.set_attribute("COLOR_0", "VEC3", Bytes(9, 200), true);
  file.set("/bufferViews/0/byteStride", 12);
  file.set("/accessors/0/sparse",
           R"({"count": 2, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 3}})");
}

void add_texture(GltfBuilder& file, std::string_view image) {
  file.set_attribute("TEXCOORD_0", "VEC2", Floats(6, 0.5f));
  file.set(GltfBuilder::primitive + "/material", "0");
  file.set("/materials/0", R"({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 0, 1],
      "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"rotation": 1}}}}})");
  file.set("/textures/0/source", "0");
  file.set("/images/0/bufferView", file.add_view(image));
}

void add_draco(GltfBuilder& file, std::string_view encoded, std::string_view attributes) {
  const std::string extension = GltfBuilder::primitive + "/extensions/KHR_draco_mesh_compression";
  file.set("/extensionsRequired", R"(["KHR_draco_mesh_compression"])");
  for (const int width : {3, 2, 4}) {
    file.set("/accessors/-", fmt::format(R"({{"type": "VEC{}", "componentType": 5126, "count": 3}})", width));
  }
  file.set(extension + "/attributes", attributes);
  file.set(GltfBuilder::primitive + "/attributes", attributes);
  file.set(extension + "/bufferView", file.add_view(encoded));
}

void add_meshopt(GltfBuilder& file) {
  const auto compress = [&](int view, const Bytes& encoded, std::string_view members) {
    const std::size_t offset = file.buffer().size();
    file.add_view(test::bytes_of(encoded));
    file.set(fmt::format("/bufferViews/{}/extensions/EXT_meshopt_compression", view),
             fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}, "count": 3, {}}})", offset,
                         encoded.size(), members));
  };
  const std::vector<unsigned> corners{0, 1, 2};
  file.set(GltfBuilder::primitive + "/indices", file.add_accessor("SCALAR", corners));
  Bytes encoded(1000);
  encoded.resize(meshopt_encodeVertexBuffer(encoded.data(), encoded.size(), GltfBuilder::triangle.data(), 3, 12));
  compress(0, encoded, R"("mode": "ATTRIBUTES", "byteStride": 12, "filter": "NONE")");
  encoded.resize(1000);
  encoded.resize(meshopt_encodeIndexBuffer(encoded.data(), encoded.size(), corners.data(), 3));
  compress(1, encoded, R"("mode": "TRIANGLES", "byteStride": 4)");
}

}  // namespace

std::vector<std::string> seeds() {
  std::vector<std::string> all;
  const auto add = [&](const auto& build, const auto&... arguments) {
    GltfBuilder file;
    build(file, arguments...);
    all.insert(all.end(), {file.glb(), file.text("data.bin") + '\0' + file.buffer()});
    return file.text();
  };
  add(add_skinning);
  add(add_motion);
  add(add_meshopt);
  all.push_back("\xEF\xBB\xBF" + add(add_shading));
  for (const std::string& image : {test::png(), test::black_png(9), test::palette_png("a comment"), test::jpeg(),
                                   test::progressive_cmyk_jpeg(9)}) {
    add(add_texture, image);
    GltfBuilder file;
    add_texture(file, "");
    file.set("/images/0", R"({"uri": "./D%41TA.bin"})");
    all.push_back(file.text() + '\0' + image);
  }
  for (const auto method : {draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING}) {
    add(add_draco, test::encode_draco(method), R"({"POSITION": 0})");
  }
  for (const int speed : {0, 7}) {
    add(add_draco, test::encode_draco_grid(speed), R"({"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2})");
  }
  return all;
}

}  // namespace throng::fuzz
