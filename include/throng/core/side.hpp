#pragma once

#include <cstdint>

#include "throng/core/fields.hpp"

namespace throng {

/// One of the two processors: where a kernel runs, or which of them owns something.
enum class Side : std::uint32_t { cpu, gpu };
THRONG_ENUM(Side, cpu, gpu);

inline constexpr Side on_cpu = Side::cpu;
inline constexpr Side on_gpu = Side::gpu;

}  // namespace throng
