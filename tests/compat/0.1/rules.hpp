#pragma once

#include <array>
#include <cstdint>

#include <throng/kernel/kernel.hpp>

namespace compat::rules {
using namespace throng::kernel;

struct Place {
  vec3 value;
};
THRONG_FIELDS(Place, value);
struct Score {
  int value;
};
THRONG_FIELDS(Score, value);
struct Bonus {
  int value;
};
THRONG_FIELDS(Bonus, value);
struct Boss {
  Entity entity;
};
THRONG_FIELDS(Boss, entity);
struct Ticket {
  Row row;
  Bool valid;
};
THRONG_FIELDS(Ticket, row, valid);
struct Least {
  int value;
};
THRONG_FIELDS(Least, value);
struct Most {
  int value;
};
THRONG_FIELDS(Most, value);
struct Bins {
  std::array<uint, 2> counts;
};
THRONG_FIELDS(Bins, counts);
struct Asleep {};
THRONG_COMPONENT(Asleep);

using Recruit = Components<Score, Asleep>;

THRONG_KERNEL void earn(Score& score, Optional<Bonus> own, Resource<Bonus> shared, Param<int> wage, Without<Asleep>) {
  score.value += wage + shared->value;
  if (own.has()) score.value += own.get().value;
}

THRONG_KERNEL void wake(Score& score, Has<Asleep>, Changed<Bonus>) { score.value += 1; }

THRONG_KERNEL void inherit(Score& score, Up<Boss, Score> above, Via<Boss, Bonus> gift) {
  if (above.has()) score.value += above.get().value;
  if (gift.has()) score.value += gift.get().value;
}

THRONG_KERNEL void envy(Score& score, const Boss& boss, Before<Score> before, Lookup<Bonus> bonus) {
  score.value = before.get(boss.entity).value;
  if (bonus.has(boss.entity)) score.value += bonus.get(boss.entity).value;
}

THRONG_KERNEL void redeem(Score& score, const Ticket& ticket, Array<int> prizes, Rows<Bonus> bonuses) {
  score.value = prizes.get(prizes.size() - 1u);
  if (ticket.valid && bonuses.contains(ticket.row)) score.value += bonuses.get(ticket.row).value;
}

THRONG_KERNEL void tally(const Score& score, const Ticket& ticket, Array<int&> totals, Rows<Bonus&> bonuses) {
  totals.atomic_add(0u, score.value);
  totals.atomic_min(1u, score.value);
  totals.atomic_max(2u, score.value);
  totals.atomic_or(3u, score.value);
  totals.atomic_and(4u, score.value);
  bonuses.atomic_add(ticket.row, &Bonus::value, 1);
}

THRONG_KERNEL void survey(const Score& score, Sum<Bonus> sum, Min<Least> least, Max<Most> most, Histogram<Bins> bins,
                          Events<Place> events) {
  sum.add(Bonus{score.value});
  least.add(Least{score.value});
  most.add(Most{score.value});
  bins.add(uint(score.value % 2), 10u);
  if (score.value == 2) events.send(Place{vec3(1, 2, 3)});
}

THRONG_KERNEL void reorganise(Entity self, const Score& score, Commands commands) {
  if (score.value == 1) commands.destroy(self);
  if (score.value != 2) return;
  commands.spawn(Recruit{Score{50}, Asleep{}});
  commands.add(self, Bonus{3});
  commands.set(self, Score{4});
  commands.remove<Place>(self);
}

THRONG_KERNEL void gamble(Place& place, Score& score, Random random) {
  const uint bits = random.bits();
  score.value = int(random.below(1000u) + bits % 2u);
  place.value = random.uniform3();
  place.value.x *= random.uniform2().y;
  place.value.y *= random.uniform();
}

THRONG_KERNEL void mingle(const Place& place, Score& score, Neighbours<Place> grid) {
  for (Entity other : grid.within(place.value, 1.5f)) score.value += other ? 1 : 0;
  for (Neighbour other : grid.within(place.value, 1.5f)) score.value += 10 * int(other.position.x);
  for (Neighbour2 other : grid.within(vec2(9, 0), 1.0f)) score.value += 100 * int(other.position.x);
}

THRONG_KERNEL bool about(float a, float b) { return abs(a - b) < 2e-3f; }

/// Scores a bit for each line that holds. `x` is a half, which no compiler can know.
THRONG_KERNEL void calculate(Score& score, Param<float> x) {
  const vec3 up = vec3(0, 2 * x, 0);
  const quat turn = angleAxis(radians(180 * x), vec3(0, 0, 1));
  const uint six = uint(12 * x);
  const bvec2 two = lessThan(vec2(x, 2), vec2(1));
  const bvec3 three = equal(ivec3(up), ivec3(0, 1, 0));
  const bvec4 four = notEqual(uvec4(six), uvec4(6u));
  const std::array<bool, 16> lines{
      sign(-x) == -1 && min(x, 1.0f) == x && max(x, 1.0f) == 1 && clamp(x, 1.0f, 2.0f) == 1,
      mix(2.0f, 4.0f, x) == 3 && step(1.0f, x) == 0 && about(smoothstep(0.0f, 1.0f, x), 0.5f),
      floor(x) == 0 && ceil(x) == 1 && trunc(-x) == 0 && round(x) == 1 && roundEven(x) == 0 && fract(x + 2) == x,
      about(mod(-x, 2.0f), 1.5f) && about(fmod(-x, 2.0f), -0.5f),
      about(sqrt(8 * x), 2) && about(inversesqrt(8 * x), x) && about(pow(x, 2.0f), 0.25f),
      about(exp(x), 1.6487f) && about(exp2(6 * x), 8) && about(log(6 * x), 1.0986f) && about(log2(x), -1),
      about(sin(x), 0.4794f) && about(cos(x), 0.8776f) && about(tan(x), 0.5463f) && about(degrees(x), 28.6479f),
      about(asin(x), 0.5236f) && about(acos(x), 1.0472f) && about(atan(x), 0.4636f) && about(atan2(x, x), 0.7854f),
      about(sinh(x), 0.5211f) && about(cosh(x), 1.1276f) && about(tanh(x), 0.4621f),
      about(length(normalize(up * 3.0f)), 1) && about(distance(up, -up), 2) &&
          dot(cross(vec3(1, 0, 0), up), vec3(1)) == 1,
      reflect(-up, up) == up && about(refract(-up, up, 1.0f).y, -1),
      any(two) && all(three) && !any(four) && all(lessThanEqual(ivec2(up.y), ivec2(1))) &&
          all(greaterThan(uvec2(six), uvec2(5u))) && all(greaterThanEqual(uvec3(six), uvec3(6u))),
      bitCount(six) == 2 && findLSB(six) == 1 && findMSB(six) == 2 && ivec4(floatBitsToInt(x)).w == 0x3f000000 &&
          intBitsToFloat(floatBitsToInt(x)) == uintBitsToFloat(floatBitsToUint(x)),
      about(determinant(mat2(x)), 0.25f) && about(inverse(mat3(x))[1][1], 2) && transpose(mat4x3(x)) == mat3x4(x),
      about((conjugate(turn) * up).x, 1) && about((slerp(quat(1, 0, 0, 0), turn, x) * up).y, 0.7071f),
      about((mat3_cast(turn) * up).x, -1) && about((mat4(mat4_cast(turn)) * vec4(up, 1)).x, -1)};
  for (uint i = 0; i < lines.size(); ++i) score.value |= lines[i] ? 1 << int(i) : 0;
}

}  // namespace compat::rules
