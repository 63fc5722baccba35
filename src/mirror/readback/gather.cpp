#include "mirror/readback/gather.hpp"

namespace throng::detail {
namespace {

constexpr std::uint32_t gather_spirv[] =
#include "gather.comp.inc"
    ;

}  // namespace

void Gather::prepare() {
  if (pipeline_) return;
  pipeline_.emplace(gpu_, PipelineOptions{.name = "gather", .spirv = gather_spirv}, PipelineState::Iterations::few);
}

}  // namespace throng::detail
