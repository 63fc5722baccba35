#include "db/fixture.hpp"
#include "support/heap.hpp"

namespace throng::test {
namespace {

using Scale = DbTest;

}  // namespace

TEST_F(Scale, ASteadyFrameMakesNoHeapAllocation) {
  std::vector<Row> rows = add_lights(1000);
  std::vector<float> ages(rows.size());
  std::vector<Light> some(50);
  auto age = db.compute(lights, "row.age += dt;", param<float>("dt"));
  Reader reader(gpu);
  const auto frames = [&](std::size_t count) {
    for (std::size_t frame = 0; frame < count; ++frame) {
      // The run takes pages of its own, which are made and released each frame.
      const RowRun run = lights.add_run(200);
      for (std::size_t i = frame % 10; i < rows.size(); i += 10) lights.patch(rows[i], &Light::radius, 1);
      lights.remove(rows[frame]);
      rows[frame] = lights.add({});
      age.run(1);
      lights.remove(run);
      reader.request(lights, rows, &Light::age, ages);
      for (std::size_t i = 0; i < some.size(); i += 2) reader.request(lights, rows[i * 7], &some[i]);
      gpu.end_frame();
      if (frame % 7 == 0) gpu.wait();
      gpu.begin_frame();
    }
  };
  EXPECT_GT(count_allocations([&] { frames(40); }), 0) << "warming up";
  EXPECT_EQ(count_allocations([&] { frames(600); }), 0);
  next_frame();
  next_frame();
  EXPECT_GE(ages.back(), 630);
}

TEST_F(Scale, ATableOfMoreThanFourGibibytesWorks) {
  if (gpu.device().kind == DeviceKind::software || gpu.device().memory_bytes < 8ull << 30) {
    GTEST_SKIP() << "needs a GPU with 8 GiB; this is " << gpu.device().name;
  }
  using Wide = std::array<std::uint32_t, 256>;
  constexpr std::uint32_t count = 4'500'000;
  static_assert(std::uint64_t{count} * sizeof(Wide) > 1ull << 32);
  auto& table = db.table<Wide>("wide");
  std::vector<Row> rows(count);
  for (std::uint32_t i = 0; i < count; ++i) rows[i] = table.add({i});
  db.compute(table, "row.value[255] = row.value[0] + self.index + wide_get((self.index + 2250000u) % 4500000u, 0u);")
      .run();
  for (std::uint32_t i = 0; i < count; i += 1001) table.patch(rows[i], field(Field<Wide, Wide>{}, 254), ~i);

  std::vector<std::array<std::uint32_t, 2>> tails(count);
  Reader reader(gpu);
  reader.request_all_bytes(table, {254 * 4, 8}, std::as_writable_bytes(std::span(tails)));
  next_frame();
  table.pull();
  EXPECT_GT(table.memory().gpu_bytes, 1ull << 32);
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::array<std::uint32_t, 2> expected = {i % 1001 == 0 ? ~i : 0, 2 * i + (i + count / 2) % count};
    if (tails[i] != expected || table.get(rows[i])[255] != expected[1]) FAIL() << "row " << i;
  }
}

}  // namespace throng::test
