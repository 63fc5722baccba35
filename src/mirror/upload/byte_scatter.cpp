#include "mirror/upload/byte_scatter.hpp"

namespace throng::detail {
namespace {

constexpr std::uint32_t byte_scatter_spirv[] =
#include "byte_scatter.comp.inc"
    ;

}  // namespace

void ByteScatter::prepare() {
  if (pipeline_) return;
  pipeline_.emplace(gpu_, PipelineOptions{.name = "byte scatter", .spirv = byte_scatter_spirv},
                    PipelineState::Iterations::few);
}

}  // namespace throng::detail
