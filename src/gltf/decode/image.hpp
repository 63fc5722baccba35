#pragma once

#include <string_view>

#include "throng/model/mesh.hpp"

#include "gltf/json/element.hpp"
#include "gltf/json/limits.hpp"
#include "gltf/json/warnings.hpp"

namespace throng::detail::gltf {

/// Decodes a PNG or a JPEG, whatever its name or media type says.
Image decode_image(const Element& image, std::string_view bytes, Budget& budget, Warnings& warnings);

}  // namespace throng::detail::gltf
