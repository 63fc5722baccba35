#version 460

layout(location = 0) in vec3 colour;
layout(location = 1) in vec2 motion;
layout(location = 0) out vec4 colour_target;
layout(location = 1) out vec2 motion_target;

void main() {
  colour_target = vec4(colour, 1.0);
  motion_target = motion;
}
