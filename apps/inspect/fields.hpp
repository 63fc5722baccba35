#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "throng/core/schema.hpp"

namespace throng::apps {

/// Shows `value`, which `schema` describes, with an editor for each of its numbers, in the current ImGui window.
/// If the user has changed one, returns where that one number is, so that writing it back leaves the others to the GPU.
/// A number that is not finite is shown, but cannot be entered.
[[nodiscard]] std::optional<ByteRange> edit_fields(const Schema& schema, std::span<std::byte> value);

}  // namespace throng::apps
