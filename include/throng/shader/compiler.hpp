#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "throng/gpu/cache_options.hpp"

namespace throng {

class Context;

enum class ShaderStage { compute, vertex, fragment };

/// One GLSL shader to compile, and how to compile it.
struct ShaderSource {
  std::string_view name = "shader";  ///< What errors call it.
  std::string_view text{};           ///< GLSL for Vulkan 1.2, from its `#version` line on.
  ShaderStage stage = ShaderStage::compute;
  /// Adds a bounds check to each run-time index into a sized array, a vector or a matrix. The index is replaced by the
  /// result of `uint throng_checked_index(const uint index, const uint count)`, which the text must define, and whose
  /// result must be below `count`. A store or an atomic with a bad index is skipped.
  ///
  /// `main` is checked, and so are the functions that are defined after `throng_checked_index`. The text must also call
  /// it, say with (0u, 1u), since unused functions are dropped.
  bool check_indices = false;
  /// Has every float addition, subtraction and multiplication rounded by itself and in the order written, as if all
  /// were `precise`.
  bool precise_floats = false;
};

/// Compiles GLSL to optimised SPIR-V, and keeps the results in a disk cache. A program that has a context uses that
/// context's compiler, from `shader_compiler`.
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
