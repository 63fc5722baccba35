#pragma once

#include <throng/kernel/kernel.hpp>
using namespace throng::kernel;

constexpr uint sparks_a_rocket = 700;
constexpr float dt = 1.0f / 30, drag = 0.95f, gravity = 0.1f;

struct Motion {
  vec2 position{0}, velocity{0};

  void advance() {
    position += velocity * dt;
    velocity = velocity * drag - vec2(0, gravity * dt);
  }
};
struct Rocket {
  int fuse = 0;
};
struct Spark {
  vec3 colour{1};
  int life = 0, age = 0;
};
struct Tally {
  uint burnt_out = 0;
};
THRONG_FIELDS(Motion, position, velocity);
THRONG_FIELDS(Rocket, fuse);
THRONG_FIELDS(Spark, colour, life, age);
THRONG_FIELDS(Tally, burnt_out);

THRONG_KERNEL void fly(Motion& motion) { motion.advance(); }

THRONG_KERNEL void burst(Entity self, Rocket& rocket, const Motion& motion, Random random, Commands commands) {
  if (--rocket.fuse != 0) return;
  commands.destroy(self);
  const vec3 hue = 0.55f + 0.45f * cos(motion.position.x * 9 + vec3(0, 2.1f, 4.2f));
  const float force = lerp(0.3f, 0.48f, random.uniform());
  const auto throw_spark = [&](vec3 colour, float speed) {
    const auto draw = random.uniform3();
    const auto outwards = vec2(cos(draw.x * 6.283f), sin(draw.x * 6.283f)) * sqrt(1 - draw.y * draw.y);
    commands.spawn(Motion{motion.position, outwards * speed}, Spark{colour, 40 + int(draw.z * 40)});
  };
  for (uint i = 0; i < sparks_a_rocket; ++i) {
    const bool core = i % 4 == 0;
    throw_spark(core ? vec3(1, 0.6f, 0.2f) : hue * hue, core ? force * 0.4f : force);
  }
}

THRONG_KERNEL void burn(Entity self, Spark& spark, Commands commands, Sum<Tally> tally) {
  if (++spark.age != spark.life) return;
  commands.destroy(self);
  tally.add({.burnt_out = 1});
}
