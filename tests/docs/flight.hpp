#pragma once

#include "throng/kernel/kernel.hpp"

#include "components.hpp"

THRONG_KERNEL void fly(Position& p, const Velocity& v) { p.value += v.value; }
