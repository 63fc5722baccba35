#include <glm/glm.hpp>
#include <gmock/gmock.h>

#include "throng/gpu/pipeline.hpp"
#include "throng/mirror/transfer.hpp"

#include "db/fixture.hpp"

namespace throng::test {
namespace {

struct Tally {
  std::uint32_t count = 0;
  std::int32_t least = 0;
  float sum = 0;
  std::uint32_t bins[4] = {};
};
THRONG_FIELDS(Tally, count, least, sum, bins);

struct Link {
  Row light;
  RowRun lights;
  float seen = -1;
};
THRONG_FIELDS(Link, light, lights, seen);

using ComputePass = DbTest;

}  // namespace

TEST_F(ComputePass, RunsOnLiveRowsOnlyAndInProgramOrder) {
  const auto rows = add_lights(200);
  lights.remove(rows[70]);
  auto grow = db.compute(lights, "row.age += row.radius * dt;", param<float>("dt"));
  grow.run(2);
  lights.patch(rows[5], &Light::radius, 100);
  grow.run(1);
  lights.patch(rows[5], &Light::radius, 1000);
  const Row late = lights.add({.radius = 9});
  EXPECT_EQ(lights.read_now(rows[5]).age, 110);
  EXPECT_EQ(lights.read_now(rows[199]).age, 597);
  EXPECT_EQ(lights.read_now(late).age, 0);
}

TEST_F(ComputePass, SeesItsOwnHandleAndSparseRows) {
  auto& handles = db.table<Row>("handles");
  const Row near = handles.insert_at(3, {});
  const Row far = handles.insert_at(2'000'000'000, {});
  db.compute(handles, "row.value = self;").run();
  EXPECT_EQ(handles.read_now(near), near);
  EXPECT_EQ(handles.read_now(far), far);
}

TEST_F(ComputePass, AtomicsReachAnotherTable) {
  add_lights(1000);
  auto& tallies = db.table<Tally>("tallies");
  const Row tally = tallies.add({});
  db.compute(reads(lights), R"(
      tallies_atomic_add_count(tally, 1u);
      tallies_atomic_min_least(tally, -int(row.radius));
      if (self.index % 5u < 4u) tallies_atomic_add_bins(tally, self.index % 5u, 2u);)",
             writes(tallies), param<Row>("tally"))
      .run(tally);
  const Tally result = tallies.read_now(tally);
  EXPECT_EQ(result.count, 1000);
  EXPECT_EQ(result.least, -999);
  EXPECT_THAT(result.bins, ::testing::Each(400));
}

TEST_F(ComputePass, WalksLiveRowsInOrderAcrossGaps) {
  for (const unsigned index : {70000, 5, 63, 64, 31, 32, 9000}) lights.insert_at(index, {.radius = 1});
  auto& orders = db.table<std::array<std::uint32_t, 12>>("orders");
  const Row order = orders.add({});
  db.compute(orders, R"(
      uint n = 0;
      for (uint i = lights_first(); i != no_row; i = lights_next(i)) row.value[n++] = i;
      row.value[8] = lights_size();
      row.value[9] = lights_page_size(0);
      row.value[10] = lights_page_size(2);
      row.value[11] = uint(lights_contains(63u)) + 2 * uint(lights_contains(62u));)",
             reads(lights))
      .run();
  EXPECT_THAT(orders.read_now(order), ::testing::ElementsAre(5, 31, 32, 63, 64, 9000, 70000, 0, 7, 4, 0, 1));
}

TEST_F(ComputePass, FollowsReferencesAndRunsButNeverToTheNextOwner) {
  const Row first = lights.add({.radius = 7});
  const Row gone = lights.add({.radius = 8});
  lights.remove(gone);
  lights.add({.radius = 9});
  const RowRun run = lights.add_run(std::vector<Light>(100, {.radius = 10}));
  const RowRun old_run = lights.add_run(std::vector<Light>(3, {.radius = 1000}));
  lights.remove(old_run);
  lights.add_run(std::vector<Light>(3, {.radius = 2000}));

  auto& links = db.table<Link>("links");
  const Row cases[] = {links.add({first, run}), links.add({gone, old_run}), links.add({})};
  db.compute(links, R"(
      row.seen = lights_contains(row.light) ? lights_get(row.light).radius : 0.0;
      if (!lights_contains(row.lights)) return;
      for (uint i = 0; i < row.lights.count; ++i) row.seen += lights_get_radius(lights_row_at(row.lights, i));)",
             reads(lights))
      .run();
  EXPECT_EQ(links.read_now(cases[0]).seen, 1007);
  EXPECT_EQ(links.read_now(cases[1]).seen, 0);
  EXPECT_EQ(links.read_now(cases[2]).seen, 0) << "the null row is not row 0";
}

TEST_F(ComputePass, IsRefusedOnceItsDatabaseIsGone) {
  auto pass = [&] {
    Database brief(gpu);
    return brief.compute(brief.table<Light>("sparks"), "row.age = 1;");
  }();
  EXPECT_TRUE(fails([&] { pass.run(); }, ErrorCode::invalid_state, {"table 'sparks'", "database has been destroyed"}));
}

TEST_F(ComputePass, ErrorsPointToTheUsersOwnLine) {
  EXPECT_TRUE(fails([&] { (void)db.compute(lights, "row.age = 1;\n  row.agee = 2;"); }, ErrorCode::compile_failed,
                    {"table 'lights'", "body:2:", "'agee'", "\n    row.agee = 2;"}));
  EXPECT_TRUE(fails([&] { (void)db.compute(lights, "", Helpers{"\n\nfloat f() { return nope; }"}); },
                    ErrorCode::compile_failed, {"helpers:3:", "return nope;"}));
}

TEST_F(ComputePass, CannotWriteWhatItOnlyReads) {
  auto& tallies = db.table<Tally>("tallies");
  EXPECT_TRUE(fails([&] { (void)db.compute(reads(lights), "row.age = 1;"); }, ErrorCode::compile_failed, {"body:1:"}));
  EXPECT_TRUE(fails([&] { (void)db.compute(tallies, "lights_set_age(0u, 1.0);", reads(lights)); },
                    ErrorCode::compile_failed, {"lights_set_age"}));
}

TEST_F(ComputePass, TakesHelpersAndMoreParametersThanPushConstantsHold) {
  const Row row = lights.add({.position = {1, 2, 3}});
  auto move = db.compute(lights, "row.position = apply(a * b, row.position) + c;", param<glm::mat4>("a"),
                         Helpers{"vec3 apply(mat4 m, vec3 p) { return (m * vec4(p, 1)).xyz; }"}, param<glm::mat4>("b"),
                         param<float>("c"));
  move.run(glm::mat4(2), glm::mat4(3), 1);
  move.run(glm::mat4(1), glm::mat4(1), 100);
  EXPECT_EQ(lights.read_now(row).position, glm::vec3(107, 113, 119));
}

TEST_F(ComputePass, EachRowPicksItsOwnElementOfAParameter) {
  const auto rows = add_lights(12);
  db.compute(lights, "const int i = int(row.radius); row.age = speeds[i / 3][i % 3]; row.colour = turn[i % 3];",
             param<std::array<std::array<float, 3>, 4>>("speeds"), param<glm::mat3>("turn"))
      .run({{{0, 10, 20}, {30, 40, 50}, {60, 70, 80}, {90, 100, 110}}}, glm::mat3(1, 1, 1, 2, 2, 2, 3, 3, 3));
  for (int i = 0; i < 12; ++i) {
    EXPECT_EQ(lights.get(rows[i]).age, 10 * i);
    EXPECT_EQ(lights.get(rows[i]).colour, glm::vec3(i % 3 + 1));
  }
}

TEST_F(ComputePass, TakesTextAsWindowsSavesIt) {
  const Row row = lights.add({.position = {1, 2, 3}});
  db.compute(lights, "\xEF\xBB\xBFrow.position *= two;\r\n", Helpers{"\xEF\xBB\xBF#define two 2.0\r\n"}).run();
  EXPECT_EQ(lights.read_now(row).position, glm::vec3(2, 4, 6));
}

TEST_F(ComputePass, DescribedAtRunTimeChecksItsArguments) {
  const Schema real = Schema::scalar(Scalar::float32);
  AnyTable& cells = db.table("cells", Schema::structure("Cell", {{"heat", real}, {"flow", Schema::array(real, 2)}}));
  const Row cell = cells.add_bytes(bytes_of(glm::vec3(1, 2, 3)));
  AnyCompute warm = db.compute({.tables = {writes(cells)}, .parameters = {{"by", real}}, .body = "row.flow[1] += by;"});
  const float by = 10;
  warm.run_bytes(std::array{bytes_of(by)});
  float flow = 0;
  cells.read_bytes_now(cell, cells.schema().range_of("flow[1]").offset, writable_bytes_of(flow));
  EXPECT_EQ(flow, 13);
  EXPECT_TRUE(fails([&] { warm.run_bytes({}); }, ErrorCode::invalid_argument, {"1 arguments, not 0"}));
  EXPECT_TRUE(
      fails([&] { warm.run_bytes(std::array{bytes_of(cell)}); }, ErrorCode::invalid_argument, {"'by' takes 4"}));
  Database other{gpu};
  EXPECT_TRUE(fails([&] { (void)other.compute(cells, ""); }, ErrorCode::invalid_argument, {"another database"}));
}

TEST_F(ComputePass, AShaderOfOnesOwnUsesTheAccessorsOfSeveralTables) {
  add_lights(100);
  auto& tallies = db.table<Tally>("tallies");
  const Row tally = tallies.add({});
  const std::string source = "#version 460\nlayout(push_constant) uniform P { uvec2 a; uvec2 b; };\n" +
                             lights.glsl({.address = "a"}) + tallies.glsl({.address = "b", .access = Access::write}) +
                             "void main() { tallies_set_sum(0u, lights_get_radius(99u)); }";
  const Pipeline pipeline(gpu, {.spirv = shader_compiler(gpu).compile({.text = source})});
  const DeviceAddress addresses[] = {lights.address(), tallies.address()};
  const Use uses[] = {lights.use(Access::read), tallies.use(Access::write)};
  pipeline.dispatch({.groups = 1, .push = bytes_of(addresses), .uses = uses});
  tallies.pull();
  EXPECT_EQ(tallies.get(tally).sum, 99);
}

}  // namespace throng::test
