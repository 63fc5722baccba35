#include <numeric>

#include <gmock/gmock.h>

#include "db/fixture.hpp"

namespace throng::test {
namespace {

using ::testing::ElementsAre;
using enum RequestStatus;

class Readback : public DbTest {
 protected:
  std::vector<RequestStatus> statuses(Request request) const {
    std::vector<RequestStatus> all;
    all.reserve(request.count);
    for (std::size_t i = 0; i < request.count; ++i) all.push_back(reader.status(request, i));
    return all;
  }

  std::vector<Row> rows = add_lights(300);
  float radius = -1;
  std::array<float, 4> radii = {-1, -1, -1, -1};
  Reader reader{gpu};
};

}  // namespace

TEST_F(Readback, ShowsTheFramesEndAndLandsOnlyAtBeginFrame) {
  const Request request = reader.request(lights, rows[7], &Light::radius, &radius);
  db.compute(lights, "row.radius *= 2;").run();
  EXPECT_EQ(lights.read_now(rows[7]).radius, 14);
  lights.patch(rows[7], &Light::radius, 15);
  gpu.end_frame();
  lights.patch(rows[7], &Light::radius, 16);
  gpu.wait();
  EXPECT_EQ(radius, -1);
  EXPECT_EQ(reader.status(request), pending);
  gpu.begin_frame();
  EXPECT_EQ(radius, 15);
  gpu.end_frame();
  EXPECT_EQ(reader.status(request), delivered);
  gpu.begin_frame();
  EXPECT_EQ(reader.status(request), expired);
  reader.request(lights, rows[0], &Light::radius, &radius);
  EXPECT_EQ(reader.status(request), expired);
  EXPECT_EQ(reader.status({}), expired);
}

TEST_F(Readback, GaugesCountEachReadersOwnRowsUntilTheySettle) {
  using Gauges = std::pair<std::uint64_t, std::uint64_t>;
  const auto gauges = [](const Reader& of) { return Gauges(of.pending(), of.in_flight()); };
  Reader other(gpu);
  const Request request = reader.request(lights, std::span(rows).first(4), &Light::radius, radii);
  EXPECT_EQ(gauges(reader), Gauges(4, 0));
  EXPECT_EQ(gauges(other), Gauges(0, 0));
  gpu.end_frame();
  other.request(lights, rows[9], &Light::radius, &radius);
  EXPECT_EQ(gauges(reader), Gauges(4, 4));
  EXPECT_EQ(gauges(other), Gauges(1, 0));
  gpu.wait();
  gpu.begin_frame();
  ASSERT_EQ(reader.status(request), delivered);
  EXPECT_EQ(gauges(reader), Gauges(0, 0));
  gpu.end_frame();
  EXPECT_EQ(gauges(other), Gauges(1, 1));
  other.cancel_all();
  EXPECT_EQ(gauges(other), Gauges(0, 0));
  gpu.begin_frame();
}

TEST_F(Readback, DropsTheAnswerWhenTheRowWasFreedAndReused) {
  const Request request = reader.request(lights, std::span(rows).first(4), &Light::radius, radii);
  lights.remove(rows[0]);
  lights.add({.radius = 50});
  gpu.end_frame();
  lights.remove(rows[2]);
  lights.add({.radius = 60});
  gpu.wait();
  EXPECT_THAT(statuses(request), ::testing::Each(pending));
  gpu.begin_frame();
  EXPECT_THAT(radii, ElementsAre(-1, 1, -1, 3));
  EXPECT_THAT(statuses(request), ElementsAre(dropped, delivered, dropped, delivered));
  EXPECT_EQ(reader.status(request), dropped);
  EXPECT_EQ(gpu.statistics().requests_dropped, 2);
  EXPECT_EQ(gpu.statistics().requests_delivered, 2);
}

TEST_F(Readback, DropsTheAnswerWhenTheTableWasClearedOrDestroyed) {
  std::optional<Database> brief(std::in_place, gpu);
  auto& floats = brief->table<float>("floats");
  const Row one = floats.add(1);
  const Request requests[] = {reader.request(floats, one, &radii[0]),
                              reader.request(lights, rows[1], &Light::radius, &radii[1])};
  gpu.end_frame();
  const Request unsent = reader.request(floats, one, &radii[2]);
  brief.reset();
  lights.clear();
  add_lights(2);
  gpu.wait();
  gpu.begin_frame();
  for (const Request request : requests) EXPECT_EQ(reader.status(request), dropped);
  next_frame();
  EXPECT_EQ(reader.status(unsent), dropped);
  EXPECT_THAT(radii, ::testing::Each(-1));
}

TEST_F(Readback, ACancelledRequestLeavesItsTargetAndItsNeighboursAlone) {
  Request requests[3];
  for (int i = 0; i < 3; ++i) requests[i] = reader.request(lights, rows[i + 10], &Light::radius, &radii[i]);
  std::optional<Reader> brief(std::in_place, gpu);
  brief->request(lights, rows[13], &Light::radius, &radii[3]);
  reader.cancel(requests[0]);
  EXPECT_EQ(reader.status(requests[0]), cancelled);
  gpu.end_frame();
  reader.cancel(requests[1]);
  brief.reset();
  gpu.wait();
  gpu.begin_frame();
  reader.cancel(requests[2]);
  EXPECT_THAT(radii, ElementsAre(-1, -1, 12, -1));
  EXPECT_EQ(reader.status(requests[1]), cancelled);
  EXPECT_EQ(reader.status(requests[2]), delivered);
  EXPECT_EQ(gpu.statistics().requests_cancelled, 3);
}

TEST_F(Readback, ReadsAWholeTableInTheOrderOfItsRows) {
  lights.remove(std::span(rows).subspan(2, 297));
  lights.insert_at(100'000, {.radius = 8});
  const Request request = reader.request_all(lights, &Light::radius, radii);
  next_frame();
  EXPECT_EQ(reader.status(request), delivered);
  EXPECT_THAT(radii, ElementsAre(0, 1, 299, 8));
}

TEST_F(Readback, ReadsBytesThatAreNotWholeWords) {
  auto& texts = db.table<std::array<std::uint32_t, 2>>("texts");
  const Row words[] = {texts.add_bytes(std::as_bytes(std::span("abcdefgh", 8))),
                       texts.add_bytes(std::as_bytes(std::span("ABCDEFGH", 8)))};
  std::string text = ".......";
  reader.request_bytes(texts, words, {.offset = 3, .size = 3}, std::as_writable_bytes(std::span(text)));
  next_frame();
  EXPECT_EQ(text, "defDEF.");
}

TEST_F(Readback, RefusesARangePastTheRowOrTheTarget) {
  const auto range = ErrorCode::out_of_range;
  const auto target = writable_bytes_of(radii);
  EXPECT_TRUE(fails([&] { reader.request_bytes(lights, rows[0], {28, 8}, target); }, range,
                    {"'lights'", "8 bytes at byte 28"}));
  EXPECT_TRUE(fails([&] { reader.request_bytes(lights, rows[0], {UINT32_MAX, 2}, target); }, range));
  EXPECT_TRUE(fails([&] { reader.request_bytes(lights, rows[0], {0, 20}, target); }, range, {"target of 16"}));
  EXPECT_TRUE(fails([&] { reader.request(lights, rows, &Light::age, radii); }, range, {"300 answers"}));
  EXPECT_TRUE(fails([&] { reader.request_all(lights, &Light::age, radii); }, range));
  EXPECT_EQ(reader.try_request(lights, rows[0], nullptr).error().code(), range);
  Context other(for_tests());
  EXPECT_TRUE(fails([&] { Reader(other).request(lights, rows[0], &Light::age, &radius); }, ErrorCode::invalid_argument,
                    {"another context"}));
  next_frame();
  const Statistics before = gpu.statistics();
  next_frame();
  EXPECT_EQ(gpu.statistics().bytes_read_back, 0);
  EXPECT_EQ(gpu.statistics() - before, Statistics{.frames = 1}) << "a frame with no requests records nothing";
}

TEST_F(Readback, APullBringsShaderWritesButKeepsNewerCpuWrites) {
  db.compute(lights, "row.age = 5; row.radius = 6;").run();
  lights.patch(rows[200], &Light::radius, 7);
  EXPECT_EQ(lights.peek(rows[200]).age, 0);
  lights.pull();
  EXPECT_EQ(lights.peek(rows[200]), (Light{.radius = 7, .age = 5}));
  EXPECT_EQ(lights.peek(rows[0]), (Light{.radius = 6, .age = 5}));
}

TEST_F(Readback, CarriesRowsOfAnySizeInABatchOfSeveralPieces) {
  for (const std::uint32_t words : {3000, 20'000}) {
    AnyTable& table = db.table(std::to_string(words), Schema::array(schema_of<std::uint32_t>(), words));
    std::vector<std::uint32_t> values(5'000'000 / words * words);
    std::iota(values.begin(), values.end(), words);
    table.add_run_bytes(std::as_bytes(std::span(values)));
    std::vector<std::uint32_t> answers(values.size());
    reader.request(lights, rows[5], &Light::radius, &radii[0]);
    reader.request_all_bytes(table, {0, words * 4}, std::as_writable_bytes(std::span(answers)));
    reader.request(lights, rows[6], &Light::radius, &radii[1]);
    next_frame();
    EXPECT_TRUE(answers == values);
    EXPECT_THAT(radii, ElementsAre(5, 6, -1, -1));
  }
}

TEST(ReadbackPaths, FewRowsGoAsCopiesAndManyByTheGather) {
  Context gpu(for_tests({.min_gather_rows = 4}));
  Database db(gpu);
  auto& lights = db.table<Light>("lights");
  std::vector<Row> rows(8);
  lights.add(std::vector<Light>(8, {.age = 2}), rows);
  gpu.wait();
  for (const std::size_t count : {3, 4}) {
    std::vector<float> ages(count);
    Reader reader(gpu);
    const Statistics before = gpu.statistics();
    gpu.begin_frame();
    reader.request(lights, std::span(rows).first(count), &Light::age, ages);
    gpu.end_frame();
    gpu.wait();
    gpu.begin_frame();
    gpu.end_frame();
    const Statistics work = gpu.statistics() - before;
    EXPECT_THAT(ages, ::testing::Each(2));
    EXPECT_EQ(work.copies, count == 3 ? 3 : 0);
    EXPECT_EQ(work.dispatches, count == 3 ? 0 : 1);
    EXPECT_EQ(work.bytes_read_back, count * 4);
    EXPECT_EQ(work.rows_read_back, count);
    EXPECT_EQ(work.submissions, 1);
  }
}

}  // namespace throng::test
