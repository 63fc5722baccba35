#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "throng/gpu/cache_options.hpp"

namespace throng::detail {

/// Bytes by a key that holds all that they depend on. An entry is a file named for the key's 128-bit hash; it holds the
/// bytes and then their 64-bit hash, seeded with the key's. Anything that goes wrong is a miss. A file's
/// time is that of its last use.
class DiskCache {
 public:
  /// Entries end in `extension`, a literal. `log` hears of the first one that cannot be written.
  DiskCache(const CacheOptions& options, std::string_view extension, std::function<void(std::string_view)> log = {});

  [[nodiscard]] bool is_on() const noexcept { return !folder_.empty(); }
  [[nodiscard]] std::optional<std::vector<std::byte>> load(std::string_view key) const;
  void store(std::string_view key, std::span<const std::byte> bytes);

 private:
  [[nodiscard]] std::filesystem::path entry(std::string_view key) const;
  void mark_used(const std::filesystem::path& file) const noexcept;
  /// After an entry of `bytes` was stored.
  void keep_within_bound(std::uint64_t bytes);

  std::filesystem::path folder_;
  std::uint64_t max_bytes_;
  std::optional<std::uint64_t> stored_since_eviction_;
  bool read_only_;
  std::string_view extension_;
  std::function<void(std::string_view)> log_;
};

}  // namespace throng::detail
