// How a matt, slightly glossy surface looks in daylight.

#include "daylight.glsl"

// Both sides of a triangle are drawn, and one without normals is flat.
vec3 facing_normal(vec3 position, vec3 normal) {
  const vec3 face = cross(dFdy(position), dFdx(position));
  const vec3 either = dot(normal, normal) > 1e-6 ? (dot(normal, face) < 0.0 ? -normal : normal) : face;
  return either * inversesqrt(max(dot(either, either), 1e-36));
}

vec4 shaded(vec3 base, vec3 position, vec3 facing) {
  const float away = distance(position, frame.eye);
  const vec3 direction = (position - frame.eye) / away;

  // A surface must not shadow itself, and the map's texels and its triangles both get coarser with distance.
  const float sun = sunlit(position + (facing + frame.sun) * (0.012 + 0.0022 * away));
  // In a crowd, less of the sky is seen from lower down.
  const float open = mix(0.55, 1.0, smoothstep(0.0, 1.5, position.y));
  const vec3 ambient = mix(groundlight, skylight, 0.5 + 0.5 * facing.y) * open;
  const vec3 direct = sunlight * sun * max(dot(facing, frame.sun), 0.0);
  const float grazing = pow(clamp(1.0 + dot(facing, direction), 0.0, 1.0), 3.0);
  const float gloss = pow(max(dot(facing, normalize(frame.sun - direction)), 0.0), 24.0);

  const vec3 light = base * (ambient * (1.0 + grazing) + direct) + 0.05 * gloss * direct + 0.06 * grazing * ambient;
  return developed(through_haze(light, direction, away));
}
