// The scatter for GPUs: unrolled, so that an invocation's items stay in registers.
#version 460
#extension GL_GOOGLE_include_directive : require
#define ITEM_LOOP unroll
#include "compute/sort_scatter.glsl"
