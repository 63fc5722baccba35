#pragma once

#include <filesystem>
#include <string>

#include "throng/model/mesh.hpp"

namespace throng::apps {

/// Writes a picture as a PNG, or as a JPEG if the name says so. The path is tried before the picture is made, and a
/// file that is there stays whole until the new one is.
class PictureFile {
 public:
  /// Throws if the file could not be written, and leaves nothing behind.
  explicit PictureFile(std::string name);

  /// Drops the alpha.
  void write(Image picture) const;

 private:
  [[noreturn]] void fail(const std::error_code& cause) const;
  void put(const std::filesystem::path& path, const char* mode, std::string_view bytes) const;

  std::string name_;
  std::filesystem::path target_;  // With links followed.
  std::filesystem::path draft_;   // Empty when the target is a device or a pipe, which is written directly.
};

}  // namespace throng::apps
