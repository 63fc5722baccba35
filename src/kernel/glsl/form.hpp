#pragma once

#include <vector>

#include "ecs/extension/world_access.hpp"
#include "kernel/ir/form.hpp"

namespace throng::detail::kernel {

/// A kernel's flat code, ready to run in one world.
struct Form {
  ir::Module module;                             ///< Its tables have their outside constants' values.
  std::vector<ecs::ComponentState*> components;  ///< Those that the module names.
  bool is_exact = false;                         ///< `make_floats_exact` has been applied.
};

}  // namespace throng::detail::kernel
