#pragma once

#include <optional>
#include <string_view>

namespace throng::detail::gltf {

/// A file's JSON text and its binary chunk, as views of the file's bytes.
struct Chunks {
  std::string_view json;
  std::optional<std::string_view> binary;
};

/// The parts of a GLB file. Any other file is all JSON, whatever its name says.
Chunks split_chunks(std::string_view file);

}  // namespace throng::detail::gltf
