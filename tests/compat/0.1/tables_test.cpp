#include <array>
#include <vector>

#include <throng/db/any_table.hpp>
#include <throng/db/compute.hpp>
#include <throng/db/database.hpp>
#include <throng/db/row_run.hpp>
#include <throng/db/table.hpp>
#include <throng/mirror/reader.hpp>
#include <throng/mirror/row.hpp>

#include "compat.hpp"

namespace compat::tables {
using namespace throng;

struct Lamp {
  float radius = 0;
  float age = 0;
};
THRONG_FIELDS(Lamp, radius, age);

struct Street {
  RowRun lamps;
};
THRONG_FIELDS(Street, lamps);

struct Tables : testing::Test {
  Context gpu{options()};
  Database db{gpu};
  Table<Lamp>& lamps = db.table<Lamp>("lamps", TableOptions{.page_rows = 64});
  std::array<Lamp, 2> two{{{1, 10}, {2, 20}}};
  std::array<Row, 2> rows{};
};

TEST_F(Tables, RowsAreAddedWrittenAndRemoved) {
  const Row lamp = lamps.add({.radius = 4});
  lamps.add(two, rows);
  const Row far = lamps.insert_at(1000, {.radius = 9});
  EXPECT_EQ(lamps.rows(), (std::vector{lamp, rows[0], rows[1], far}));
  EXPECT_EQ(lamps.row_at(1000), far);
  EXPECT_EQ(lamps.size(), 4u);

  lamps.set(lamp, {5, 6});
  lamps.patch(lamp, &Lamp::radius, lamps.get(lamp).age, &Lamp::age, 7.0f);
  lamps.set(rows, std::array{two[1], two[0]});
  lamps.patch(rows, &Lamp::age, std::array{3.0f, 4.0f});
  EXPECT_EQ(lamps.get(lamp, &Lamp::radius), 6);
  EXPECT_EQ(lamps.read_now(lamp).age, 7);
  std::vector<float> sums;
  lamps.each([&](Row /*row*/, const Lamp& value) { sums.push_back(value.radius + value.age); });
  EXPECT_EQ(sums, (std::vector<float>{13, 5, 5, 9}));

  lamps.remove(lamp);
  lamps.remove(rows);
  EXPECT_FALSE(lamps.contains(lamp));
  EXPECT_EQ(lamps.find(lamp), nullptr);
  EXPECT_EQ(lamps.find(far)->radius, 9);
  lamps.clear();
  EXPECT_EQ(failure_of([&] { (void)lamps.get(far); }), ErrorCode::stale_handle);
}

TEST_F(Tables, TryFormsReturnTheError) {
  const Row lamp = lamps.try_add({}).value();
  EXPECT_FALSE(lamps.try_insert_at(lamp.index, {}));
  EXPECT_EQ(lamps.try_add_run(two).value().count, 2u);
  EXPECT_TRUE(lamps.try_set(lamp, {1, 2}));
  EXPECT_TRUE(lamps.try_patch(lamp, &Lamp::age, 3.0f));
  EXPECT_EQ(lamps.get(lamp).age, 3);
  EXPECT_TRUE(lamps.try_remove(lamp));
  EXPECT_EQ(lamps.try_remove(lamp).error().code(), ErrorCode::stale_handle);
}

TEST_F(Tables, RunsGoWithTheirOwners) {
  Table<Street>& streets = db.table<Street>("streets");
  streets.own_runs(&Street::lamps, lamps);
  const RowRun run = lamps.add_run(two);
  const Row street = streets.add({run});
  lamps.set(run, std::array{two[1], two[0]});
  EXPECT_EQ(lamps.get(run.first).radius, 2);
  EXPECT_EQ(lamps.get(lamps.row_at(run, 1)).radius, 1);
  EXPECT_TRUE(streets.get(street).lamps == run);
  streets.remove(street);
  EXPECT_FALSE(lamps.contains(run));

  const RowRun zeros = lamps.add_run(100);
  EXPECT_EQ(lamps.size(), 100u);
  lamps.remove(zeros);
  EXPECT_EQ(lamps.size(), 0u);
}

TEST_F(Tables, ToolsNeedNoTypes) {
  AnyTable& any = db.table("lamps", schema_of<Lamp>());
  AnyTable& streets = db.table("streets", schema_of<Street>());
  EXPECT_EQ(db.tables(), (std::vector{&any, db.find_table("streets")}));
  EXPECT_EQ(db.find_table("roads"), nullptr);
  EXPECT_EQ(any.name(), "lamps");
  EXPECT_EQ(any.page_rows(), 64u);

  const Row lamp = any.add_bytes(bytes_of(two[0]));
  any.add_bytes(bytes_of(two), rows);
  EXPECT_EQ(any.insert_bytes_at(9, bytes_of(two[1])).index, 9u);
  any.patch_bytes(lamp, 4, bytes_of(8.0f));
  any.patch_bytes(rows, any.schema().range_of("age"), bytes_of(std::array{5.0f, 6.0f}));
  EXPECT_EQ(any.get_bytes(lamp).size(), 8u);
  EXPECT_EQ(lamps.get(lamp).age, 8);
  const TableMemory before = any.memory();
  EXPECT_TRUE(before.pages == 1 && before.cpu_ahead == 1 && before.gpu_ahead == 0);
  EXPECT_TRUE(before.cpu_bytes >= 4 * sizeof(Lamp) && before.gpu_bytes <= gpu.memory().budget_bytes);
  float age = 0;
  any.read_bytes_now(rows[1], 4, writable_bytes_of(age));
  EXPECT_EQ(age, 6);

  const RowRun run = any.add_run_bytes(bytes_of(two));
  any.set_bytes(run, bytes_of(std::array{two[1], two[1]}));
  EXPECT_EQ(lamps.get(run.first).age, 20);
  streets.own_runs_at(0, any);
  streets.remove(streets.add_bytes(bytes_of(run)));
  EXPECT_FALSE(any.contains(run));
}

TEST_F(Tables, ComputePassesRunOnLiveRows) {
  Table<Lamp>& bonuses = db.table<Lamp>("bonuses");
  Table<std::uint32_t>& counts = db.table<std::uint32_t>("counts");
  const Row lamp = lamps.add({});
  bonuses.add({.age = 100});
  const Row count = counts.add(0);

  Compute<float> ageing = db.compute(lamps, "row.age += twice(dt) + bonuses_get_age(self.index);", param<float>("dt"),
                                     reads(bonuses), Helpers{.code = "float twice(float x) { return 2 * x; }"});
  ageing.run(1);
  EXPECT_TRUE(ageing.try_run(2));
  db.compute(reads(lamps), "counts_atomic_add(0u, uint(row.age));", writes(counts)).run();
  AnyCompute adding = db.compute(ComputeOptions{.tables = {TableAccess{.table = &counts, .access = Access::write}},
                                                .parameters = {{"more", schema_of<std::uint32_t>()}},
                                                .helpers = "const uint one = 1u;",
                                                .body = "row.value += more + one;"});
  adding.run_bytes(std::array{bytes_of(3u)});
  EXPECT_EQ(counts.read_now(count), 210u);
  EXPECT_EQ(lamps.get(lamp).age, 0);
  lamps.pull();
  EXPECT_EQ(lamps.get(lamp).age, 206);

  Database strict(gpu, DatabaseOptions{.checked = true});
  Table<Lamp>& few = strict.table<Lamp>("few");
  few.add({});
  EXPECT_THROW(strict.compute(few, "row.age = few_get_age(5u);").run(), Error);
  EXPECT_NO_THROW(strict.check());
}

TEST_F(Tables, RequestsLandInALaterFrame) {
  lamps.add(two, rows);
  Lamp whole;
  std::array<float, 3> fields{};
  std::array<std::array<Lamp, 2>, 2> wholes{};
  std::array<std::array<float, 2>, 4> ages{};
  std::array<Row, 2> listed{};
  const ByteRange age{.offset = 4, .size = 4};

  static_assert(std::is_base_of_v<Readable, AnyTable>);
  Reader reader(gpu);
  const Request first = reader.request(lamps, rows[1], &whole);
  reader.request(lamps, rows[0], &Lamp::age, fields.data());
  reader.request_bytes(lamps, rows[1], age, writable_bytes_of(fields[1]));
  EXPECT_TRUE(reader.try_request(lamps, rows[1], &Lamp::radius, &fields[2]));
  const Request both = reader.request(lamps, rows, wholes[0]);
  reader.request_all(lamps, wholes[1], listed);
  reader.request(lamps, rows, &Lamp::age, ages[0]);
  reader.request_all(lamps, &Lamp::age, ages[1]);
  reader.request_bytes(lamps, rows, age, writable_bytes_of(ages[2]));
  reader.request_all_bytes(lamps, age, writable_bytes_of(ages[3]));
  EXPECT_EQ(reader.status(first), RequestStatus::pending);
  EXPECT_TRUE(first.count == 1 && both.count == 2);

  deliver(gpu);
  EXPECT_EQ(reader.status(both, 1), RequestStatus::delivered);
  EXPECT_EQ(whole.radius, 2);
  EXPECT_EQ(fields, (std::array<float, 3>{10, 20, 2}));
  for (const auto& answer : wholes) EXPECT_EQ(answer[1].age, 20);
  for (const auto& answer : ages) EXPECT_EQ(answer, (std::array<float, 2>{10, 20}));
  EXPECT_EQ(listed, rows);
  const Statistics& counted = gpu.statistics();
  EXPECT_EQ(counted.requests_delivered, 16u);
  EXPECT_TRUE(counted.rows_read_back >= 2 && counted.bytes_read_back >= 2 * sizeof(Lamp) && counted.rows_moved == 0);
  EXPECT_TRUE(counted.rows_uploaded >= 2 && counted.bookkeeping_bytes < 1u << 20 &&
              counted.waits <= counted.submissions);
}

TEST_F(Tables, RequestsCanComeToNothing) {
  lamps.add(two, rows);
  Lamp target;
  Reader reader(gpu);
  const Request early = reader.request(lamps, rows[0], &target);
  reader.cancel_all();
  const Request unwanted = reader.request(lamps, rows[0], &target);
  reader.cancel(unwanted);
  const Request late = reader.request(lamps, rows[1], &target);
  lamps.remove(rows[1]);
  deliver(gpu);
  EXPECT_EQ(reader.status(early), RequestStatus::cancelled);
  EXPECT_EQ(reader.status(unwanted), RequestStatus::cancelled);
  EXPECT_EQ(reader.status(late), RequestStatus::dropped);
  EXPECT_NE(reader.status(late), RequestStatus::stalled);
  EXPECT_EQ(target.radius, 0);
  const Statistics& counted = gpu.statistics();
  EXPECT_TRUE(counted.requests_cancelled == 2 && counted.requests_dropped == 1 && counted.requests_stalled == 0);
  deliver(gpu);
  EXPECT_EQ(reader.status(late), RequestStatus::expired);
}

}  // namespace compat::tables
