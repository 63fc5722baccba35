#pragma once

#include <map>

#include "kernel/glsl/form.hpp"
#include "kernel/glsl/function_text.hpp"

namespace throng::detail::kernel {

/// The commands in a kernel's flat code, sorted into shapes.
struct CommandSites {
  /// Where one `invoke` writes: a verb starts a command of its shape, and a `put` fills in a part of it.
  struct Site {
    std::uint32_t shape = 0;
    std::uint32_t first_word = 0;
  };

  [[nodiscard]] static CommandSites find(const Form& form, std::span<const BoundInput> inputs);

  ecs::CommandShapes shapes;
  std::map<ir::Value, Site> by_invoke;
};

}  // namespace throng::detail::kernel
