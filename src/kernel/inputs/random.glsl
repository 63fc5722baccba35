// The twin of throng/kernel/random.hpp.

struct Random {
  uvec2 key;
  uvec2 entity;
};

uint throng_draws = 0u;

uvec4 throng_draw(Random random) {
  uvec4 counter = uvec4(random.entity, throng_draws++, 0u);
  uvec2 key = random.key;
  for (int i = 0; i < 10; ++i) {
    uvec2 high;
    uvec2 low;
    umulExtended(uvec2(0xD2511F53u, 0xCD9E8D57u), counter.xz, high, low);
    counter = uvec4(high.y ^ counter.y ^ key.x, low.y, high.x ^ counter.w ^ key.y, low.x);
    key += uvec2(0x9E3779B9u, 0xBB67AE85u);
  }
  return counter;
}

uint throng_bits(Random random) { return throng_draw(random).x; }

uint throng_below(Random random, uint end) {
  uint high;
  uint low;
  umulExtended(throng_bits(random), end, high, low);
  return high;
}

vec3 throng_uniform3(Random random) { return vec3(throng_draw(random).xyz >> 8u) * (1.0 / 16777216.0); }
vec2 throng_uniform2(Random random) { return throng_uniform3(random).xy; }
float throng_uniform(Random random) { return throng_uniform3(random).x; }
