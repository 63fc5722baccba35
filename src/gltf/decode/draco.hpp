#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "gltf/decode/accessors.hpp"
#include "gltf/json/element.hpp"
#include "gltf/json/limits.hpp"

namespace throng::detail::gltf {

inline constexpr std::string_view draco_extension = "KHR_draco_mesh_compression";

/// One vertex attribute as Draco decoded it, which stands in for its accessor's data.
struct DracoAttribute {
  Component component = Component::float32;
  std::size_t width = 0;
  std::string bytes;  ///< Packed, with one element a vertex.
};

/// The decoded geometry of one Draco-compressed primitive.
struct DracoMesh {
  std::size_t vertex_count = 0;
  std::vector<std::uint32_t> triangles;
  std::map<std::string_view, DracoAttribute> attributes;  ///< By glTF's names.
};

/// The geometry of the primitive that `compression` extends.
DracoMesh decode_draco(const Element& compression, std::string_view compressed, Budget& budget);

}  // namespace throng::detail::gltf
