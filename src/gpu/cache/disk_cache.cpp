#include "gpu/cache/disk_cache.hpp"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <utility>

#include <fmt/core.h>
#include <xxhash.h>

#include "throng/core/bytes.hpp"
#include "throng/core/result.hpp"

#include "core/bits.hpp"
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

std::uint64_t bytes_on_disk(std::uint64_t size) { return round_up<std::uint64_t>(size, 4096); }

/// What follows the hash in the name of an entry or of its temporary file; empty for a file that is not the cache's.
std::string cache_file_suffix(const std::filesystem::path& file) {
  constexpr std::size_t hash_digits = 32;
  const std::string name = file.filename().string();
  return name.find_first_not_of("0123456789abcdef") == hash_digits ? name.substr(hash_digits) : "";
}

/// Deletes the entries that were used longest ago until the rest take `bytes` at most, and abandoned temporary files.
/// Other processes may be adding and deleting files meanwhile.
void evict_entries(const std::filesystem::path& folder, std::uint64_t bytes) {
  namespace fs = std::filesystem;
  struct Found {
    fs::file_time_type used;
    std::uint64_t bytes;
    fs::path file;
  };
  const fs::file_time_type long_ago = fs::file_time_type::clock::now() - std::chrono::hours(1);
  std::vector<Found> entries;
  std::error_code error;
  for (fs::directory_iterator next(folder, error); !error && next != fs::directory_iterator(); next.increment(error)) {
    const std::string suffix = cache_file_suffix(next->path());
    const bool is_entry = suffix == ".spv" || suffix == ".pipeline";
    const bool is_temp = (suffix.starts_with(".spv.") || suffix.starts_with(".pipeline.")) && suffix.ends_with(".tmp");
    if (!is_entry && !is_temp) continue;
    std::error_code gone;
    const fs::file_time_type used = next->last_write_time(gone);
    const std::uint64_t size = gone ? 0 : next->file_size(gone);
    if (gone) continue;
    if (is_entry) entries.push_back({used, bytes_on_disk(size), next->path()});
    if (is_temp && used < long_ago) fs::remove(next->path(), gone);
  }
  std::ranges::sort(entries, std::greater(), &Found::used);
  std::uint64_t total = 0;
  for (const Found& found : entries) {
    total += found.bytes;
    if (total > bytes) fs::remove(found.file, error);
  }
}

}  // namespace

DiskCache::DiskCache(const CacheOptions& options, std::string_view extension, std::function<void(std::string_view)> log)
    : folder_(options.folder ? *options.folder : default_cache_folder()),
      max_bytes_(options.max_bytes),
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
  mark_used(entry(key));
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
  if (written) {
    mark_used(entry(key));
    keep_within_bound(bytes_on_disk(content.size()));
  } else if (log_) {
    std::exchange(log_, nullptr)(fmt::format("{}; it will be compiled again next time", written.error().what()));
  }
}

void DiskCache::mark_used(const std::filesystem::path& file) const noexcept {
  std::error_code ignored;
  if (!read_only_) std::filesystem::last_write_time(file, std::filesystem::file_time_type::clock::now(), ignored);
}

void DiskCache::keep_within_bound(std::uint64_t bytes) {
  // Listing a large folder is slow. So an eviction leaves a share free for each of a context's two caches, and the next
  // is due when this one has filled its share.
  const std::uint64_t share = max_bytes_ / 16;
  if (stored_since_eviction_) {
    *stored_since_eviction_ += bytes;
    if (*stored_since_eviction_ <= share) return;
  }
  evict_entries(folder_, max_bytes_ - 2 * share);
  stored_since_eviction_ = 0;
}

std::filesystem::path DiskCache::entry(std::string_view key) const {
  const XXH128_hash_t hash = XXH3_128bits(key.data(), key.size());
  return folder_ / fmt::format("{:016x}{:016x}{}", hash.high64, hash.low64, extension_);
}

}  // namespace throng::detail
