#include "gltf/encoders.hpp"

#include <memory>
#include <stdexcept>
#include <utility>

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb_image_write.h>

#include "gltf/builder.hpp"

namespace throng::test {
namespace {

void append_encoded(void* file, void* data, int size) {
  static_cast<std::string*>(file)->append(static_cast<const char*>(data), size);
}

std::string encoded_by(draco::Encoder& encoder, const draco::Mesh& mesh) {
  draco::EncoderBuffer encoded;
  if (!encoder.EncodeMeshToBuffer(mesh, &encoded).ok()) throw std::runtime_error("Draco cannot encode the mesh");
  return {encoded.data(), encoded.size()};
}

}  // namespace

std::string png() {
  const Bytes pixels{255, 0, 0, 0, 0, 255};
  std::string file;
  stbi_write_png_to_func(append_encoded, &file, 1, 2, 3, pixels.data(), 0);
  return file;
}

std::string jpeg() {
  const Bytes grey(64, 100);
  std::string file;
  stbi_write_jpg_to_func(append_encoded, &file, 8, 8, 1, grey.data(), 100);
  return file;
}

std::string black_png(int side) {
  const Bytes pixels(static_cast<std::size_t>(side) * side * 4);
  std::string file;
  stbi_write_png_to_func(append_encoded, &file, side, side, 4, pixels.data(), 0);
  return file;
}

std::string encode_draco(draco::MeshEncoderMethod method) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const auto add = [&](draco::GeometryAttribute::Type kind, draco::DataType type, int width, const auto& corners) {
    builder.SetAttributeValuesForFace(builder.AddAttribute(kind, width, type), draco::FaceIndex(0), &corners[0],
                                      &corners[1], &corners[2]);
  };
  const std::uint8_t joints[3][4] = {{1}, {0}, {1}};
  const std::uint8_t weights[3][4] = {{255}, {255}, {255}};
  add(draco::GeometryAttribute::POSITION, draco::DT_FLOAT32, 3, GltfBuilder::triangle);
  add(draco::GeometryAttribute::GENERIC, draco::DT_UINT8, 4, joints);
  add(draco::GeometryAttribute::GENERIC, draco::DT_UINT8, 4, weights);
  draco::Encoder encoder;
  encoder.SetEncodingMethod(method);
  return encoded_by(encoder, *builder.Finalize());
}

std::string encode_draco_grid(int speed) {
  constexpr int side = 6;
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(2 * side * side);
  builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  builder.AddAttribute(draco::GeometryAttribute::NORMAL, 3, draco::DT_FLOAT32);
  builder.AddAttribute(draco::GeometryAttribute::TEX_COORD, 2, draco::DT_FLOAT32);
  for (int face = 0; face < 2 * side * side; ++face) {
    const auto corner = [&](int right, int up) {
      const int x = face / 2 % side + right;
      const int y = face / 2 / side + up;
      return glm::vec3(x, y, x * y % 3 + 1);
    };
    const glm::vec3 corners[] = {corner(0, 0), corner(1, face % 2), corner(face % 2 == 0 ? 1 : 0, 1)};
    for (int attribute = 0; attribute < 3; ++attribute) {
      builder.SetAttributeValuesForFace(attribute, draco::FaceIndex(face), &corners[0], &corners[1], &corners[2]);
    }
  }
  const std::unique_ptr<draco::Mesh> mesh = builder.Finalize();
  auto metadata = std::make_unique<draco::GeometryMetadata>();
  metadata->AddEntryString("tool", "a test");
  for (const char* name : {"first", "second"}) metadata->AddSubMetadata(name, std::make_unique<draco::Metadata>());
  metadata->sub_metadata("first")->AddEntryInt("number", 1);
  metadata->AddAttributeMetadata(std::make_unique<draco::AttributeMetadata>());
  mesh->AddMetadata(std::move(metadata));

  draco::Encoder encoder;
  encoder.SetSpeedOptions(speed, speed);
  for (const auto kind :
       {draco::GeometryAttribute::POSITION, draco::GeometryAttribute::NORMAL, draco::GeometryAttribute::TEX_COORD}) {
    encoder.SetAttributeQuantization(kind, 10);
  }
  return encoded_by(encoder, *mesh);
}

}  // namespace throng::test
