#pragma once

#include "throng/kernel/kernel.hpp"

namespace throng::test {

struct Serial {
  int value = 0;
};
THRONG_FIELDS(Serial, value);

THRONG_KERNEL void raise_serial(Serial& serial, throng::Param<int> by) { serial.value += by; }

THRONG_KERNEL void step_serial(Serial& serial, throng::Array<int> steps) { serial.value += steps.get(0u); }

}  // namespace throng::test
