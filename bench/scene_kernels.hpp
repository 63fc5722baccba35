#pragma once

#include "throng/kernel/kernel.hpp"
#include "throng/scene/transform.hpp"

namespace throng::bench::forest {

using namespace throng::kernel;

THRONG_KERNEL void sway(LocalTransform& local, Param<quat> turn) { local.rotation = normalize(local.rotation * turn); }

}  // namespace throng::bench::forest
