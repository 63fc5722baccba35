#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

#include "bodies.hpp"

// What the ecs/ and entt/ cases share, so that both do the same work in the same order.
namespace throng::bench {

struct Health {
  float value;
};

constexpr std::uint32_t million = 1'000'000;
constexpr int ecs_samples = 21;
constexpr Velocity common_velocity{{1, 2, 3}};

inline Position position_of(std::uint32_t number) { return {{static_cast<float>(number % 1024), 0, 0}}; }

/// What `get_random` adds up.
inline std::uint64_t sum_of_positions() {
  std::uint64_t sum = 0;
  for (std::uint32_t number = 0; number < million; ++number) sum += number % 1024;
  return sum;
}

/// `count` of a million entities, chosen at random, in shuffled order or in the order they were made.
template <class Id>
std::vector<Id> random_choice(const std::vector<Id>& entities, std::uint32_t count, bool shuffled) {
  std::vector<std::uint32_t> numbers(entities.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::shuffle(numbers, std::mt19937(1));
  numbers.resize(count);
  if (!shuffled) std::ranges::sort(numbers);
  std::vector<Id> chosen(count);
  std::ranges::transform(numbers, chosen.begin(), [&](std::uint32_t number) { return entities[number]; });
  return chosen;
}

}  // namespace throng::bench
