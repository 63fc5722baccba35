#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "throng/gpu/cache_options.hpp"

namespace throng {

class Context;

enum class ShaderStage { compute, vertex, fragment };

struct ShaderSource {
  std::string_view name = "shader";  ///< What errors call it.
  std::string_view text{};           ///< GLSL for Vulkan 1.2, from its `#version` line on.
  ShaderStage stage = ShaderStage::compute;
};

/// GLSL to SPIR-V, through a disk cache. A program that has a context uses `shader_compiler`.
class ShaderCompiler {
 public:
  explicit ShaderCompiler(const CacheOptions& cache = {});
  ShaderCompiler(ShaderCompiler&&) noexcept;
  ShaderCompiler& operator=(ShaderCompiler&&) noexcept;
  ~ShaderCompiler();

  /// The error gives each message as "name:line: what", following `#line` directives, and quotes the line.
  [[nodiscard]] std::vector<std::uint32_t> compile(const ShaderSource& source);

  /// How many shaders were compiled rather than found in the cache.
  [[nodiscard]] std::uint64_t compilations() const noexcept;

 private:
  friend ShaderCompiler& shader_compiler(Context& context);

  struct State;
  std::unique_ptr<State> state_;
};

/// The compiler that serves everything made from `context`, with its `ContextOptions::cache`.
[[nodiscard]] ShaderCompiler& shader_compiler(Context& context);

}  // namespace throng
