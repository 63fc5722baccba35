#include "mirror/shuttle.hpp"

namespace throng::detail {
namespace {

constexpr std::uint32_t shuttle_spirv[] =
#include "shuttle.comp.inc"
    ;

}  // namespace

Shuttle::Shuttle(Gpu& gpu)
    : pipeline_(gpu, {.name = "shuttle", .spirv = shuttle_spirv}, PipelineState::Iterations::few) {}

}  // namespace throng::detail
