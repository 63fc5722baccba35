#include "gltf/decode/draco.hpp"

#include "gltf/decode/draco_decoder.hpp"

namespace throng::detail::gltf {
namespace {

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
  const std::unique_ptr<draco::Mesh> mesh = run_draco(compression, compressed, budget);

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
