#version 460

const uint stumble = 0;
const uint fall = 1;

#include "animation_gameplay_4.glsl"

void main() {}
