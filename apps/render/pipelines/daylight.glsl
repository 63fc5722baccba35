// The light, the air and the film, which characters and the landscape share.

#include "frame.glsl"

layout(set = 0, binding = 1) uniform sampler2DShadow shadow_map;

const vec3 sunlight = vec3(1.85, 1.45, 1.0);
const vec3 skylight = vec3(0.36, 0.46, 0.66);
const vec3 groundlight = vec3(0.34, 0.27, 0.21);

// The share of the sun that reaches a point, from four filtered taps. Shadows fade out where the map ends.
float sunlit(vec3 point) {
  const vec4 clip = frame.shadow_projection * vec4(point, 1.0);
  const vec3 at = vec3(clip.xy / clip.w * 0.5 + 0.5, clip.z / clip.w);
  const vec2 step = vec2(0.9, 0.4) / vec2(textureSize(shadow_map, 0));
  const float lit = textureLod(shadow_map, at + vec3(step.x, step.y, 0.0), 0.0) +
                    textureLod(shadow_map, at + vec3(-step.y, step.x, 0.0), 0.0) +
                    textureLod(shadow_map, at + vec3(-step.x, -step.y, 0.0), 0.0) +
                    textureLod(shadow_map, at + vec3(step.y, -step.x, 0.0), 0.0);
  const float ahead = dot(point - frame.eye, frame.rays[2]);
  return mix(lit / 4.0, 1.0, smoothstep(0.8, 1.0, ahead / frame.shadow_reach));
}

// The air's colour at the horizon, which is warmer on the sun's side.
vec3 haze_towards(vec3 direction) {
  return mix(vec3(0.66, 0.74, 0.88), vec3(1.3, 1.0, 0.68), smoothstep(-0.9, 0.3, dot(direction, frame.sun)));
}

vec3 through_haze(vec3 light, vec3 direction, float away) {
  return mix(haze_towards(direction), light, exp(-max(away - 16.0, 0.0) / frame.haze_distance));
}

// Leaves dark and middle tones nearly as they are, and rolls bright ones off below white.
vec4 developed(vec3 light) {
  const vec3 square = light * light;
  return vec4(1.04 * light * inversesqrt(0.62 + square), 1.0);
}
