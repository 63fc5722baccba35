#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>

#include "throng/core/result.hpp"
#include "throng/model/model.hpp"

namespace throng {

/// What `load_gltf` may read and allocate, and where it reports what it has mended.
struct GltfOptions {
  /// Hears one line for each kind of fault that was mended and each texture that was left out.
  std::function<void(std::string_view)> log{};
  /// When false, no image is opened or decoded, and no material has one.
  bool decode_images = true;
  /// URIs reach only regular files under this folder, or under the model's own.
  std::filesystem::path reachable_folder{};
  /// Bytes that a load may read and decode in all. It fails before it allocates what would go past this.
  std::uint64_t memory_budget = std::uint64_t{4} << 30;
};

/// Reads a `.gltf` or `.glb` file into a model that passes `validate`. Nodes, skins, meshes, primitives, materials and
/// clips keep the file's indices. An error is one line that names the file, the element and the cause.
[[nodiscard]] Model load_gltf(const std::filesystem::path& file, const GltfOptions& options = {});
Result<Model> try_load_gltf(const std::filesystem::path& file, const GltfOptions& options = {});

}  // namespace throng
