// What both vertex shaders give flat.frag. The picture shows 32 by 18 units, with the origin at its bottom left.
layout(location = 0) out vec3 colour;
layout(location = 1) out vec2 motion;  // In pixels since the frame before, to the right and down.

void emit(vec2 position, vec2 previous_position) {
  gl_Position = vec4(position / vec2(16.0, -9.0) + vec2(-1.0, 1.0), 0.5, 1.0);
  motion = (position - previous_position) * vec2(30.0, -30.0);
}
