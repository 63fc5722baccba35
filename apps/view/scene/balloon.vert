// A balloon with its knot and string, turned as on a lathe. Before this text come frame.glsl and the render system's.

layout(location = 0) out vec3 colour;
layout(location = 1) out vec3 position;
layout(location = 2) out vec3 normal;

const int sides = 16;
const int body_rings = 12;
const ivec2 quad[6] = ivec2[](ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 0), ivec2(1, 1), ivec2(0, 1));
// Radii and heights below the body.
const vec2 tail[3] = vec2[](vec2(0.13, -1.36), vec2(0.014, -1.36), vec2(0.014, -4.5));

void main() {
  const ivec2 at = ivec2(gl_VertexIndex / 6 % sides, gl_VertexIndex / 6 / sides) + quad[gl_VertexIndex % 6];
  const float down = radians(180.0) * float(min(at.y, body_rings)) / float(body_rings);
  vec2 profile = vec2(sin(down) * (1.0 + 0.16 * cos(down)), 1.22 * cos(down));
  if (at.y > body_rings) profile = tail[at.y - body_rings - 1];
  const float around = radians(360.0) * float(at.x) / float(sides);
  const vec3 outwards = vec3(cos(around), 0.0, sin(around));

  const Look look = balloon_get_Look(uint(gl_InstanceIndex));
  const Flight flight = balloon_get_Flight(uint(gl_InstanceIndex));
  colour = at.y > body_rings + 1 ? vec3(0.8) : look.colour;
  position = flight.position + look.radius * (profile.x * outwards + vec3(0.0, profile.y, 0.0));
  normal = at.y > body_rings ? outwards : sin(down) * outwards + vec3(0.0, cos(down), 0.0);
  gl_Position = frame.view_projection * vec4(position, 1.0);
}
