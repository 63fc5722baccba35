// A shader checks its own results, and leaves them in the words at `push.verdict`, which verdict.hpp reads.
// It is compiled once for each of its stages, because a software device takes far longer over them all at once.
layout(constant_id = 0) const uint stage = 0u;

#define EXPECT(condition) \
  if (!(condition)) ThrongWords(push.verdict).at[0] = __LINE__
#define FINISH(stages) ThrongWords(throng_offset(push.verdict, 4u)).at[0] = stage + 1u < stages ? 2u : 1u

bool is_at(vec3 actual, vec3 expected) { return distance(actual, expected) < 1e-4; }
