#pragma once

#include <string>
#include <string_view>

#include "gltf/json/element.hpp"
#include "gltf/json/limits.hpp"

namespace throng::detail::gltf {

inline constexpr std::string_view meshopt_extension = "EXT_meshopt_compression";

/// The bytes of the buffer view that `compression` extends.
std::string decode_meshopt(const Element& compression, std::string_view compressed, Budget& budget);

}  // namespace throng::detail::gltf
