#pragma once

#include "throng/kernel/kernel.hpp"

#include "parts.hpp"

// device_needs_test.cpp knows these lines by their numbers.
namespace sample::modest {

THRONG_KERNEL void mentions(Slots& out, throng::Random random) {
  for (std::uint32_t k = 0; k < out.f.size(); ++k) out.f[k] = float(out.f[out.i[k]] * 0.5);
  out.i[0] = int(random.below(9) % out.i.size());
}

THRONG_KERNEL void tenth(Slots& out) { out.f[0] = float(out.f[0] * 0.1); }
THRONG_KERNEL void wide(Slots& out) { out.i[0] = int(std::int64_t{out.i[0]} * out.i[1] >> 20); }

}  // namespace sample::modest
