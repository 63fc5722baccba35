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

/// Equal for names that differ only in the case of Latin-1 letters, or in how their accents are encoded.
std::string folded_name(std::string_view name);

}  // namespace throng::detail::gltf
