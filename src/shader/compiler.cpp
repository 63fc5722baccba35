#include "throng/shader/compiler.hpp"

#include <shaderc/shaderc.hpp>

#include "core/fail.hpp"
#include "core/platform.hpp"
#include "shader/diagnostics.hpp"
#include "shader/disk_cache.hpp"

namespace throng {
namespace {

std::filesystem::path default_cache_folder() {
  const std::filesystem::path root = detail::platform::cache_folder();
  return root.empty() ? root : root / "throng";
}

shaderc_shader_kind shaderc_kind(ShaderStage stage) {
  if (stage == ShaderStage::vertex) return shaderc_vertex_shader;
  return stage == ShaderStage::fragment ? shaderc_fragment_shader : shaderc_compute_shader;
}

}  // namespace

struct ShaderCompiler::State {
  detail::DiskCache cache;
  std::optional<shaderc::Compiler> compiler;  // Started at the first miss.
  std::uint64_t compilations = 0;
};

ShaderCompiler::ShaderCompiler(const ShaderOptions& options)
    : state_(new State{detail::DiskCache(options.cache_folder ? *options.cache_folder : default_cache_folder())}) {}

ShaderCompiler::ShaderCompiler(ShaderCompiler&&) noexcept = default;
ShaderCompiler& ShaderCompiler::operator=(ShaderCompiler&&) noexcept = default;
ShaderCompiler::~ShaderCompiler() = default;

std::vector<std::uint32_t> ShaderCompiler::compile(const ShaderSource& source) {
  // The key holds all that the result depends on. Its number changes with the options below.
  const std::string key =
      fmt::format("1 {} {}\n{}", THRONG_SHADERC_VERSION, static_cast<int>(source.stage), source.text);
  if (auto cached = state_->cache.load(key)) return std::move(*cached);

  if (!state_->compiler) state_->compiler.emplace();
  shaderc::CompileOptions options;
  options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
  options.SetOptimizationLevel(shaderc_optimization_level_performance);
  const std::string name(source.name);
  const auto result = state_->compiler->CompileGlslToSpv(source.text.data(), source.text.size(),
                                                         shaderc_kind(source.stage), name.c_str(), options);
  ++state_->compilations;
  if (result.GetCompilationStatus() != shaderc_compilation_status_success) {
    detail::fail(ErrorCode::compile_failed, "{} does not compile:\n{}", name,
                 detail::explain_shader_errors(result.GetErrorMessage(), name, source.text));
  }
  std::vector<std::uint32_t> words(result.begin(), result.end());
  state_->cache.store(key, words);
  return words;
}

std::uint64_t ShaderCompiler::compilations() const noexcept { return state_->compilations; }

}  // namespace throng
