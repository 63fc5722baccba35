#include "mirror/upload/scatter_shader.hpp"

namespace throng::detail {
namespace {

constexpr std::uint32_t scatter_spirv[] =
#include "scatter_shader.comp.inc"
    ;

}  // namespace

ScatterShader::ScatterShader(Gpu& gpu)
    : pipeline_(gpu, {.name = "shuttle", .spirv = scatter_spirv}, PipelineState::Iterations::few) {}

}  // namespace throng::detail
