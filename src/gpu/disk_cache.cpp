#include "gpu/disk_cache.hpp"

#include <algorithm>
#include <fstream>
#include <utility>

#include <fmt/core.h>
#include <xxhash.h>

#include "throng/core/bytes.hpp"
#include "throng/core/result.hpp"

#include "core/file.hpp"
#include "core/platform.hpp"

namespace throng::detail {
namespace {

constexpr std::streamoff largest_entry = 64 << 20;

std::filesystem::path default_cache_folder() {
  const std::filesystem::path root = platform::cache_folder();
  return root.empty() ? root : root / "throng";
}

std::uint64_t entry_checksum(std::string_view key, std::span<const std::byte> bytes) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), XXH3_64bits(key.data(), key.size()));
}

}  // namespace

DiskCache::DiskCache(const CacheOptions& options, std::string_view extension, std::function<void(std::string_view)> log)
    : folder_(options.folder ? *options.folder : default_cache_folder()),
      read_only_(options.read_only),
      extension_(extension),
      log_(std::move(log)) {}

std::optional<std::vector<std::byte>> DiskCache::load(std::string_view key) const {
  if (!is_on()) return std::nullopt;
  // The size is that of the open file, since another process may put a new one in its place at any time.
  std::ifstream file(entry(key), std::ios::binary | std::ios::ate);
  std::uint64_t checksum = 0;
  const std::streamoff size = std::streamoff{file.tellg()} - std::streamoff{sizeof(checksum)};
  if (size <= 0 || size > largest_entry) return std::nullopt;

  std::vector<std::byte> bytes(static_cast<std::size_t>(size));
  file.seekg(0).read(reinterpret_cast<char*>(bytes.data()), size);
  file.read(reinterpret_cast<char*>(&checksum), sizeof(checksum));
  if (!file || checksum != entry_checksum(key, bytes)) return std::nullopt;
  return bytes;
}

void DiskCache::store(std::string_view key, std::span<const std::byte> bytes) {
  if (!is_on() || read_only_) return;
  std::error_code reported_by_the_write;
  std::filesystem::create_directories(folder_, reported_by_the_write);
  const std::uint64_t checksum = entry_checksum(key, bytes);
  std::vector<std::byte> content(bytes.size() + sizeof(checksum));
  std::ranges::copy(bytes_of(checksum), std::ranges::copy(bytes, content.begin()).out);
  const Result<> written = attempt([&] { write_file_atomically(entry(key), content); });
  if (written || !log_) return;
  std::exchange(log_, nullptr)(fmt::format("{}; it will be compiled again next time", written.error().what()));
}

std::filesystem::path DiskCache::entry(std::string_view key) const {
  const XXH128_hash_t hash = XXH3_128bits(key.data(), key.size());
  return folder_ / fmt::format("{:016x}{:016x}{}", hash.high64, hash.low64, extension_);
}

}  // namespace throng::detail
