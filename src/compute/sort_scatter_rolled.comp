// The scatter for software devices, which take seconds to compile the unrolled one.
#version 460
#extension GL_GOOGLE_include_directive : require
#define ITEM_LOOP dont_unroll
#include "compute/sort_scatter.glsl"
