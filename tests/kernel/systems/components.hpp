#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "throng/kernel/kernel.hpp"

namespace game {

struct Place {
  glm::ivec3 cell{0};
};
THRONG_FIELDS(Place, cell);

struct Pace {
  glm::ivec3 cells{0};
};
THRONG_FIELDS(Pace, cells);

struct Health {
  std::int32_t points = 0;
};
THRONG_FIELDS(Health, points);

struct Shield {
  std::int32_t charge = 0;
};
THRONG_FIELDS(Shield, charge);

struct Depth {
  std::int32_t total = 0;
};
THRONG_FIELDS(Depth, total);

struct Target {
  throng::Entity entity;
};
THRONG_FIELDS(Target, entity);

struct Parent {
  throng::Entity entity;
};
THRONG_FIELDS(Parent, entity);

struct Frozen {};
THRONG_COMPONENT(Frozen);

struct Note {
  std::string text;
};
THRONG_COMPONENT(Note);

enum class Mood : std::uint32_t { calm, angry };
THRONG_ENUM(Mood, calm, angry);

enum class Rank : std::uint32_t { low, middle, high };
THRONG_ENUM(Rank, low, middle, high);

struct Dice {
  std::uint32_t bits = 0;
  std::uint32_t face = 0;
  glm::vec3 point{0};
};
THRONG_FIELDS(Dice, bits, face, point);

struct Wind {
  std::int32_t force = 0;
};
THRONG_FIELDS(Wind, force);

/// Too large for push constants.
struct Script {
  std::array<std::int32_t, 40> moves{};
};
THRONG_FIELDS(Script, moves);

struct Hit {
  throng::Entity entity;
  std::int32_t points = 0;
};
THRONG_FIELDS(Hit, entity, points);

struct Ledger {
  std::uint32_t page = 0;
  std::uint64_t total = 0;
  double rate = 0;
  std::array<glm::ivec2, 2> corners{};
};
THRONG_FIELDS(Ledger, page, total, rate, corners);

struct Census {
  std::uint32_t count = 0;
  std::int32_t points = 0;
  float weight = 0;
};
THRONG_FIELDS(Census, count, points, weight);

struct Least {
  std::uint32_t count = 0;
  std::int32_t points = 0;
  float weight = 0;
};
THRONG_FIELDS(Least, count, points, weight);

struct Most {
  std::uint32_t count = 0;
  std::int32_t points = 0;
  float weight = 0;
};
THRONG_FIELDS(Most, count, points, weight);

struct FewBins {
  std::array<std::uint32_t, 7> bins{};
};
THRONG_FIELDS(FewBins, bins);

struct ManyBins {
  std::array<std::uint32_t, 2000> bins{};
};
THRONG_FIELDS(ManyBins, bins);

struct Flow {
  glm::ivec3 push{0};
  std::int32_t drag = 0;
};
THRONG_FIELDS(Flow, push, drag);

struct Town {
  std::int32_t tax = 0;
  std::uint32_t people = 0;
  std::int32_t weakest = 0;
  std::int32_t strongest = 0;
  std::uint32_t seen = 0;
  std::uint32_t unseen = ~0u;
};
THRONG_FIELDS(Town, tax, people, weakest, strongest, seen, unseen);

struct Home {
  throng::Row town;
};
THRONG_FIELDS(Home, town);

}  // namespace game
