// Arithmetic on keys and transforms. A quaternion is a vec4, and an affine matrix is a mat3x4 that holds its rows.

SHARED vec4 lerp_keys(vec4 from, vec4 to, float fraction) { return from + (to - from) * fraction; }

// For unit quaternions at most a right angle apart; good to 2e-7. With h half that angle and u from -1 to 1, the arc is
// (from + to) cos(uh) / (2 cos h) + (to - from) sin(uh) / (2 sin h). GLSL's own trigonometry is too loose for this, so
// each factor is a polynomial, fitted at Chebyshev nodes.
SHARED vec4 slerp_keys(vec4 from, vec4 to, float fraction) {
  const vec4 chord = to - from;
  const float y = 0.25f * dot(chord, chord);  // sin(h) squared.
  const float tail = 0.0255488432f + y * (0.0478787904f + y * (-0.0476147476f + y * 0.0842982019f));
  const float arc = 1.0f + y * (0.166666736f + y * (0.0749865166f + y * (0.0450644932f + y * tail)));  // h / sin(h).
  const float along = (2.0f * fraction - 1.0f) * arc;
  const float w = along * along * y;  // uh squared.
  const float half_cosine = 0.5f + w * (-0.24999991f + w * (0.0208307053f + w * -0.00068305835f));
  const float half_sinc = 0.5f + w * (-0.0833333235f + w * (0.00416637414f + w * -0.0000979394545f));
  return (from + to) * (half_cosine * inversesqrt(1.0f - y)) + chord * (along * half_sinc);
}

SHARED vec4 bezier_keys(vec4 a, vec4 b, vec4 c, vec4 d, float fraction) {
  const float left = 1.0f - fraction;
  return (a * left + b * (3.0f * fraction)) * (left * left) +
         (c * (3.0f * left) + d * fraction) * (fraction * fraction);
}

// A cubic can pass through zero, which is no rotation at all.
SHARED vec4 unit_rotation(vec4 rotation) {
  const float square = dot(rotation, rotation);
  return square > 1e-36f ? rotation * inversesqrt(square) : vec4(0.0f, 0.0f, 0.0f, 1.0f);
}

struct Local {
  vec3 translation;
  vec4 rotation;
  vec3 scale;
};

// The rotation joins the sum from whichever side is nearer, so the sum never shrinks.
SHARED Local add_share(Local sum, Local local, float weight) {
  const float rotation_weight = dot(sum.rotation, local.rotation) < 0.0f ? -weight : weight;
  return Local(sum.translation + local.translation * weight, sum.rotation + local.rotation * rotation_weight,
               sum.scale + local.scale * weight);
}

// The rotation need not be of unit length.
SHARED mat3x4 affine_of(Local local) {
  const vec4 q = local.rotation;
  const vec4 d = q * (2.0f / dot(q, q));
  const vec3 x = vec3(1.0f - (q.y * d.y + q.z * d.z), q.x * d.y - q.w * d.z, q.x * d.z + q.w * d.y);
  const vec3 y = vec3(q.x * d.y + q.w * d.z, 1.0f - (q.x * d.x + q.z * d.z), q.y * d.z - q.w * d.x);
  const vec3 z = vec3(q.x * d.z - q.w * d.y, q.y * d.z + q.w * d.x, 1.0f - (q.x * d.x + q.y * d.y));
  return mat3x4(vec4(x * local.scale, local.translation.x), vec4(y * local.scale, local.translation.y),
                vec4(z * local.scale, local.translation.z));
}

SHARED vec4 row_times(vec4 row, mat3x4 right) {
  return vec4(0.0f, 0.0f, 0.0f, row.w) + row.x * right[0] + row.y * right[1] + row.z * right[2];
}

SHARED mat3x4 compose(mat3x4 left, mat3x4 right) {
  return mat3x4(row_times(left[0], right), row_times(left[1], right), row_times(left[2], right));
}
