#pragma once

#include <throng/kernel/kernel.hpp>

struct Height {
  float metres;
};
THRONG_FIELDS(Height, metres);

THRONG_KERNEL void climb(Height& height, throng::Param<float> metres) {
  height.metres += metres * (FROM_DEFINITIONS * FROM_OPTIONS * FROM_FLAGS * FROM_CONFIGURATION);
}
