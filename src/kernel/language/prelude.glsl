// The math whose GLSL form is missing or differs from C++'s. A shader gets only the pieces that it uses. A piece starts
// at a line `//: NAME TYPE...`, and is repeated with each of those types in place of `GEN`.

//: truth bool int uint float
bool throng_math_truth(GEN x) { return bool(x); }

//: handle_truth Entity Row
bool throng_math_truth(GEN x) { return x.generation != 0u; }

// GLSL leaves `%` undefined for negative operands, but its `/` rounds towards zero as C++'s does.
//: rem int ivec2 ivec3 ivec4
GEN throng_math_rem(GEN a, GEN b) { return a - a / b * b; }

//: rem uint uvec2 uvec3 uvec4
GEN throng_math_rem(GEN a, GEN b) { return a % b; }

//: rem ivec2 ivec3 ivec4
GEN throng_math_rem(GEN a, int b) { return a - a / b * b; }
GEN throng_math_rem(int a, GEN b) { return a - a / b * b; }

//: rem uvec2 uvec3 uvec4
GEN throng_math_rem(GEN a, uint b) { return a % b; }
GEN throng_math_rem(uint a, GEN b) { return a % b; }

//: rem64 int64_t uint64_t
GEN throng_math_rem64(GEN a, GEN b) { return a - a / b * b; }

// Halves go away from zero.
//: round float vec2 vec3 vec4
GEN throng_math_round(GEN x) {
  const GEN whole = trunc(x);
  return whole + sign(x) * step(GEN(0.5), abs(x - whole));
}

//: fmod float
float throng_math_fmod(float a, float b) { return a - b * trunc(a / b); }

//: pow float
float throng_math_pow(float x, float y) {
  if (y == 0.0) return 1.0;
  if (y == 2.0) return x * x;
  if (x == 0.0 && y > 0.0) return 0.0;
  const float size = pow(abs(x), y);
  if (x >= 0.0) return size;
  if (y != floor(y)) return uintBitsToFloat(0x7fc00000u);
  return fract(y * 0.5) == 0.0 ? size : -size;
}
vec2 throng_math_pow(vec2 x, vec2 y) { return vec2(throng_math_pow(x.x, y.x), throng_math_pow(x.y, y.y)); }
vec3 throng_math_pow(vec3 x, vec3 y) { return vec3(throng_math_pow(x.xy, y.xy), throng_math_pow(x.z, y.z)); }
vec4 throng_math_pow(vec4 x, vec4 y) { return vec4(throng_math_pow(x.xy, y.xy), throng_math_pow(x.zw, y.zw)); }

// Drivers' own are off by up to 2e-4. The coefficients are Abramowitz and Stegun's 4.4.46, good to 2e-8.
//: acos float vec2 vec3 vec4
GEN throng_math_acos(GEN x) {
  const GEN a = abs(x);
  GEN sum = (((-0.0012624911 * a + 0.0066700901) * a - 0.0170881256) * a + 0.0308918810) * a - 0.0501743046;
  sum = sqrt(1.0 - a) * (((sum * a + 0.0889789874) * a - 0.2145988016) * a + 1.5707963050);
  return mix(3.14159265359 - sum, sum, step(GEN(0.0), x));
}
GEN throng_math_asin(GEN x) { return sign(x) * (1.57079632679 - throng_math_acos(abs(x))); }

//: atan2 float
float throng_math_atan2(float y, float x) { return x == 0.0 ? sign(y) * 1.57079632679 : atan(y, x); }

//: atan2 vec2 vec3 vec4
GEN throng_math_atan2(GEN y, GEN x) { return mix(atan(y, x), sign(y) * 1.57079632679, equal(x, GEN(0.0))); }

// A quaternion is a struct of x, y, z and w, so that `*` cannot multiply it as a vector.
//: quat quat
vec4 throng_quat_lanes(quat q) { return vec4(q.x, q.y, q.z, q.w); }
quat throng_quat_of(vec4 v) { return quat(v.x, v.y, v.z, v.w); }
quat throng_quat(quat q) { return q; }
quat throng_quat(float w, float x, float y, float z) { return quat(x, y, z, w); }
quat throng_quat(float w, vec3 v) { return quat(v.x, v.y, v.z, w); }
float throng_quat_dot(quat a, quat b) { return dot(throng_quat_lanes(a), throng_quat_lanes(b)); }
float throng_quat_length(quat q) { return length(throng_quat_lanes(q)); }
quat throng_quat_conjugate(quat q) { return quat(-q.x, -q.y, -q.z, q.w); }
quat throng_quat_add(quat a, quat b) { return throng_quat_of(throng_quat_lanes(a) + throng_quat_lanes(b)); }
quat throng_quat_subtract(quat a, quat b) { return throng_quat_of(throng_quat_lanes(a) - throng_quat_lanes(b)); }
quat throng_quat_divide(quat q, float s) { return throng_quat_of(throng_quat_lanes(q) / s); }
quat throng_quat_inverse(quat q) { return throng_quat_divide(throng_quat_conjugate(q), throng_quat_dot(q, q)); }
quat throng_quat_multiply(quat q, float s) { return throng_quat_of(throng_quat_lanes(q) * s); }
quat throng_quat_multiply(float s, quat q) { return throng_quat_multiply(q, s); }
quat throng_quat_multiply(quat a, quat b) {
  const vec3 u = vec3(a.x, a.y, a.z), v = vec3(b.x, b.y, b.z);
  return throng_quat(a.w * b.w - dot(u, v), a.w * v + b.w * u + cross(u, v));
}
vec3 throng_quat_multiply(quat q, vec3 v) {
  const vec3 u = vec3(q.x, q.y, q.z), turn = cross(u, v);
  return v + (turn * q.w + cross(u, turn)) * 2.0;
}
vec3 throng_quat_multiply(vec3 v, quat q) { return throng_quat_multiply(throng_quat_inverse(q), v); }
vec4 throng_quat_multiply(quat q, vec4 v) { return vec4(throng_quat_multiply(q, v.xyz), v.w); }
vec4 throng_quat_multiply(vec4 v, quat q) { return vec4(throng_quat_multiply(v.xyz, q), v.w); }
quat throng_quat_normalize(quat q) {
  const float size = throng_quat_length(q);
  if (size <= 0.0) return quat(0.0, 0.0, 0.0, 1.0);
  return throng_quat_multiply(q, 1.0 / size);
}
quat throng_quat_angleAxis(float angle, vec3 axis) { return throng_quat(cos(angle * 0.5), axis * sin(angle * 0.5)); }
mat3 throng_quat_mat3_cast(quat q) {
  return mat3(throng_quat_multiply(q, vec3(1, 0, 0)), throng_quat_multiply(q, vec3(0, 1, 0)),
              throng_quat_multiply(q, vec3(0, 0, 1)));
}
mat4 throng_quat_mat4_cast(quat q) { return mat4(throng_quat_mat3_cast(q)); }

// A driver's `sin` has an absolute error, which the ratio of two small sines would magnify.
//: slerp quat
float throng_math_sinc(float x) {
  const float s = x * x;
  return 1.0 - s / 6.0 * (1.0 - s / 20.0 * (1.0 - s / 42.0 * (1.0 - s / 72.0 * (1.0 - s / 110.0 * (1.0 - s / 156.0)))));
}
quat throng_quat_slerp(quat a, quat b, float t) {
  const float cosine = throng_quat_dot(a, b), angle = throng_math_acos(min(abs(cosine), 1.0));
  const float from = (1.0 - t) * throng_math_sinc((1.0 - t) * angle), to = t * throng_math_sinc(t * angle);
  const vec4 sum = throng_quat_lanes(a) * from + throng_quat_lanes(b) * (cosine < 0.0 ? -to : to);
  return throng_quat_of(sum / throng_math_sinc(angle));
}
