#pragma once

#include <string>
#include <string_view>

#include "gltf/json/limits.hpp"

namespace throng::detail::gltf {

/// The file's text as a strict parser accepts it, with `null` for NaN and the infinities. Checks its nesting and the
/// lengths of its main lists, and spends what parsing it will take.
std::string prepare_json(std::string_view bytes, Budget& budget);

}  // namespace throng::detail::gltf
