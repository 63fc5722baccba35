#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace throng::detail::gltf {

/// In lower case; empty for a plain path, which may start with a drive letter.
std::string uri_scheme(std::string_view uri);

/// The content of a `data:` URI of any media type, or nothing if it is malformed.
std::optional<std::string> decode_data_uri(std::string_view uri);

/// The paths that exporters mean by `uri`, with forward slashes, the specification's reading first.
std::vector<std::string> uri_readings(std::string_view uri);

}  // namespace throng::detail::gltf
