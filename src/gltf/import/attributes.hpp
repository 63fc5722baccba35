#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "throng/model/mesh.hpp"

#include "gltf/decode/draco.hpp"
#include "gltf/import/import.hpp"

namespace throng::detail::gltf {

/// Finds the accessors of a primitive's or a morph target's vertex attributes, and checks their counts. Draco's data
/// takes the place of an accessor's.
struct Attributes {
  const Import& in;
  Element names;
  const DracoMesh* draco = nullptr;
  std::optional<std::size_t> vertex_count;  ///< What each attribute must have, once it is known.

  [[nodiscard]] std::optional<Accessor> find(std::string_view name, Widths widths) const;
};

/// Bounds the joint indices of a mesh: the smallest skin that the mesh is used with.
struct SkinSize {
  std::uint32_t skin = 0;
  std::size_t joints = SIZE_MAX;
};

/// Joins every JOINTS_n and WEIGHTS_n, and makes each vertex's weights sum to one.
void read_influences(const Attributes& attributes, SkinSize skin, Primitive& primitive);

}  // namespace throng::detail::gltf
