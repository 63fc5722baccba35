#pragma once

#include "throng/kernel/kernel.hpp"

// NOLINTBEGIN(readability-identifier-naming): these are names that GLSL, or generated code, has too.
namespace awkward {
using namespace throng::kernel;

enum class out { in = 3, gl_Position = 5 };
THRONG_ENUM(out, in, gl_Position);

struct value {
  int in = 0;
  out sample = out::in;
};
THRONG_FIELDS(value, in, sample);

struct at {
  int buffer = 0;
};
THRONG_FIELDS(at, buffer);

struct words {
  int gl_Layer = 0;
};
THRONG_FIELDS(words, gl_Layer);

struct uniform {};
THRONG_COMPONENT(uniform);

THRONG_KERNEL void main(Entity self, value& in, Lookup<at> buffer, Array<value> sample, Optional<uniform> shared,
                        Sum<words> output, Commands input, Param<at> inout) {
  const value größe = sample.get(0);
  in.in = größe.in + buffer.get(self).buffer + inout.buffer + (shared.has() ? 1000 : 0);
  in.sample = out::gl_Position;
  output.add({in.in});
  input.add(self, words{7});
  input.remove<uniform>(self);
}

}  // namespace awkward
// NOLINTEND(readability-identifier-naming)
