#include "gltf/draco.hpp"

#include <stdexcept>

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include "model/label.hpp"

namespace throng::detail::gltf {
namespace {

draco::DecoderBuffer draco_buffer(std::string_view bytes) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  return buffer;
}

/// The decoder allocates by the counts that a stream starts with, so those are held to the limits first.
void claim_draco_memory(const Element& compression, std::string_view compressed, Budget& budget) {
  draco::DecoderBuffer buffer = draco_buffer(compressed);
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) compression.fail("its data is not Draco's");
  if (header.encoder_type != draco::TRIANGULAR_MESH || header.version_major != 2 || header.version_minor != 2) {
    compression.fail(ErrorCode::unsupported, "its data is not a triangle mesh in version 2.2 of Draco's format");
  }
  draco::GeometryMetadata metadata;
  std::uint8_t traversal = 0;
  std::uint32_t vertices = 0;
  std::uint32_t faces = 0;
  const bool has_counts = ((header.flags & METADATA_FLAG_MASK) == 0 ||
                           draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) &&
                          (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING
                               ? draco::DecodeVarint(&faces, &buffer) && draco::DecodeVarint(&vertices, &buffer)
                               : buffer.Decode(&traversal) && draco::DecodeVarint(&vertices, &buffer) &&
                                     draco::DecodeVarint(&faces, &buffer));
  if (!has_counts) compression.fail("its data is truncated");
  check_limit(compression, vertices, max_vertices, "vertices");
  check_limit(compression, 3 * std::uint64_t{faces}, max_indices, "indices");
  constexpr std::uint64_t working_bytes = 64;  // Roughly, for each vertex and each face.
  budget.spend(compression, (std::uint64_t{vertices} + faces) * working_bytes);
}

std::unique_ptr<draco::Mesh> run_draco(const Element& compression, std::string_view compressed) {
  draco::DecoderBuffer buffer = draco_buffer(compressed);
  try {
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) compression.fail("its data is corrupt: {}", printable(decoded.status().error_msg_string()));
    return std::move(decoded).value();
  } catch (const std::logic_error&) {
    compression.fail("its data is corrupt: it holds an impossible size");
  }
}

Component draco_component(const Element& compression, const draco::PointAttribute& attribute) {
  constexpr std::pair<draco::DataType, Component> components[] = {
      {draco::DT_INT8, Component::int8},      {draco::DT_UINT8, Component::uint8},
      {draco::DT_INT16, Component::int16},    {draco::DT_UINT16, Component::uint16},
      {draco::DT_INT32, Component::int32},    {draco::DT_UINT32, Component::uint32},
      {draco::DT_FLOAT32, Component::float32}};
  for (const auto& [type, component] : components) {
    if (type == attribute.data_type()) return component;
  }
  compression.fail("attribute {} has a type that glTF does not", attribute.unique_id());
}

DracoAttribute unpack_attribute(const Element& compression, const draco::Mesh& mesh,
                                const draco::PointAttribute& attribute, Budget& budget) {
  DracoAttribute result{.component = draco_component(compression, attribute),
                        .width = static_cast<std::uint8_t>(attribute.num_components())};
  const std::size_t element_bytes = result.width * size_of(result.component);
  const std::size_t stored = attribute.buffer() == nullptr ? 0 : attribute.buffer()->data_size();
  const bool is_mapped = attribute.is_mapping_identity() || attribute.indices_map_size() >= mesh.num_points();
  budget.spend(compression, element_bytes * mesh.num_points());
  result.bytes.reserve(element_bytes * mesh.num_points());
  for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
    if (!is_mapped ||
        static_cast<std::size_t>(attribute.GetBytePos(attribute.mapped_index(point))) + element_bytes > stored) {
      compression.fail("its data is corrupt: attribute {} has no value for vertex {}", attribute.unique_id(),
                       point.value());
    }
    result.bytes.append(reinterpret_cast<const char*>(attribute.GetAddressOfMappedIndex(point)), element_bytes);
  }
  return result;
}

}  // namespace

DracoMesh decode_draco(const Element& compression, std::string_view compressed, Budget& budget) {
  claim_draco_memory(compression, compressed, budget);
  const std::unique_ptr<draco::Mesh> mesh = run_draco(compression, compressed);

  DracoMesh result{.vertex_count = mesh->num_points()};
  result.triangles.reserve(3 * std::size_t{mesh->num_faces()});
  for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh->face(face)) result.triangles.push_back(corner.value());
  }
  const Element ids = compression.object("attributes");
  for (const std::string_view name : ids.keys()) {
    const auto id = static_cast<std::uint32_t>(ids.whole(name));
    const draco::PointAttribute* attribute = mesh->GetAttributeByUniqueId(id);
    if (attribute == nullptr) ids.fail("{} is attribute {}, which the data does not have", name, id);
    result.attributes.emplace(name, unpack_attribute(compression, *mesh, *attribute, budget));
  }
  return result;
}

}  // namespace throng::detail::gltf
