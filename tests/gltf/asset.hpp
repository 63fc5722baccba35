#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "throng/gltf/load.hpp"

#include "gltf/builder.hpp"
#include "support/scratch_folder.hpp"

namespace throng::test {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// Builds a glTF file and loads it.
class Asset : public ::testing::Test, public GltfBuilder {
 public:
  Asset();

  /// Writes a file, at a path from the model's folder.
  std::filesystem::path write(const std::string& path, std::string_view bytes) const;
  [[nodiscard]] std::filesystem::path folder() const { return scratch_.path() / "model"; }

  Model load(std::string_view file);
  Model load() { return load(text()); }
  Primitive load_primitive() { return load().meshes.at(0).primitives.at(0); }
  /// Whether loading fails with one line that has the file's name and then `message`.
  ::testing::AssertionResult refuses(std::string_view file, ErrorCode code, std::string_view message);

  GltfOptions options;
  std::vector<std::string> warnings;  ///< Of the last load.

 private:
  ScratchFolder scratch_;
};

}  // namespace throng::test
