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

/// Keeps compiled shaders or pipelines on disk between runs, as bytes under a key. The key must contain everything that
/// the bytes depend on. Any failure to read an entry counts as a miss.
///
/// An entry is a file named by the key's 128-bit hash. It holds the bytes and then their 64-bit checksum, seeded with a
/// hash of the key. A file's modification time is that of its last use, and the oldest are evicted first.
class DiskCache {
 public:
  /// Entries' names end in `extension`, which must be a literal. `log` is told of the first entry that cannot be
  /// written.
  DiskCache(const CacheOptions& options, std::string_view extension, std::function<void(std::string_view)> log = {});

  [[nodiscard]] bool is_on() const noexcept { return !folder_.empty(); }
  [[nodiscard]] std::optional<std::vector<std::byte>> load(std::string_view key) const;
  void store(std::string_view key, std::span<const std::byte> bytes);

 private:
  [[nodiscard]] std::filesystem::path entry(std::string_view key) const;
  void mark_used(const std::filesystem::path& file) const noexcept;
  /// Counts a new entry of `bytes`, and evicts old ones if that is due.
  void keep_within_bound(std::uint64_t bytes);

  std::filesystem::path folder_;
  std::uint64_t max_bytes_;
  std::optional<std::uint64_t> stored_since_eviction_;
  bool read_only_;
  std::string_view extension_;
  std::function<void(std::string_view)> log_;
};

}  // namespace throng::detail
