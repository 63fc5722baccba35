#pragma once

#include "throng/kernel/kernel.hpp"

// Two systems, each of which needs what the other has written, so a tick that is lost or out of order shows.
namespace throng::bench::relay {

using namespace throng::kernel;

struct Signal {
  uint value;
};
THRONG_FIELDS(Signal, value);

struct Echo {
  uint value;
};
THRONG_FIELDS(Echo, value);

THRONG_KERNEL void send(Signal& signal, const Echo& echo, Param<uint> stage) {
  signal.value = signal.value * 3u + echo.value + stage;
}

THRONG_KERNEL void answer(Echo& echo, const Signal& signal, CurrentTick tick) {
  echo.value = (echo.value >> 1) ^ (signal.value + tick.value);
}

}  // namespace throng::bench::relay
