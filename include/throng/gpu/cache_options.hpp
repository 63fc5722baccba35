#pragma once

#include <filesystem>
#include <optional>

namespace throng {

/// Where compiled shaders and pipelines are kept between runs. Any number of contexts and processes can share a folder.
/// One that cannot be written, or that holds damaged files, only costs time.
struct CacheOptions {
  /// By default `throng` in the user's cache folder. An empty path turns the cache off.
  std::optional<std::filesystem::path> folder{};
  /// Uses what the folder holds, and adds nothing.
  bool read_only = false;
};

}  // namespace throng
