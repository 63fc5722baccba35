#pragma once

#include <memory>
#include <string_view>

#include <draco/mesh/mesh.h>

#include "gltf/json/element.hpp"
#include "gltf/json/limits.hpp"

namespace throng::detail::gltf {

/// Runs Draco's decoder. It allocates by the counts in its stream, so each is checked and spent before it is used.
std::unique_ptr<draco::Mesh> run_draco(const Element& compression, std::string_view compressed, Budget& budget);

}  // namespace throng::detail::gltf
