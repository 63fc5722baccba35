#pragma once

#include <cstdint>

#include <throng/core/fields.hpp>
#include <throng/ecs/component.hpp>
#include <throng/ecs/entity.hpp>
#include <throng/ecs/parameters.hpp>
#include <throng/kernel/render.hpp>

namespace compat::accessors {

enum class Metal : std::uint32_t { gold = 4 };
THRONG_ENUM(Metal, gold);

struct Mint {
  Metal metal;
};
THRONG_FIELDS(Mint, metal);

struct Coin {
  std::uint32_t worth;
  float sides[2];
  Mint mint;
};
THRONG_FIELDS(Coin, worth, sides, mint);

struct Shine {
  float value;
};
THRONG_FIELDS(Shine, value);

struct Rare {};
THRONG_COMPONENT(Rare);

inline throng::RenderQuery loot_query() {
  return throng::render_query<throng::Entity, Mint, throng::Optional<Shine>, throng::Optional<Rare>>("loot");
}

}  // namespace compat::accessors
