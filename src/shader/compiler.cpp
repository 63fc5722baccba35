#include "throng/shader/compiler.hpp"

#include <cstring>
#include <optional>

#include <shaderc/shaderc.hpp>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "gpu/cache/disk_cache.hpp"
#include "gpu/gpu.hpp"
#include "shader/diagnostics.hpp"
#include "shader/spirv/post_process.hpp"

namespace throng {
namespace {

constexpr std::string_view spirv_extension = ".spv";

shaderc_shader_kind shaderc_kind(ShaderStage stage) {
  if (stage == ShaderStage::vertex) return shaderc_vertex_shader;
  return stage == ShaderStage::fragment ? shaderc_fragment_shader : shaderc_compute_shader;
}

}  // namespace

/// The private state of a `ShaderCompiler`, which keeps shaderc out of the public header.
struct ShaderCompiler::State {
  detail::DiskCache cache;
  std::optional<shaderc::Compiler> compiler;  // Started at the first miss.
  std::uint64_t compilations = 0;
  detail::Tracer* tracer = nullptr;
};

ShaderCompiler::ShaderCompiler(const CacheOptions& cache)
    : state_(new State{detail::DiskCache(cache, spirv_extension)}) {}

ShaderCompiler::ShaderCompiler(ShaderCompiler&&) noexcept = default;
ShaderCompiler& ShaderCompiler::operator=(ShaderCompiler&&) noexcept = default;
ShaderCompiler::~ShaderCompiler() = default;

std::vector<std::uint32_t> ShaderCompiler::compile(const ShaderSource& source) {
  const std::string_view text = detail::without_byte_order_mark(source.text);
  // The key holds all that the result depends on. Its number changes with the options below, and with `post_process`.
  const std::string key = fmt::format("5 {} {} {} {}\n{}", THRONG_SHADERC_VERSION, static_cast<int>(source.stage),
                                      source.check_indices, source.precise_floats, text);
  if (const auto cached = state_->cache.load(key)) {
    std::vector<std::uint32_t> words(cached->size() / sizeof(std::uint32_t));
    std::memcpy(words.data(), cached->data(), std::span(words).size_bytes());
    return words;
  }

  std::optional<detail::TraceSpan> span;
  if (state_->tracer != nullptr) span.emplace(*state_->tracer, detail::TraceKind::compile, source.name);
  if (!state_->compiler) state_->compiler.emplace();
  shaderc::CompileOptions options;
  options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
  const std::string name(source.name);
  const auto result =
      state_->compiler->CompileGlslToSpv(text.data(), text.size(), shaderc_kind(source.stage), name.c_str(), options);
  ++state_->compilations;
  if (result.GetCompilationStatus() != shaderc_compilation_status_success) {
    detail::fail(ErrorCode::compile_failed, "{} does not compile:\n{}", name,
                 detail::explain_shader_errors(result.GetErrorMessage(), name, text));
  }
  std::vector<std::uint32_t> words = detail::spirv_passes::post_process({result.begin(), result.end()}, source);
  state_->cache.store(key, std::as_bytes(std::span(words)));
  return words;
}

std::uint64_t ShaderCompiler::compilations() const noexcept { return state_->compilations; }

ShaderCompiler& shader_compiler(Context& context) {
  detail::Gpu& gpu = detail::gpu_of(context);
  if (!gpu.compiler) {
    auto made = std::make_shared<ShaderCompiler>(gpu.options.cache);
    made->state_->cache = detail::DiskCache(gpu.options.cache, spirv_extension, gpu.options.log);
    made->state_->tracer = &gpu.tracer;
    gpu.compiler = std::move(made);
  }
  return *gpu.compiler;
}

}  // namespace throng
