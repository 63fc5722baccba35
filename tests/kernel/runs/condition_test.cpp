#include <limits>

#include "fixture.hpp"

namespace outbreak {
namespace {

/// Tries each comparison of the number with each constant, against what C++ says.
template <class Number>
void expect_comparisons(World& world, Number Reading::* part, std::initializer_list<double> constants) {
  world.step();
  const double number = world.resource<Reading>().*part;
  const auto holds = [&](const Condition& condition) { return world.step(1, condition); };
  for (const double constant : constants) {
    EXPECT_THAT(
        (std::array{holds(when(part) == constant), holds(when(part) != constant), holds(when(part) < constant),
                    holds(when(part) <= constant), holds(when(part) > constant), holds(when(part) >= constant)}),
        ElementsAre(number == constant, number != constant, number<constant, number <= constant, number> constant,
                    number >= constant))
        << number << " against " << constant;
  }
}

}  // namespace

TEST(Condition, ComparesAsCppDoesOnEitherSide) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const Reading readings[] = {{0, -3, -0.1f},
                              {UINT32_MAX, INT32_MIN, 0},
                              {7, INT32_MAX, infinity},
                              {1u << 31, 0, std::numeric_limits<float>::quiet_NaN()}};
  for (const Side side : {on_cpu, on_gpu}) {
    World world(shared_context());
    for (const Reading& reading : readings) {
      world.add_system("read", kernels::add_reading, side, reading);
      expect_comparisons(world, &Reading::natural, {-1, 0, 7.5, UINT32_MAX});
      expect_comparisons(world, &Reading::whole, {-3, 0, INT32_MAX, -1e30});
      expect_comparisons(world, &Reading::real, {-0.1, -0.1f, -0.0, infinity});
    }
  }
}

TEST(Condition, CanNameItsResourceById) {
  World world;
  world.set_resource(Reading{});
  world.add_system("count", [](World& own) { --own.edit_resource<Reading>().whole; });
  EXPECT_TRUE(world.step(
      100,
      Condition{.resource = world.component<Reading>(), .offset = 4, .comparison = Comparison::less, .value = -6}));
  EXPECT_EQ(world.tick(), 7u);
}

TEST(Condition, ABadOneIsRefusedBeforeAnyTick) {
  World world;
  const ComponentId reading = world.component<Reading>();
  EXPECT_TRUE(fails([&] { world.step(5, Condition{.resource = reading, .offset = 2}); }, ErrorCode::invalid_argument,
                    {"Reading", "byte 2"}));
  EXPECT_TRUE(fails([&] { world.step(5, when(&Reading::real) < std::numeric_limits<double>::quiet_NaN()); },
                    ErrorCode::invalid_argument, {"NaN"}));
  EXPECT_FALSE(world.try_step(5, Condition{}));
  EXPECT_EQ(world.tick(), 0u);
  EXPECT_TRUE(fails([&] { world.step(5, when(&Reading::real) < 1); }, ErrorCode::not_found, {"Reading", "reduce"}));
}

}  // namespace outbreak
