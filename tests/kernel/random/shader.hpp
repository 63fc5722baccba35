#pragma once

#include <span>
#include <string_view>

#include "kernel/random/components.hpp"

namespace random_kernels {

/// One random kernel, as a plain function.
struct Case {
  u32 seed = 0;
  void (*function)(Data& out, const Data& in) = nullptr;
  std::string_view text{};
};

/// One of Throng's kernels, which calls whichever of its cases has the seed that it is given.
struct Shader {
  std::span<const Case> cases{};
  bool exact_floats = false;  ///< Its cases use functions and numbers on which only such a world's sides agree.
  void (*run)(throng::World& world, throng::Side side, u32 seed) = nullptr;
};

template <const auto& Kernel>
void run(throng::World& world, throng::Side side, u32 seed) {
  world.run(Kernel, side, seed);
}

/// The generated files call this before `main`. It returns true.
bool add_shader(const Shader& shader);

}  // namespace random_kernels
