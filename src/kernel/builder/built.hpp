#pragma once

#include <string>
#include <vector>

#include "throng/kernel/signature.hpp"

#include "kernel/ir/form.hpp"

namespace throng::detail::kernel {

/// All that a `BuiltKernel` is. It belongs to no world.
struct Built {
  std::string name;
  KernelSignature signature;
  ir::Module flat;
  std::vector<KernelType> commanded;  ///< The module's components.
};

}  // namespace throng::detail::kernel
