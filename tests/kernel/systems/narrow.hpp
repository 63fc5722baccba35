#pragma once

#include <array>
#include <cstdint>

#include <glm/gtc/type_precision.hpp>

#include "throng/kernel/kernel.hpp"

// Kernels over values that share their words with other fields or rows.
namespace narrow {

using namespace throng::kernel;

struct Alive {
  bool yes = false;
};
THRONG_FIELDS(Alive, yes);

struct Age {
  std::uint8_t years = 0;
};
THRONG_FIELDS(Age, years);

struct Rgb {
  std::uint8_t r = 0, g = 0, b = 0;

  friend bool operator==(const Rgb&, const Rgb&) = default;
};
THRONG_FIELDS(Rgb, r, g, b);

struct Spot {
  glm::i16vec3 at{0};
};
THRONG_FIELDS(Spot, at);

enum class Side : std::int8_t { left = -1, right = 1 };
THRONG_ENUM(Side, left, right);

struct Unit {
  float x = 0;
  std::uint8_t team = 0;
  bool seen = false;
  std::int16_t hp = 0;
};
THRONG_FIELDS(Unit, x, team, seen, hp);

struct Diary {
  std::array<std::int8_t, 5> moods{};
  glm::bvec2 flags{false};
};
THRONG_FIELDS(Diary, moods, flags);

struct Name {
  char letters[8] = {};
};
THRONG_FIELDS(Name, letters);

struct Peer {
  Entity entity;
};
THRONG_FIELDS(Peer, entity);

struct Stock {
  std::uint8_t price = 0;
  std::uint32_t sold = 0;
};
THRONG_FIELDS(Stock, price, sold);

THRONG_KERNEL void live(Alive& alive, Age& age, Rgb& colour, Spot& spot, Side& side, Unit& unit) {
  alive.yes = !alive.yes;
  ++age.years;
  colour.g = static_cast<std::uint8_t>(colour.r + colour.b);
  spot.at.y = static_cast<std::int16_t>(spot.at.x / 2);
  unit.hp = static_cast<std::int16_t>(unit.hp * static_cast<int>(side));
  side = side == Side::left ? Side::right : Side::left;
  unit.seen = unit.team > 127;
  unit.x = unit.hp;
}

THRONG_KERNEL void tint(Age& age, Optional<Rgb&> colour, Optional<Alive> alive, Resource<Spot> origin,
                        Param<bool> twice, Param<Rgb> light, Param<std::int16_t> bias, Param<int> last) {
  if (colour.has()) colour.get() = {light.b, colour.get().g, light.r};
  const int step = origin->at.z + bias + last + (alive.has() && alive.get().yes ? 100 : 0);
  age.years = static_cast<std::uint8_t>(age.years + (twice ? 2 * step : step));
}

THRONG_KERNEL void imitate(Rgb& colour, Spot& spot, const Peer& peer, Before<Rgb> colours, Lookup<Age> ages) {
  colour = colours.get(peer.entity);
  spot.at.z = ages.get(peer.entity).years;
}

THRONG_KERNEL void announce(Entity self, const Rgb& colour, Events<Rgb> colours, Events<Alive> lives,
                            Commands commands) {
  for (int i = 0; i < colour.r; ++i) colours.send({colour.b, static_cast<std::uint8_t>(i), colour.r});
  lives.send({colour.g != 0});
  commands.add(self, Age{colour.b}, Side::left, Spot{{-1, colour.r, 3}}, Unit{2, 3, true, -4});
}

THRONG_KERNEL void shop(const Age& age, Rgb& colour, Array<std::int8_t> moods, Array<Rgb> palette,
                        Array<Stock&> stock) {
  colour = palette.get(age.years);
  if (moods.get(age.years) < 0) stock.atomic_add(age.years, &Stock::sold, 1u);
}

THRONG_KERNEL void note(Diary& diary, Name& name, const Age& age, Param<Diary> model) {
  const int day = age.years % 5;
  diary.moods[day] = static_cast<std::int8_t>(diary.moods[4 - day] + model.moods[day]);
  diary.flags = glm::bvec2(diary.moods[day] < 0, glm::any(model.flags));
  name.letters[day] = static_cast<char>(name.letters[day + 1] + 1);
}

THRONG_KERNEL void total(const Unit& unit, Sum<Unit> sum) { sum.add(unit); }

/// Its output outgrows a small buffer, so the run is taken back and made again.
THRONG_KERNEL void grow(Age& age, Events<Age> birthdays, Param<int> years) {
  for (int i = 0; i < years; ++i) birthdays.send({++age.years});
}

}  // namespace narrow
