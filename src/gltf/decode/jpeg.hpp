#pragma once

#include <cstdint>
#include <string_view>

#include "gltf/json/element.hpp"

namespace throng::detail::gltf {

/// Fails on a JPEG whose Huffman tables stb_image 2.27 would write past the end of. Returns how many scans it has, each
/// of which is a pass over the whole picture; zero for any other kind of file.
std::uint64_t check_jpeg(const Element& image, std::string_view bytes);

}  // namespace throng::detail::gltf
