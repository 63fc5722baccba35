#pragma once

#include <array>
#include <cstdint>

#include <glm/gtc/quaternion.hpp>

#include "throng/ecs/component.hpp"
#include "throng/ecs/entity.hpp"

// An ordinary header: the GPU knows only what the C++ compiler tells it of these.
namespace sample {

/// A kernel's inputs and outputs. The inputs are data, so that no compiler can fold the work away.
struct Slots {
  std::array<float, 16> f{};
  std::array<int, 16> i{};
};
THRONG_FIELDS(Slots, f, i);

struct Given {
  std::array<float, 8> f{};
  std::array<int, 8> i{};
  throng::Bool flag;
  throng::Entity entity;
};
THRONG_FIELDS(Given, f, i, flag, entity);

enum class Mood : std::uint32_t { calm = 3, angry = 7 };
THRONG_ENUM(Mood, calm, angry);
enum { sides = 4 };
enum Size : std::uint8_t { small = 1, large = 200 };

struct Spring {
  float stiffness = 4;
  float damping = 0.5f;
};
THRONG_FIELDS(Spring, stiffness, damping);

struct Wheel {
  int spokes = 12;
  Spring spring{9, 8};
  glm::vec3 axis{0, 1, 0};
  std::int64_t serial = -5;
  Mood mood = Mood::angry;
};
THRONG_FIELDS(Wheel, spokes, spring, axis, serial, mood);

/// Every name is one that GLSL reserves.
struct Awkward {
  float in = 1;
  float sample = 2;
  float buffer = 3;
};
THRONG_FIELDS(Awkward, in, sample, buffer);

struct Parked {};
THRONG_COMPONENT(Parked);

using Running = throng::Components<Wheel, Spring>;
using Cart = throng::Components<Running, Parked>;

using Real = float;
constexpr float gravity = -9.5f;
constexpr std::size_t lanes = 3;
constexpr int primes[] = {2, 3, 5, 7};
inline const glm::vec3 wind{1, 2, 3};

}  // namespace sample
