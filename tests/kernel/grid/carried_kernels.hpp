#pragma once

#include <array>
#include <cstdint>

#include "throng/kernel/kernel.hpp"

namespace throng::carried_test {

using namespace throng::kernel;

struct Perch {
  vec3 value;
};
THRONG_FIELDS(Perch, value);

struct Wind {
  vec3 value;
};
THRONG_FIELDS(Wind, value);

struct Plumage {
  std::uint8_t red, green, blue;
};
THRONG_FIELDS(Plumage, red, green, blue);

struct Song {
  uint next;
  std::array<uint, 8> notes;
};
THRONG_FIELDS(Song, next, notes);

struct Heard {
  uint count;
  uint sum;
};
THRONG_FIELDS(Heard, count, sum);

THRONG_KERNEL void swap_wind(Entity self, const Perch& perch, Wind& wind, Neighbours<Perch, Wind> grid) {
  wind.value = vec3(0);
  for (const auto [other, position, its] : grid.within(perch.value, 1)) {
    if (other != self) wind.value += its.value;
  }
}

THRONG_KERNEL void feel_wind(const Perch& perch, Heard& heard, Neighbours<Perch, Wind> grid) {
  heard = {};
  for (const auto other : grid.within(perch.value, 1)) {
    ++heard.count;
    heard.sum += uint(other.get<Wind>().value.x);
  }
}

THRONG_KERNEL void count_birds(const Perch& perch, Heard& heard, Neighbours<Perch> grid) {
  heard = {};
  for (const Entity other : grid.within(perch.value, 1)) heard.count += other ? 1 : 0;
}

THRONG_KERNEL void double_wind(Wind& wind) { wind.value *= 2; }

/// Keeps one result past the end of its search.
THRONG_KERNEL void listen_right(const Perch& perch, Heard& heard, Neighbours<Perch, Plumage, Song, Wind> grid) {
  NeighbourWith<Neighbour, Plumage, Song, Wind> right{};
  for (const auto other : grid.within(perch.value, 2)) {
    if (other.position.x == perch.value.x + 1) right = other;
  }
  const Plumage plumage = right.get<Plumage>();
  const Song song = right.get<Song>();
  heard = {plumage.red + plumage.green * 256u + plumage.blue * 65'536u,
           song.notes[song.next % 8] + 1000 * uint(right.get<Wind>().value.y)};
}

}  // namespace throng::carried_test
