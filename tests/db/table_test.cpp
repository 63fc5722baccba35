#include <gmock/gmock.h>

#include "db/fixture.hpp"
#include "db/row_slots.hpp"

namespace throng::test {
namespace {

using ::testing::ElementsAre;

struct Lamp {
  std::uint32_t id = 0;
  Light light;
  float history[4] = {};
};
THRONG_FIELDS(Lamp, id, light, history);

using Tables = DbTest;

}  // namespace

TEST_F(Tables, AreFoundByNameAndKeepTheirType) {
  EXPECT_EQ(&db.table<Light>("lights"), &lights);
  const Row row = db.table("lights", schema_of<Light>()).add_bytes(bytes_of(Light{.radius = 3}));
  EXPECT_EQ(lights.get(row, &Light::radius), 3);
  db.table<Lamp>("lamps");
  EXPECT_EQ(db.find_table("lamps")->schema().name(), "Lamp");
  EXPECT_EQ(db.find_table("lamp"), nullptr);
  EXPECT_THAT(db.tables(), ElementsAre(db.find_table("lights"), db.find_table("lamps")));
  const auto invalid = ErrorCode::invalid_argument;
  EXPECT_TRUE(fails([&] { db.table<Lamp>("lights"); }, invalid, {"'lights' holds Light", "Lamp"}));
  EXPECT_TRUE(fails([&] { db.table<Light>("lights", {.page_rows = 128}); }, invalid, {"64 rows"}));
  EXPECT_TRUE(fails([&] { db.table<Light>("odd", {.page_rows = 100}); }, invalid, {"power of two"}));
  EXPECT_TRUE(fails([&] { db.table<Light>(""); }, invalid, {"needs a name"}));
  EXPECT_EQ(db.tables().size(), 2);
}

TEST_F(Tables, AddTakesTheLowestFreeRow) {
  const auto rows = add_lights(300);
  lights.remove(std::array{rows[250], rows[3], rows[64], rows[3]});
  Row added[4];
  lights.add(std::vector<Light>(4), added);
  EXPECT_THAT((std::array{added[0].index, added[1].index, added[2].index, added[3].index}),
              ElementsAre(3, 64, 250, 300));
  EXPECT_EQ(lights.size(), 301);
}

TEST_F(Tables, AStaleHandleIsRefusedEvenAfterItsPageWasReleased) {
  const Row old = lights.add({.radius = 1});
  lights.remove(old);
  next_frame();
  ASSERT_EQ(lights.memory().pages, 0);
  const Row next = lights.add({.radius = 2});
  ASSERT_EQ(next.index, old.index);
  lights.clear();
  const Row last = lights.add({.radius = 3});
  for (const Row stale : {old, next, Row{}, Row{last.index + 1, 0}, Row{UINT32_MAX, 1}}) {
    EXPECT_FALSE(lights.contains(stale));
    EXPECT_EQ(lights.find(stale), nullptr);
    EXPECT_TRUE(fails([&] { (void)lights.get(stale); }, ErrorCode::stale_handle, {"table 'lights'"}));
    EXPECT_TRUE(fails([&] { (void)lights.read_now(stale); }, ErrorCode::stale_handle));
    EXPECT_EQ(lights.try_set(stale, {}).error().code(), ErrorCode::stale_handle);
    EXPECT_EQ(lights.try_patch(stale, &Light::age, 1).error().code(), ErrorCode::stale_handle);
    EXPECT_EQ(lights.try_remove(stale).error().code(), ErrorCode::stale_handle);
  }
  EXPECT_EQ(lights.read_now(last), Light{.radius = 3});
}

TEST_F(Tables, APageWhoseGenerationsRanOutIsNeverUsedAgain) {
  detail::Mirror mirror(
      gpu, {.name = "worn", .row_bytes = 4, .page_rows = 64, .trailer_words = detail::RowSlots::trailer_words(64)});
  detail::RowSlots slots(mirror, 1u << 31, INT32_MAX - 5);
  std::vector<Row> given;
  for (int i = 0; i < 3; ++i) {
    given.push_back(slots.take(slots.prepare_lowest()));
    slots.release(*slots.find(given.back()), given.back().index);
    gpu.wait();
  }
  EXPECT_THAT(given, ElementsAre(Row{0, UINT32_MAX - 4}, Row{0, UINT32_MAX - 2}, Row{64, UINT32_MAX - 4}));
  EXPECT_TRUE(fails([&] { slots.prepare_at(5); }, ErrorCode::limit_exceeded, {"generations"}));
  EXPECT_EQ(slots.prepare_first_fit(10), 64);
}

TEST_F(Tables, RowsAreFoundInAPageThatWasReleasedUnusedAndMadeAgain) {
  detail::Mirror mirror(
      gpu, {.name = "unused", .row_bytes = 4, .page_rows = 64, .trailer_words = detail::RowSlots::trailer_words(64)});
  detail::RowSlots slots(mirror, 1u << 31);
  const DeviceAddress first_place = slots.page_of(slots.prepare_lowest())->device.address();
  gpu.wait();
  mirror.add_page(7);
  const Row row = slots.take(slots.prepare_lowest());
  ASSERT_NE(slots.find(row)->device.address(), first_place);
  DeviceAddress address = 0;
  EXPECT_TRUE(slots.locate({&row, 1}, 0, &address));
  EXPECT_EQ(address, slots.find(row)->device.address());
}

TEST_F(Tables, APageTooLargeIsRefusedWithItsExactSize) {
  const Schema largest = Schema::array(schema_of<float>(), Schema::max_size / 4);
  EXPECT_TRUE(fails([&] { db.table("huge", largest); }, ErrorCode::limit_exceeded,
                    {"'huge'", "64 rows takes 1073742096 bytes", "1073741824", "smaller rows"}));
}

TEST_F(Tables, SparseIndicesCostOnlyThePagesTheyTouch) {
  auto& sparse = db.table<Light>("sparse");
  const Row far = sparse.insert_at(INT32_MAX, {.radius = 5});
  const Row middle = sparse.insert_at(1'000'000, {});
  const Row low = sparse.add({});
  EXPECT_THAT(sparse.rows(), ElementsAre(low, middle, far));
  EXPECT_EQ(sparse.row_at(1'000'000), middle);
  EXPECT_EQ(sparse.row_at(1'000'001), Row{});
  EXPECT_EQ(sparse.read_now(far).radius, 5);
  EXPECT_EQ(sparse.memory().pages, 3);
  EXPECT_LT(sparse.memory().gpu_bytes, 512 << 10);
  EXPECT_LT(sparse.memory().cpu_bytes, 512 << 10);
  EXPECT_TRUE(fails([&] { sparse.insert_at(1'000'000, {}); }, ErrorCode::invalid_argument, {"index 1000000 is taken"}));
  EXPECT_TRUE(fails([&] { sparse.insert_at(1u << 31, {}); }, ErrorCode::limit_exceeded, {"2147483647"}));
}

TEST_F(Tables, VisitLiveRowsByRisingIndexAndAllowRemovalMeanwhile) {
  for (const unsigned index : {1, 63, 130, 6400}) lights.insert_at(index, {});
  std::vector<std::uint32_t> visited;
  lights.each([&](Row row, const Light& /*light*/) {
    visited.push_back(row.index);
    lights.remove(row);
    gpu.wait();
  });
  EXPECT_THAT(visited, ElementsAre(1, 63, 130, 6400));
  EXPECT_EQ(lights.size(), 0);
}

TEST_F(Tables, PatchesUploadTheirOwnWordsOnce) {
  auto& lamps = db.table<Lamp>("lamps");
  const Row row = lamps.add({});
  const Row other = lamps.add({});
  next_frame();
  for (int i = 0; i < 3; ++i) lamps.patch(row, &Lamp::id, i);
  lamps.patch(row, field(&Lamp::light, &Light::colour), {1, 2, 3}, field(&Lamp::history, 2), 4);
  lamps.patch_bytes(other, 8, bytes_of(5.0f));
  next_frame();
  EXPECT_EQ(gpu.frame_statistics().bytes_uploaded, 4 + 12 + 4 + 4);
  EXPECT_EQ(gpu.frame_statistics().rows_uploaded, 2);
  EXPECT_EQ(gpu.frame_statistics().bookkeeping_bytes, 0);
  EXPECT_EQ(gpu.frame_statistics().submissions, 1);
  const Lamp lamp = lamps.read_now(row);
  EXPECT_EQ(lamp.id, 2);
  EXPECT_EQ(lamp.light, (Light{.colour = {1, 2, 3}}));
  EXPECT_THAT(lamp.history, ElementsAre(0, 0, 4, 0));
  EXPECT_EQ(lamps.read_now(other).light.position.y, 5);
}

TEST_F(Tables, APatchOfSeveralFieldsReadsEveryValueBeforeItWritesAny) {
  const Row row = lights.add({.position = {1, 2, 3}, .radius = 4, .colour = {5, 6, 7}, .age = 8});
  const Light& now = lights.get(row);
  lights.patch(row, &Light::radius, now.age, &Light::position, now.colour, &Light::age, now.radius, &Light::colour,
               now.position, field(&Light::colour, 2), now.radius);
  EXPECT_EQ(lights.read_now(row), (Light{.position = {5, 6, 7}, .radius = 8, .colour = {1, 2, 4}, .age = 4}));
}

TEST_F(Tables, ManyScatteredPatchesAllArrive) {
  const auto rows = add_lights(30'000);
  next_frame();
  std::vector<float> expected(rows.size());
  for (std::size_t i = 0; i < rows.size(); i += 3) lights.patch(rows[i], &Light::age, expected[i] = i);
  for (std::size_t i = 0; i < rows.size(); i += 3000) lights.patch(rows[i], &Light::age, expected[i] = -1);
  std::vector<float> ages(rows.size());
  Reader reader(gpu);
  reader.request_all(lights, &Light::age, ages);
  next_frame();
  EXPECT_TRUE(ages == expected);
  EXPECT_EQ(gpu.frame_statistics().bytes_uploaded, 40'000);
  EXPECT_EQ(gpu.frame_statistics().rows_uploaded, 10'000);
}

TEST_F(Tables, OneCallPatchesManyRowsAndTheLastValueOfARepeatedRowStands) {
  auto rows = add_lights(1000);
  lights.remove(rows[7]);
  rows[7] = lights.add({.radius = 7});
  next_frame();
  for (const std::size_t count : {0, 1, 16, 17, 400, 2500}) {
    std::vector<Row> chosen;
    std::vector<float> ages;
    std::vector<Light> expected;
    expected.reserve(rows.size());
    for (const Row row : rows) expected.push_back(lights.get(row));
    for (std::size_t i = 0; i < count; ++i) {
      chosen.push_back(rows[i * 7 % 1000]);
      ages.push_back(expected[i * 7 % 1000].age = static_cast<float>(count + i));
    }
    lights.patch(chosen, &Light::age, ages);
    std::vector<Light> on_device(rows.size());
    Reader reader(gpu);
    reader.request_all(lights, on_device);
    next_frame();
    EXPECT_TRUE(on_device == expected) << count;
    EXPECT_TRUE(std::ranges::equal(rows, expected, {}, [&](Row row) { return lights.peek(row); })) << count;
    EXPECT_EQ(gpu.frame_statistics().bytes_uploaded, 4 * std::min<std::size_t>(count, 1000));
  }
}

TEST_F(Tables, ARefusedWriteChangesNoRow) {
  auto rows = add_lights(3);
  lights.remove(rows[2]);
  const std::vector<Light> values(3, {.radius = 99});
  EXPECT_TRUE(fails([&] { lights.set(rows, values); }, ErrorCode::stale_handle, {"row 2"}));
  EXPECT_TRUE(fails([&] { lights.remove(rows); }, ErrorCode::stale_handle));
  rows.pop_back();
  EXPECT_TRUE(fails([&] { lights.set(rows, values); }, ErrorCode::invalid_argument, {"2 values of 32 bytes"}));
  EXPECT_TRUE(fails([&] { lights.add(values, rows); }, ErrorCode::invalid_argument));
  EXPECT_TRUE(
      fails([&] { lights.patch_bytes(rows[1], 28, bytes_of(0.0)); }, ErrorCode::out_of_range, {"8 bytes at byte 28"}));
  EXPECT_TRUE(fails([&] { lights.patch_bytes(rows[1], UINT32_MAX - 3, bytes_of(0.0)); }, ErrorCode::out_of_range));
  EXPECT_TRUE(
      fails([&] { lights.patch_bytes(rows[1], 2, bytes_of(0)); }, ErrorCode::invalid_argument, {"whole words"}));
  EXPECT_TRUE(
      fails([&] { lights.patch(rows[1], &Light::radius, 99, Field<Light, float>{32}, 1); }, ErrorCode::out_of_range));
  EXPECT_EQ(lights.size(), 2);
  EXPECT_EQ(lights.read_now(rows[0]), Light{});
  EXPECT_EQ(lights.read_now(rows[1]), Light{.radius = 1});
}

TEST_F(Tables, AnEmptiedPageIsReleasedAtTheNextFlush) {
  const auto rows = add_lights(192);
  next_frame();
  const std::uint64_t used = gpu.memory().used_bytes;
  lights.remove(std::span(rows).subspan(64, 64));
  next_frame();
  EXPECT_EQ(lights.memory().pages, 2);
  EXPECT_EQ(gpu.frame_statistics().bytes_uploaded, 0) << "zeros for a page that is going";
  EXPECT_LE(gpu.memory().used_bytes, used - 64 * sizeof(Light));
}

TEST(UploadPaths, AFieldThatTheGpuWroteSurvivesPatchesOnBothSidesAtEveryDensity) {
  for (const auto copy_from : {std::optional<std::uint32_t>(), std::optional(4u), std::optional(UINT32_MAX)}) {
    Context gpu(for_tests({.min_copy_bytes = copy_from}));
    Database db(gpu);
    auto& lights = db.table<Light>("lights");
    std::vector<Row> rows(5000);
    lights.add(std::vector<Light>(rows.size()), rows);
    auto grow = db.compute(lights, "row.radius += 1;");
    std::vector<Light> expected(rows.size());
    for (const std::size_t step : {5000, 997, 64, 7, 3, 2, 1}) {
      grow.run();
      for (Light& light : expected) ++light.radius;
      for (std::size_t i = 0; i < rows.size(); i += step) {
        const glm::vec3 mark(i, step, 1);
        lights.patch(rows[i], &Light::position, mark, &Light::colour, -mark, &Light::age, mark.y);
        expected[i] = {mark, expected[i].radius, -mark, mark.y};
      }
      std::vector<Light> seen(rows.size());
      Reader reader(gpu);
      gpu.begin_frame();
      reader.request_all(lights, seen);
      gpu.end_frame();
      gpu.wait();
      gpu.begin_frame();
      gpu.end_frame();
      ASSERT_TRUE(seen == expected) << "every " << step;
    }
  }
}

}  // namespace throng::test
