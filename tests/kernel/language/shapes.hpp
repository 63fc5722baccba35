#pragma once

#include "throng/kernel/kernel.hpp"

// A kernel header that another includes.
namespace sample::shapes {
using namespace throng::kernel;

constexpr float unit = 2;

struct Box {
  vec2 low{-1, -1};
  vec2 high = {unit, unit};
  bool solid = true;
};

THRONG_KERNEL float area(const Box& box) { return (box.high.x - box.low.x) * (box.high.y - box.low.y); }
THRONG_KERNEL float area(float side) { return area(Box{{0, 0}, vec2(side)}); }
THRONG_KERNEL Box grown(Box box, float by) { return {box.low - by, box.high + by}; }

}  // namespace sample::shapes
