#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <vector>

namespace throng::detail::ecs {

/// The archetypes whose rows can be ahead on the device at once, as in population/plan.glsl.
constexpr std::uint32_t max_lent = 256;
/// Some of those, by their numbers.
using LentSet = std::bitset<max_lent>;

/// The most that one sync point can add to the archetypes that are lent to the device, in terms of their sizes before
/// it. So it can be worked out again once those are better known.
struct Growth {
  /// The spawns of one run of a kernel.
  struct Births {
    std::uint64_t a_row = 0;
    std::uint64_t other_rows = 0;  ///< Those that it visited besides the rows of `parents`.
    LentSet parents{};
    LentSet homes{};
  };
  /// All the rows of one archetype may go to another.
  struct Route {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
  };

  std::vector<Births> births;
  std::vector<Route> routes;
};

/// Upper bounds on a population whose true counts only the device has. The host keeps room for them, so the device
/// never has to stop, and no birth is dropped.
struct RowBounds {
  /// The most rows that some of the archetypes can have together.
  [[nodiscard]] std::uint64_t rows_in(const LentSet& archetypes) const noexcept;
  [[nodiscard]] RowBounds after(const Growth& growth) const noexcept;

  std::array<std::uint32_t, max_lent> rows{};
  std::uint64_t all_rows = 0;
  std::uint64_t taken_slots = 0;  ///< Those of the entity table that are not free.
  std::uint64_t used_slots = 0;   ///< Those that have ever been taken.
};

}  // namespace throng::detail::ecs
