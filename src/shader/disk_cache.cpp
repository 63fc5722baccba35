#include "shader/disk_cache.hpp"

#include <fstream>
#include <random>

#include <fmt/core.h>
#include <xxhash.h>

namespace throng::detail {
namespace {

constexpr std::uintmax_t largest_entry = 64u << 20;

std::string entry_name(std::string_view key) {
  const XXH128_hash_t hash = XXH3_128bits(key.data(), key.size());
  return fmt::format("{:016x}{:016x}.spv", hash.high64, hash.low64);
}

std::uint64_t entry_checksum(std::string_view key, std::span<const std::uint32_t> words) {
  return XXH3_64bits_withSeed(words.data(), words.size_bytes(), XXH3_64bits(key.data(), key.size()));
}

}  // namespace

std::optional<std::vector<std::uint32_t>> DiskCache::load(std::string_view key) const {
  if (folder_.empty()) return std::nullopt;
  const std::filesystem::path path = folder_ / entry_name(key);
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  std::uint64_t checksum = 0;
  if (error || size <= sizeof(checksum) || size > largest_entry) return std::nullopt;

  std::vector<std::uint32_t> words((size - sizeof(checksum)) / 4);
  std::ifstream file(path, std::ios::binary);
  file.read(reinterpret_cast<char*>(words.data()), static_cast<std::streamsize>(words.size() * 4));
  file.read(reinterpret_cast<char*>(&checksum), sizeof(checksum));
  if (!file || checksum != entry_checksum(key, words)) return std::nullopt;
  return words;
}

void DiskCache::store(std::string_view key, std::span<const std::uint32_t> words) const {
  if (folder_.empty()) return;
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  // Written aside and renamed, so that another process sees all of it or nothing.
  const std::filesystem::path draft = folder_ / fmt::format("{}.{:08x}", entry_name(key), std::random_device{}());
  const std::uint64_t checksum = entry_checksum(key, words);
  std::ofstream file(draft, std::ios::binary);
  file.write(reinterpret_cast<const char*>(words.data()), static_cast<std::streamsize>(words.size_bytes()));
  file.write(reinterpret_cast<const char*>(&checksum), sizeof(checksum));
  file.close();
  if (file) std::filesystem::rename(draft, folder_ / entry_name(key), error);
  if (!file || error) std::filesystem::remove(draft, error);
}

}  // namespace throng::detail
