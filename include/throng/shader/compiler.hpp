#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace throng {

struct ShaderOptions {
  /// Where compiled shaders are kept between runs: by default `throng` in the user's cache folder. An empty path turns
  /// the cache off. A folder that cannot be written, or that holds damaged files, only costs time.
  std::optional<std::filesystem::path> cache_folder;
};

enum class ShaderStage { compute, vertex, fragment };

struct ShaderSource {
  std::string_view name = "shader";  ///< What errors call it.
  std::string_view text;             ///< GLSL for Vulkan 1.2, from its `#version` line on.
  ShaderStage stage = ShaderStage::compute;
};

/// GLSL to SPIR-V. Any number of compilers and processes can share a cache folder.
class ShaderCompiler {
 public:
  explicit ShaderCompiler(const ShaderOptions& options = {});
  ShaderCompiler(ShaderCompiler&&) noexcept;
  ShaderCompiler& operator=(ShaderCompiler&&) noexcept;
  ~ShaderCompiler();

  /// The error gives each message as "name:line: what", following `#line` directives, and quotes the line.
  [[nodiscard]] std::vector<std::uint32_t> compile(const ShaderSource& source);

  /// How many shaders were compiled rather than found in the cache.
  [[nodiscard]] std::uint64_t compilations() const noexcept;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace throng
