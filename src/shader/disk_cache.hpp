#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace throng::detail {

/// SPIR-V by the text that it came from. An entry is a file named for the key's 128-bit hash; it holds the words and
/// then their 64-bit hash, seeded with the key's. Anything that goes wrong is a miss.
class DiskCache {
 public:
  /// An empty folder never hits.
  explicit DiskCache(std::filesystem::path folder) : folder_(std::move(folder)) {}

  [[nodiscard]] std::optional<std::vector<std::uint32_t>> load(std::string_view key) const;
  void store(std::string_view key, std::span<const std::uint32_t> words) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace throng::detail
