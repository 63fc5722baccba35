#include "ecs/population/plan.glsl"

shared uint group_sums[group_size];

// The sum over the invocations before this one, and in `total` over all. Every invocation must call it.
uint sum_before(uint own, out uint total) {
  const uint thread = gl_LocalInvocationID.x;
  uint sum = own;
  for (uint reach = 1u; reach < group_size; reach *= 4u) {
    group_sums[thread] = sum;
    barrier();
    for (uint i = 1u; i < 4u; ++i) sum += thread >= i * reach ? group_sums[(thread - i * reach) % group_size] : 0u;
    barrier();
  }
  group_sums[thread] = sum;
  barrier();
  total = group_sums[group_size - 1u];
  return sum - own;
}
