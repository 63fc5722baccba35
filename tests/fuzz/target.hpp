#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// What each fuzz target defines.
namespace throng::fuzz {

/// Good inputs to start from.
[[nodiscard]] std::vector<std::string> seeds();

/// Gives `input` to the code under test, and says whether that accepted it. An exception that escapes is a finding.
bool accepts(std::string_view input);

/// Reports a broken promise as a finding.
inline void require(bool kept, std::string_view promise) {
  if (!kept) throw std::logic_error(std::string(promise));
}

}  // namespace throng::fuzz
