#include <array>
#include <cstdint>

#include "kernel/builder/fixture.hpp"

namespace scripted {

INSTANTIATE_TEST_SUITE_P(On, BuiltKernels, ::testing::Values(on_cpu, on_gpu),
                         [](const auto& test) { return test.param == on_cpu ? "Cpu" : "Gpu"; });

namespace {

TEST_P(BuiltKernels, RunAsSystemsAndInAnyWorld) {
  const Schema body_type = Schema::structure("Body", {{"height", real}, {"speed", real}});
  const Value body = k.parameter({Kind::component, {body_type}, Access::write});
  const Value dt = k.parameter({Kind::param, {real}});
  body["speed"] += 8 * dt;
  body["height"] -= body["speed"] * dt;
  const BuiltKernel fall = k.build();

  spawn<float>(body_type, {100, 0, 50, 2});
  world.add_system("fall", fall, side, 0.5f);
  world.step();
  world.step();
  EXPECT_THAT(column<float>(body_type), ElementsAre(94, 8, 42, 10));
  const std::vector<KernelArgument> arguments{bytes_of(1.0f)};
  world.run(fall, side, arguments, KernelOptions{});
  EXPECT_THAT(column<float>(body_type), ElementsAre(78, 16, 24, 18));

  world = World();
  world.tag("Registered first");
  spawn<float>(body_type, {0, 0});
  world.run(fall, on_cpu, 1.0f);
  EXPECT_THAT(column<float>(body_type), ElementsAre(-8, 8));
}

TEST_P(BuiltKernels, BranchLoopBreakContinueAndReturn) {
  const Schema type =
      Schema::structure("Number", {{"n", integer}, {"collatz", integer}, {"odd_sum", integer}, {"factor", integer}});
  const Value row = k.parameter({Kind::component, {type}, Access::write});
  const auto least_factor = [&](const Value& n) {
    return k.function(integer, [&] {
      k.for_range(2, n, [&](const Value& i) { k.if_then(n % i == 0, [&] { k.return_with(i); }); });
      k.return_with(-1);
    });
  };
  k.if_then(row["n"] == 0, [&] { k.return_with(); });
  const Value n = k.variable(row["n"]);
  k.loop([&] {
    k.if_then(n == 1, [&] { k.break_loop(); });
    k.if_then((n & 1) == 0, [&] { n.set(n >> 1); }, [&] { n.set(3 * n + 1); });
    row["collatz"] += 1;
  });
  k.for_range(0, row["n"], [&](const Value& i) {
    k.if_then(i % 2 == 0, [&] { k.continue_loop(); });
    row["odd_sum"] += i;
  });
  row["factor"].set(least_factor(row["n"]));

  std::vector<int> given;
  std::vector<int> expected;
  for (int i = 0; i < 150; ++i) {
    int steps = 0;
    for (int at = i; at > 1; ++steps) at = at % 2 == 0 ? at / 2 : 3 * at + 1;
    int factor = 2;
    while (factor < i && i % factor != 0) ++factor;
    given.insert(given.end(), {i, 0, 0, 0});
    expected.insert(expected.end(), {i, steps, (i / 2) * (i / 2), i == 0 ? 0 : factor < i ? factor : -1});
  }
  spawn(type, given);
  world.run(k.build(), side);
  EXPECT_EQ(column(type), expected);
}

TEST_P(BuiltKernels, ComputeWithVectorsArraysTablesAndMath) {
  const Schema vec3 = Schema::vector(Scalar::float32, 3);
  const Schema type = holding("Results", Schema::array(real, 12));
  const Value out = k.parameter({Kind::component, {type}, Access::write})["value"];
  const Value two = k.variable(out[0]);
  const Value v = k.make(vec3, {two, 3, 6});
  out[0].set(k.math("length", {v}));
  out[1].set(k.math("dot", {v * two - 1, -v}));
  out[2].set(k.select(v > 2.5, v, 0)["x"] + k.math("max", {v, 4})[1]);
  out[3].set(k.math("sin", {two}));
  out[4].set(k.math("pow", {v, 3})["z"] / 8);
  out[5].set(k.convert(k.convert(-two * 1.75, integer), real));
  out[6].set(k.select(k.math("any", {v == 6}) & !k.math("all", {v < 6}), 1, 0.5));
  const std::array<float, 5> primes{2, 3, 5, 7, 11};
  const Value table = k.constant(Schema::array(real, 5), bytes_of(primes));
  const Value reversed = k.variable(k.make(table.type()));
  const Value five = k.convert(two, integer) + 3;
  k.for_range(0, five, [&](const Value& i) { reversed[4 - i].set(table[i]); });
  k.for_range(0, five, [&](const Value& i) { out[7 + i].set(reversed[i]); });

  std::vector<float> given(12);
  given[0] = 2;
  spawn(type, given);
  world.run(k.build(), side);
  EXPECT_THAT(column<float>(type), ElementsAre(7, -87, 4, ::testing::FloatEq(0.90929743f), 27, -3, 1, 11, 7, 5, 3, 2));
}

TEST_P(BuiltKernels, WrapNarrowNumbersAndCompareEnumerations) {
  const Schema mood = Schema::enumeration("Mood", Scalar::uint8, {{"calm", 0}, {"angry", 7}});
  const Schema type = Schema::structure("Small", {{"count", Schema::scalar(Scalar::uint8)},
                                                  {"level", Schema::scalar(Scalar::int8)},
                                                  {"flag", Schema::scalar(Scalar::bool8)},
                                                  {"mood", mood}});
  const Value row = k.parameter({Kind::component, {type}, Access::write});
  row["count"] += 200;
  row["level"].set(k.math("abs", {row["level"] >> 1}));
  k.if_then(row["flag"], [&] { row["mood"].set(7); });
  row["flag"].set(row["mood"] != k.make(mood, {7}));

  spawn<std::uint8_t>(type, {100, 0xf8, 1, 0, 1, 6, 0, 0});
  world.run(k.build(), side);
  EXPECT_THAT(column<std::uint8_t>(type), ElementsAre(44, 4, 0, 7, 201, 3, 1, 0));
}

TEST_P(BuiltKernels, NameTheEntityFileAndLineOfAFailedCheck) {
  const Schema type = holding("Stock", integer);
  k.parameter({Kind::entity});
  const Value stock = k.parameter({Kind::component, {type}, Access::write})["value"];
  k.set_position("shop.py", 12);
  k.check(stock >= 0, "the stock is negative");
  k.set_position("shop.py", 13);
  stock.set(60 / stock);
  const BuiltKernel share = k.build();
  const auto run = [&] {
    world.run(share, side);
    (void)column(type);
  };

  const std::vector<Entity> shops = spawn<int>(type, {5, 6, -1});
  EXPECT_TRUE(
      fails(run, ErrorCode::out_of_range, {"kernel 'script': at entity 2:1, the stock is negative (shop.py:12)"}));
  EXPECT_THAT(column(type), ElementsAre(12, 10, -1));
  add(shops[2], type, 0);
  EXPECT_TRUE(fails(run, ErrorCode::out_of_range, {"at entity 2:1, it divided an integer by zero (shop.py:13)"}));
}

}  // namespace
}  // namespace scripted
