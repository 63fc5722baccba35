#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace throng {

/// Where compiled shaders and pipelines are kept between runs. Any number of contexts and processes can share a folder.
/// One that cannot be written, or that holds damaged files, only costs time.
struct CacheOptions {
  /// By default `throng` in the user's cache folder. An empty path turns the cache off.
  std::optional<std::filesystem::path> folder{};
  /// Uses what the folder holds, and changes nothing.
  bool read_only = false;
  /// The most that the folder's entries may take, each counted in whole blocks of 4 KiB. Those that have gone unused
  /// for longest are deleted to make room.
  std::uint64_t max_bytes = std::uint64_t{256} << 20;
};

}  // namespace throng
