#pragma once

#include <cstdint>

#include "throng/core/fields.hpp"
#include "throng/kernel/detail/takes.hpp"

namespace throng {

/// As a kernel's parameter: `World::tick()` as the kernel runs. It is in halves, since a GPU may lack 64-bit integers.
struct CurrentTick {
  std::uint32_t value = 0;
  std::uint32_t high = 0;  ///< Zero for the first 2^32 ticks.
};
THRONG_FIELDS(CurrentTick, value, high);

namespace detail::kernel {

MakeInput make_tick_input;

template <class P>
struct Takes<P, CurrentTick> : Takes<P, Given<CurrentTick>> {
  static_assert(!is_written<P>, "a kernel cannot change the tick; take CurrentTick by value");
  using Takes<P, Given<CurrentTick>>::Takes;
  using Argument = void;
  static constexpr Description description() { return {.make = make_tick_input, .schema = schema_for<CurrentTick>}; }
};

}  // namespace detail::kernel
}  // namespace throng
