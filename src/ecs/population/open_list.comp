#version 460
// Sizes the passes over one list by its count, which is word `detail` of its run's tally. A run that failed gives none.

#include "ecs/population/plan.glsl"

void main() {
  if (invocation() != 0u) return;
  scratch.lists[subject] = size_for(tally.at[2] == 0u ? tally.at[detail] : 0u);
  scratch.serials[plan.lists.at[subject].run] = serial;
}
