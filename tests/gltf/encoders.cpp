#include "gltf/encoders.hpp"

#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <utility>

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <spng.h>
#include <turbojpeg.h>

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

std::string palette_png(std::string comment) {
  const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> encoder(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  spng_ihdr header{
      .width = 1, .height = 2, .bit_depth = 8, .color_type = SPNG_COLOR_TYPE_INDEXED, .interlace_method = 1};
  spng_plte palette{2, {{255, 0, 0}, {0, 0, 255}}};
  spng_trns alphas{.n_type3_entries = 2, .type3_alpha = {255, 64}};
  spng_text text{.keyword = "Comment", .type = SPNG_ZTXT, .length = comment.size(), .text = comment.data()};
  const Bytes pixels{0, 1};
  spng_set_option(encoder.get(), SPNG_ENCODE_TO_BUFFER, 1);
  spng_set_ihdr(encoder.get(), &header);
  spng_set_plte(encoder.get(), &palette);
  spng_set_trns(encoder.get(), &alphas);
  spng_set_text(encoder.get(), &text, 1);
  spng_encode_image(encoder.get(), pixels.data(), pixels.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
  std::size_t size = 0;
  int error = 0;
  const std::unique_ptr<void, void (*)(void*)> file(spng_get_png_buffer(encoder.get(), &size, &error), std::free);
  if (!file) throw std::runtime_error(spng_strerror(error));
  return {static_cast<const char*>(file.get()), size};
}

std::string progressive_cmyk_jpeg(int side) {
  Bytes pixels;
  for (int pixel = 0; pixel < side * side; ++pixel) pixels.insert(pixels.end(), {255, 128, 0, 200});
  const std::unique_ptr<void, int (*)(tjhandle)> encoder(tjInitCompress(), tjDestroy);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  tjCompress2(encoder.get(), pixels.data(), side, 0, side, TJPF_CMYK, &bytes, &size, TJSAMP_444, 100,
              TJFLAG_PROGRESSIVE);
  const std::unique_ptr<unsigned char, void (*)(unsigned char*)> file(bytes, tjFree);
  return {bytes, bytes + size};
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
