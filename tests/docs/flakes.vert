#version 460

#include "interop_3.glsl"
