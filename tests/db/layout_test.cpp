#include <glm/glm.hpp>

#include "db/fixture.hpp"

namespace throng::test {
namespace {

enum class Phase : std::int32_t { dawn = -2, dusk = 9 };
THRONG_ENUM(Phase, dawn, dusk);

struct Wide {
  double real;
  std::uint32_t tail;
};
THRONG_FIELDS(Wide, real, tail);

struct alignas(16) Padded {
  float one;
};
THRONG_FIELDS(Padded, one);

struct Mixed {
  float first;
  Wide wide;
  std::int32_t after;
  Wide pair[2];
  Bool flag;
  Phase phase;
  Padded padded;
  glm::vec3 points[2];
  glm::quat turn;
  glm::mat3 basis;
  glm::mat4x3 place;
  glm::uvec2 cell;
  std::int64_t big;
  float grid[2][3];
};
THRONG_FIELDS(Mixed, first, wide, after, pair, flag, phase, padded, points, turn, basis, place, cell, big, grid);

struct Awkward {
  float in;
  float sample;
  float buffer;
  float row;
  float vec3;
};
THRONG_FIELDS(Awkward, in, sample, buffer, row, vec3);

void expect_filled(const Mixed& value) {
  EXPECT_EQ(value.first, 1);
  EXPECT_EQ(value.wide.real, 2.5);
  EXPECT_EQ(value.wide.tail, 3);
  EXPECT_EQ(value.after, -4);
  EXPECT_EQ(value.pair[1].real, 5);
  EXPECT_EQ(value.pair[1].tail, 6);
  EXPECT_TRUE(value.flag);
  EXPECT_EQ(value.phase, Phase::dawn);
  EXPECT_EQ(value.padded.one, 7);
  EXPECT_EQ(value.points[1], glm::vec3(8, 9, 10));
  EXPECT_EQ(value.turn, glm::quat(14, 11, 12, 13));
  EXPECT_EQ(value.basis[2], glm::vec3(15, 16, 17));
  EXPECT_EQ(value.place[3], glm::vec3(18, 19, 20));
  EXPECT_EQ(value.cell, glm::uvec2(21, 22));
  EXPECT_EQ(value.big, -(std::int64_t{1} << 40));
  EXPECT_EQ(value.grid[1][2], 23);
}

using Layout = DbTest;

}  // namespace

TEST_F(Layout, EveryKindOfFieldIsWhereCppPutsIt) {
  auto& mixed = db.table<Mixed>("mixed");
  mixed.add({});
  const Row filled = mixed.add({});
  db.compute(mixed, R"(
      row.first = 1; row.wide.real = 2.5lf; mixed_set_wide_tail(self, 3u); row.after = -4;
      row.pair[1].real = 5; row.pair[1].tail = 6; row.flag = true; row.phase = Phase_dawn; row.padded.one = 7;
      mixed_set_points(self, 1u, vec3(8, 9, 10)); row.turn = quat(11, 12, 13, 14); row.basis[2] = vec3(15, 16, 17);
      row.place[3] = vec3(18, 19, 20); row.cell.x = 21; mixed_atomic_add_cell(self, 1u, 22u);
      mixed_atomic_add_big(self, -(1l << 40)); row.grid[1][2] = 23;)")
      .run();
  expect_filled(mixed.read_now(filled));

  auto& copies = db.table<Mixed>("copies");
  copies.add({});
  const Row copy = copies.add({});
  db.compute(copies, "copies_set(self, mixed_get(self.index));", reads(mixed)).run();
  expect_filled(copies.read_now(copy));
}

TEST_F(Layout, ParametersHaveCppsLayoutToo) {
  auto& wides = db.table<Wide>("wides");
  const Row row = wides.add({});
  db.compute(wides, "if (on) { row.real = wide.real + after; row.tail = wide.tail + uint(phase); }", param<Bool>("on"),
             param<Wide>("wide"), param<float>("after"), param<Phase>("phase"))
      .run(true, {1.5, 10}, 2, Phase::dusk);
  EXPECT_EQ(wides.read_now(row).real, 3.5);
  EXPECT_EQ(wides.read_now(row).tail, 19);
}

TEST_F(Layout, NamesThatGlslReservesGetAnUnderscore) {
  auto& table = db.table<Awkward>("buffer");
  auto& odd = db.table<float>("2nd table; ü }");
  odd.add(100);
  const Row row = table.add({1, 2, 3, 4, 5});
  db.compute(table,
             "row.in_ = row.sample_ + buffer_get_buffer(self) + row.row + row.vec3_ + out_ + n_2nd_table_get(0u);",
             param<float>("out"), reads(odd))
      .run(6);
  EXPECT_EQ(table.read_now(row).in, 120);
}

TEST_F(Layout, OnlyTheNamesOfBuiltInTypesChangeAndNotThoseThatResembleThem) {
  std::vector<Schema::Member> members;
  for (const char* name : {"t", "interp_t", "textureBufferIndex", "image2DId", "int64_t", "float16_t",
                           "usampler2DMSArray", "sampler2DRectShadow", "imageBuffer", "subpassInputMS"}) {
    members.push_back({name, schema_of<float>()});
  }
  AnyTable& table = db.table("intersections", Schema::structure("Hit", members));
  const Row row = table.add_bytes(bytes_of(std::array<float, 10>{0, 1, 2, 4, 8, 16, 32, 64, 128, 256}));
  db.compute(table, R"(
      intersections_set_t(self, row.interp_t + row.textureBufferIndex + row.image2DId + row.int64_t_ + row.float16_t_ +
          row.usampler2DMSArray_ + row.sampler2DRectShadow_ + row.imageBuffer_ + row.subpassInputMS_);)")
      .run();
  float sum = 0;
  table.read_bytes_now(row, 0, writable_bytes_of(sum));
  EXPECT_EQ(sum, 511);
}

TEST_F(Layout, TwoTypesOfOneNameCannotShareAShader) {
  AnyTable& other = db.table("other", Schema::structure("Light", {{"watts", Schema::scalar(Scalar::float32)}}));
  EXPECT_TRUE(fails([&] { (void)db.compute(lights, "", reads(other)); }, ErrorCode::invalid_argument,
                    {"two types are called Light"}));
}

}  // namespace throng::test
