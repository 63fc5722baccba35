#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "throng/ecs/snapshot.hpp"

// Asking `LoadOptions` whether a saved name is dropped, kept or renamed.
namespace throng::detail::ecs {

[[nodiscard]] inline bool drops(const LoadOptions& options, std::string_view name) noexcept {
  return std::ranges::find(options.drop, name) != options.drop.end();
}

[[nodiscard]] inline bool keeps(const LoadOptions& options, std::string_view name) noexcept {
  return std::ranges::find(options.keep, name) != options.keep.end();
}

/// Null unless it was renamed.
[[nodiscard]] inline const std::string* new_name_of(const LoadOptions& options, std::string_view name) noexcept {
  const auto found = std::ranges::find(options.rename, name, &LoadOptions::Rename::from);
  return found != options.rename.end() ? &found->to : nullptr;
}

/// Ends an error about a saved name that the program lacks.
[[nodiscard]] inline std::string rename_or_drop(const std::string& name, const std::string& guess = "NEW_NAME") {
  return "load with {.rename = {{\"" + name + "\", \"" + guess + "\"}}} if it was renamed, or with {.drop = {\"" +
         name + "\"}} to do without it";
}

}  // namespace throng::detail::ecs
