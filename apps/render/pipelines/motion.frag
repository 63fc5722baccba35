#version 460
// Paints how each point has moved across the picture since the frame before, leaving out the camera's own motion.
// The hue is the direction, clockwise from red at the right, and grey is rest.

#include "frame.glsl"
#include "surface.glsl"

layout(location = 2) in vec3 position;
layout(location = 3) in vec3 previous;

layout(location = 0) out vec4 pixel;

const float full_speed = 0.8;  // Metres a second.

void main() {
  base_colour_or_discard();
  const vec4 now = frame.view_projection * vec4(position, 1.0);
  const vec4 before = frame.view_projection * vec4(previous, 1.0);
  const vec2 motion = now.xy / now.w - before.xy / before.w;
  // In metres at the point's own depth, so that far characters show as well as near ones.
  const vec2 velocity = motion * vec2(length(frame.rays[0]), length(frame.rays[1])) * now.w / frame.step_seconds;
  const float speed = length(velocity);

  const float turns = speed > 0.0 ? atan(velocity.y, velocity.x) / radians(360.0) : 0.0;
  const vec3 hue = clamp(abs(fract(turns + vec3(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
  const float facing = abs(dot(normalize(cross(dFdy(position), dFdx(position))), normalize(position - frame.eye)));
  const vec3 shown = mix(vec3(0.5), hue, sqrt(min(speed / full_speed, 1.0))) * mix(0.6, 1.0, facing);
  pixel = vec4(pow(shown, vec3(2.2)), 1.0);
}
