#pragma once

#include <memory>
#include <string>

#include "gpu/gpu.hpp"

namespace throng::detail {

/// The private state of a `Buffer`, which higher layers reach through `state_of`.
struct BufferState {
  std::shared_ptr<Context> context;
  Gpu& gpu;
  std::string name;  ///< As errors give it: "buffer 'visible'".
  std::uint64_t size;
  Allocation allocation;
  Resource resource;
};

}  // namespace throng::detail
