// The twin of `fold` in throng/kernel/reductions.hpp, whose `Fold` and `Word` number `how` and `type`.

uint throng_rank(uint type, uint word) {
  return type == 0u ? word : type == 2u && word >= 0x80000000u ? ~word : word ^ 0x80000000u;
}

uint throng_fold(uint how, uint type, uint total, uint word) {
  if (how == 0u) {
    precise const float sum = uintBitsToFloat(total) + uintBitsToFloat(word);
    return type == 2u ? floatBitsToUint(sum) : total + word;
  }
  if (type == 2u && word << 1u > 0xff000000u) return total;
  return throng_rank(type, word) < throng_rank(type, total) == (how == 1u) ? word : total;
}

shared uint throng_lanes[gl_WorkGroupSize.x];
shared uint throng_sixteenths[16];

// Folds one word from each invocation, always in the same order. The first invocation gets the result.
uint throng_fold_group(uint how, uint type, uint word) {
  const uint lane = gl_LocalInvocationID.x;
  throng_lanes[lane] = word;
  barrier();
  if (lane < 16u) {
    for (uint i = 16u; i < gl_WorkGroupSize.x; i += 16u) word = throng_fold(how, type, word, throng_lanes[lane + i]);
    throng_sixteenths[lane] = word;
  }
  barrier();
  if (lane == 0u) {
    for (uint i = 1u; i < 16u; ++i) word = throng_fold(how, type, word, throng_sixteenths[i]);
  }
  return word;
}
