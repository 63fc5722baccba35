#pragma once

#include <filesystem>
#include <string_view>

namespace throng {

/// Writes generated GLSL to a file that shaders include in an offline build, making its folder if need be. A file that
/// holds this already keeps its date, so nothing is rebuilt; any other is replaced whole or not at all.
void write_glsl(const std::filesystem::path& file, std::string_view glsl);

}  // namespace throng
