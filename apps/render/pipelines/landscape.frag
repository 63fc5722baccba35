#version 460
// An endless paved ground and the sky, traced for each pixel that no character covers.

#include "daylight.glsl"

layout(location = 0) in vec3 ray;

layout(location = 0) out vec4 pixel;

float random(vec2 cell) {
  const uvec2 bits = uvec2(ivec2(cell)) * uvec2(0x9E3779B1u, 0x85EBCA6Bu);
  const uint mixed = bits.x ^ bits.y;
  return float((mixed ^ mixed >> 15) * 0xC2B2AE35u >> 8) / 16777216.0;
}

float noise(vec2 at) {
  const vec2 cell = floor(at);
  const vec2 blend = smoothstep(0.0, 1.0, at - cell);
  return mix(mix(random(cell), random(cell + vec2(1, 0)), blend.x),
             mix(random(cell + vec2(0, 1)), random(cell + vec2(1, 1)), blend.x), blend.y);
}

// `slab` counts paving slabs, and `blur` is how many of them a pixel spans.
vec3 paving(vec2 slab, vec2 blur) {
  const float joint = 0.007;
  const vec2 from_joint = 0.5 - abs(fract(slab) - 0.5);
  const vec2 in_joint = clamp((joint - from_joint) / blur + 0.5, 0.0, 1.0) * min(2.0 * joint / blur, 1.0);
  const float detail = 0.12 * (random(floor(slab)) - 0.5) - 0.35 * max(in_joint.x, in_joint.y);
  return vec3(0.36, 0.285, 0.21) * (1.0 + detail * (1.0 - smoothstep(0.1, 0.6, max(blur.x, blur.y))));
}

vec3 sky(vec3 direction) {
  const float height = max(direction.y, 0.0);
  const vec3 haze = haze_towards(direction);
  const vec3 clear = mix(vec3(0.05, 0.24, 0.62), haze, exp(-17.0 * height));
  const vec2 overhead = direction.xz / (height + 0.06);
  const float thickness = 0.55 * noise(overhead * 0.9) + 0.3 * noise(overhead * 2.3) + 0.15 * noise(overhead * 6.1);
  return mix(clear, 1.15 * haze, 0.8 * smoothstep(0.48, 0.8, thickness) * smoothstep(0.01, 0.07, height));
}

// Draws a range of far hills, `tall` radians at most, over what is behind it. `pixel_height` smooths its ridge.
vec3 hills(vec3 behind, vec3 direction, float pixel_height, float tall, float shade) {
  const vec2 bearing = normalize(direction.xz) * 0.36 / tall + 7.0;
  const float ridge = tall * (0.75 * noise(bearing) + 0.25 * noise(bearing * 3.1) + 0.07 * noise(bearing * 9.7) - 0.15);
  const vec3 slope =
      mix(haze_towards(direction), vec3(0.16, 0.24, 0.40), shade * sqrt(clamp(direction.y / tall, 0.0, 1.0)));
  return mix(behind, slope, clamp((ridge - direction.y) / pixel_height + 0.5, 0.0, 1.0));
}

void main() {
  const vec3 direction = normalize(ray);
  const float away = max(frame.eye.y, 0.0) / max(-direction.y, 1e-5);
  const vec3 point = frame.eye + away * direction;
  const vec2 slab = mat2(0.62, 0.28, -0.28, 0.62) * point.xz;
  const vec2 blur = max(fwidth(slab), 1e-6);
  const float pixel_height = max(fwidth(direction.y), 1e-6);
  if (direction.y >= -1e-5) {
    const vec3 far_range = hills(sky(direction), direction, pixel_height, 0.06, 0.62);
    pixel = developed(hills(far_range, direction, pixel_height, 0.028, 0.8));
    return;
  }
  const vec3 light = 0.8 * skylight + sunlight * frame.sun.y * sunlit(point);
  pixel = developed(through_haze(paving(slab, blur) * light, direction, away));
  const float from_ring = abs(distance(point.xz, frame.marked_feet.xz) - 0.6);
  if (frame.marked_row != nobody) pixel.rgb = mix(pixel.rgb, mark_colour, 1.0 - smoothstep(0.022, 0.034, from_ring));
}
