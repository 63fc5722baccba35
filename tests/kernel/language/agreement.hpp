#pragma once

// These put C's own `abs`, `pow` and `round` in the global namespace, beside the kernels'.
#include <cstdlib>
#include <limits>
#include <numbers>

#include <math.h>  // NOLINT(modernize-deprecated-headers)

#include "parts.hpp"
#include "shapes.hpp"

namespace sample {
using namespace throng::kernel;

THRONG_KERNEL void absolute(Param<Given> in, Slots& out) {
  out.f = {abs(in.f[0]), std::abs(in.f[0]), abs(vec2(in.f[0])).y};
  out.i[0] = abs(in.i[0]);
}

THRONG_KERNEL void divide(Param<Given> in, Slots& out) {
  const int a = in.i[0], b = in.i[1];
  int c = -a;
  c %= b;
  const ivec2 pair = ivec2(-a, a) % b;
  const std::int64_t wide = std::int64_t{a} * -1'000'000'000;
  out.i = {-a % b,        a % -b, -a % -b,   -a / b, a / -b, c, pair.x, pair.y, int(uint(-a) % 10u),
           int(wide % 9), -7 % 2, -a % sides};
  out.f[0] = fmod(in.f[0], 2.0f);
  out.f[1] = mod(in.f[0], 2.0f);
}

THRONG_KERNEL void turn(Param<Given> in, Slots& out) {
  const quat q = quat(in.f[0], in.f[1], in.f[2], in.f[3]) * quat{5, 6, 7, 8};
  quat quarter = angleAxis(in.f[4], vec3(0, 0, 1));
  const vec3 turned = quarter * vec3(1, 0, 0);
  const vec3 halfway = slerp(quat(1, 0, 0, 0), -quarter, 0.5f) * vec3(1, 0, 0);
  const vec3 back = mat3_cast(inverse(quarter)) * vec3(1, 0, 0);
  quarter *= quarter;
  out.f = {q.w, q.x, q.y, q.z, turned.x, turned.y, halfway.x, halfway.y, back.y, quarter.z, length(normalize(q))};
}

THRONG_KERNEL void rounding(Param<Given> in, Slots& out) {
  for (uint k = 0; k < 7; ++k) out.f[k] = round(in.f[k]);
  out.f[7] = round(vec2(in.f[1])).x;
  out.f[8] = roundEven(in.f[1]);
}

THRONG_KERNEL void powers(Param<Given> in, Slots& out) {
  const float x = in.f[0], zero = in.f[1], three = in.f[2];
  out.f = {pow(x, three),   pow(x, 2.0f),     pow(x, three + 1),          pow(x, -1.0f),
           pow(zero, zero), pow(zero, three), pow(vec3(x), vec3(three)).z};
}

THRONG_KERNEL void angles(Param<Given> in, Slots& out) {
  out.f = {acos(in.f[0]),  acos(-in.f[0]),         asin(in.f[0]),          acos(in.f[1]),
           asin(-in.f[1]), atan(in.f[2], in.f[2]), atan2(in.f[1], in.f[2])};
}

THRONG_KERNEL int halved(int value) { return value / 2; }

THRONG_KERNEL void conversions(Param<Given> in, Slots& out) {
  int cut = in.f[0];
  int count = in.i[0];
  count += in.f[0] < 0;
  count *= 1.5f;
  const throng::Bool flag = in.i[0];
  out.i = {cut,
           count,
           halved(in.f[0]),
           flag + in.flag,
           -in.i[0] >> 1,
           1 << in.i[0],
           static_cast<int>(in.f[0]),
           (int)-in.f[0],
           017 + 0b11 + 0x1F,
           vec2(in.f[0], 1) == vec2(in.f[0], 2),
           vec2(in.f[0], 1) != vec2(in.f[0], 2)};
  if (in.entity && in.entity != Entity{} and not Entity{}) out.i[11] = 1;
  if (in.i[0] & 4) out.i[12] = 1;
  out.i[13] = int((uint(in.i[0]) - 6u) >> 28);
  out.f[0] = in.i[0] / 2;  // NOLINT(bugprone-integer-division)
}

THRONG_KERNEL void braces(Param<Given> in, Slots& out) {
  const Wheel plain{};
  const Wheel fewer = {in.i[0], {in.f[0]}};
  const Wheel named{.spring = {.damping = in.f[0]}, .mood = Mood::calm};
  Wheel chosen = in.flag ? plain : Wheel{1};
  chosen.spring = {};
  const std::array<vec2, 3> points{{{1, 2}, {3, 4}}};
  const float row[4] = {in.f[0]};
  out.f = {plain.spring.stiffness,
           plain.axis.y,
           fewer.spring.stiffness,
           fewer.spring.damping,
           named.spring.stiffness,
           named.spring.damping,
           chosen.spring.stiffness,
           points[1].x,
           points[2].y,
           row[0],
           row[3]};
  out.i = {plain.spokes, int(fewer.serial), fewer.spokes, static_cast<int>(fewer.mood), int(named.mood), chosen.spokes};
}

THRONG_KERNEL float step(float input) { return input + 1; }

THRONG_KERNEL void names(Param<Given> in, Slots& out) {
  const Awkward filter{.sample = in.f[0]};
  const float length = glm::length(vec2(3, 4)), distance = 2, active = 3, gl_Position = 4;  // NOLINT
  const float a__b = 5, a_b = 6;                                                            // NOLINT
  out.f = {filter.in, filter.sample, filter.buffer,           length, distance, active, gl_Position, a__b,
           a_b,       step(in.f[0]), glm::step(1.0f, in.f[0])};
}

constexpr uint rows = 2 * 2 - 1;
constexpr float weights[rows] = {0.25f, 0.5f, gravity};
const quat identity{1, 0, 0, 0};

THRONG_KERNEL void constants(Param<Given> in, Slots& out) {
  std::array<Real, lanes> scratch{};
  scratch[2] = weights[in.i[0]];
  out.f = {scratch[2], wind.z, identity.w, std::numbers::pi_v<float>, shapes::unit};
  out.i = {primes[in.i[0]], large, int(scratch.size()), std::numeric_limits<int>::min(),
           std::numeric_limits<float>::infinity() > in.f[0]};
}

THRONG_KERNEL void included(Param<Given> in, Slots& out) {
  out.f = {area(shapes::Box{}), shapes::area(in.f[0]), shapes::area(shapes::grown({}, in.f[0]))};
  out.i[0] = shapes::Box{}.solid;
}

THRONG_KERNEL int which(Mood /*mood*/) { return 1; }
THRONG_KERNEL int which(uint /*number*/) { return 2; }
THRONG_KERNEL int which(float /*number*/) { return 3; }
THRONG_KERNEL int which(const Spring& /*spring*/) { return 4; }

THRONG_KERNEL void overloads(Param<Given> in, Slots& out) {
  out.i = {which(Mood::calm), which(uint(in.i[0])), which(in.f[0] + 1), which(Wheel{}.spring), which(Wheel{}.mood)};
}

THRONG_KERNEL void matrices(Param<Given> in, Slots& out) {
  const mat2 m{in.f[0], 2, 3, 4};
  mat2 squared = m;
  squared *= m;
  const vec2 column = m * vec2(1, 10), row = vec2(1, 10) * m;
  const vec4 moved = mat4{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {5, 6, 7, 1}} * vec4(vec3(1), 1);
  out.f = {column.x,         column.y,          row.x,   row.y,         squared[1][0], determinant(m),
           inverse(m)[0][1], transpose(m)[0].y, moved.z, mat3(2)[1][1], mat3{}[1][1]};
}

THRONG_KERNEL int next(int& counter) { return counter++; }

THRONG_KERNEL void flow(Param<Given> in, Slots& out) {
  int& sum = out.i[0];
  for (const int prime : primes) sum += prime;
  for (float& slot : out.f) slot = in.f[0];
  const float& first = out.f[0];
  out.f[0] += 1;
  out.f[1] = first;
  int counter = in.i[0];
  do {
    switch (static_cast<Mood>(counter)) {
      case Mood::calm:
        out.i[1] += 1;
        [[fallthrough]];
      default:
        out.i[2] += 1;
    }
  } while (next(counter) < 4);
  if (const int twice = counter * 2; twice > 100) {
    out.i[3] = -1;
  } else if (twice == 10) {
    out.i[3] = twice;
  }
  for (int low = 0, high = 9; low < high; ++low, --high) out.i[4]++;
  if (counter > 0) return;
  out.i[4] = -1;
}

}  // namespace sample
