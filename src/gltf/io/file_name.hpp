#pragma once

#include <string>
#include <string_view>

namespace throng::detail::gltf {

/// Equal for names that Windows or macOS take for the same: those that differ only in letter case, or in whether
/// accented Latin, Greek and Cyrillic letters, kana and Hangul are composed.
std::u32string folded_name(std::string_view name);

}  // namespace throng::detail::gltf
