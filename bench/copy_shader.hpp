#pragma once

#include "throng/gpu/buffer.hpp"
#include "throng/gpu/pipeline.hpp"

namespace throng::bench {

/// Two buffers, of a multiple of 4 KiB, and a shader that copies one to the other as fast as memory allows.
class CopyShader {
 public:
  CopyShader(Context& gpu, std::uint64_t bytes)
      : from(gpu, {.name = "from", .size = bytes}),
        to(gpu, {.name = "to", .size = bytes}),
        pipeline_(gpu, {.name = "copy", .spirv = spirv}) {}

  void run() const {
    const auto groups = static_cast<std::uint32_t>(from.size() / 4096);
    const std::uint64_t arguments[] = {from.address(), to.address(), groups};
    const Use uses[] = {from.use(Access::read), to.use(Access::write)};
    pipeline_.dispatch({.groups = groups, .push = bytes_of(arguments), .uses = uses});
  }

  Buffer from;
  Buffer to;

 private:
  static constexpr std::uint32_t spirv[] =
#include "copy.comp.inc"
      ;

  Pipeline pipeline_;
};

}  // namespace throng::bench
