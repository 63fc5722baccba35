#include "throng/core/schema.hpp"

#include <glm/glm.hpp>
#include <gmock/gmock.h>

#include "throng/core/field.hpp"
#include "throng/core/fields.hpp"

#include "support/errors.hpp"

namespace elsewhere {
struct Qualified {
  float value;
};
}  // namespace elsewhere
THRONG_FIELDS(elsewhere::Qualified, value);

namespace throng::test {
namespace {

using ::testing::HasSubstr;

enum class Mood : std::int32_t { calm = -1, angry = 7 };
THRONG_ENUM(Mood, calm, angry);

struct Stamp {
  double time;
  std::uint32_t frame;
};
THRONG_FIELDS(Stamp, time, frame);

struct Everything {
  float weight = 1;
  Stamp stamp;
  Bool awake;
  Mood mood;
  glm::vec3 corners[3];
  glm::quat turn;
  glm::mat4x3 place;
  std::array<std::int64_t, 2> totals;
};
THRONG_FIELDS(Everything, stamp, weight, awake, mood, corners, turn, place, totals);

struct Constructed {
  explicit Constructed(float both) : a(both), b(both) {}
  float a;
  double b;
};
THRONG_FIELDS(Constructed, a, b);

Schema f32() { return Schema::scalar(Scalar::float32); }

}  // namespace

TEST(Schema, HasTheCompilersLayoutInOffsetOrder) {
  const Schema schema = schema_of<Everything>();
  EXPECT_EQ(schema.name(), "Everything");
  EXPECT_EQ(schema.size(), sizeof(Everything));
  std::vector<std::string> seen;
  for (const auto& member : schema.members()) {
    seen.push_back(member.type.name() + " " + member.name + "@" + std::to_string(member.offset));
  }
  EXPECT_THAT(seen,
              ::testing::ElementsAre("float weight@0", "Stamp stamp@8", "bool awake@24", "Mood mood@28",
                                     "vec3[3] corners@32", "quat turn@68", "mat4x3 place@84", "int64_t[2] totals@136"));
}

TEST(Schema, KnowsTypesByTheirDeclaredNames) {
  EXPECT_EQ(schema_of<elsewhere::Qualified>().name(), "elsewhere::Qualified");
  EXPECT_EQ(schema_of<Constructed>().size(), 16);
  const Schema mood = schema_of<Mood>();
  EXPECT_THAT(mood.enumerators(),
              ::testing::ElementsAre(Schema::Enumerator{"calm", -1}, Schema::Enumerator{"angry", 7}));
}

TEST(Schema, BuiltAtRunTimeEqualsTheDeclaredOne) {
  const Schema built = Schema::structure(
      "Stamp", {{"time", Schema::scalar(Scalar::float64)}, {"frame", Schema::scalar(Scalar::uint32)}});
  EXPECT_EQ(built.size(), 16);
  EXPECT_TRUE(built == schema_of<Stamp>());
}

TEST(Schema, FindsNestedPartsByPath) {
  const Schema schema = schema_of<Everything>();
  EXPECT_EQ(schema.range_of("stamp.frame").offset, 16);
  EXPECT_EQ(schema.range_of("corners[2].y").offset, 60);
  EXPECT_EQ(schema.range_of("corners[2]").size, 12);
  EXPECT_EQ(schema.range_of("turn.w").offset, 80);
  EXPECT_EQ(schema.range_of("place[3][1]").offset, 124);
  for (const char* path : {"nose", "corners[3]", "corners[-1]", "corners[]", "corners[0].w", "weight.x", "stamp."}) {
    EXPECT_TRUE(fails([&] { (void)schema.range_of(path); }, ErrorCode::not_found, {"Everything", path})) << path;
  }
}

TEST(Schema, SaysHowTwoLayoutsDiffer) {
  const Schema base = Schema::structure("P", {{"a", f32()}, {"b", f32()}});
  const auto against = [&](std::vector<Schema::Member> members) {
    return base.difference(Schema::structure("P", std::move(members)));
  };
  EXPECT_THAT(against({{"a", f32()}}), HasSubstr("P::b is missing"));
  EXPECT_THAT(against({{"a", f32()}, {"b", f32()}, {"c", f32()}}), HasSubstr("P::c is new"));
  EXPECT_THAT(against({{"b", f32()}, {"a", f32()}}), HasSubstr("P::b is at byte 0, not 4"));
  EXPECT_THAT(against({{"a", f32()}, {"b", Schema::scalar(Scalar::int32)}}), HasSubstr("it is int, not float"));
}

TEST(Schema, RefusesImpossibleTypes) {
  const auto invalid = ErrorCode::invalid_argument;
  EXPECT_TRUE(fails([] { (void)Schema::vector(Scalar::float32, 5); }, invalid, {"not 5"}));
  EXPECT_TRUE(fails([] { (void)Schema::matrix(Scalar::int32, 3, 3); }, invalid));
  EXPECT_TRUE(fails([] { (void)Schema::array(f32(), 0); }, invalid, {"no elements"}));
  EXPECT_TRUE(fails([] { (void)Schema::array(f32(), 1u << 30); }, ErrorCode::limit_exceeded, {"4294967296"}));
  EXPECT_TRUE(fails([] { (void)Schema::structure("S", {}); }, invalid, {"S has no fields"}));
  EXPECT_TRUE(fails([] { (void)Schema::structure("S", {{"a", f32()}, {"a", f32()}}); }, invalid, {"'a' twice"}));
  EXPECT_TRUE(fails([] { (void)Schema::structure("S", {{"a", f32(), 2}}, 8, 4); }, invalid, {"S::a"}));
  EXPECT_TRUE(fails([] { (void)Schema::structure("S", {{"a", f32(), 8}}, 8, 4); }, invalid, {"S::a"}));
  EXPECT_TRUE(fails([] { (void)Schema::enumeration("E", Scalar::uint32, {{"a", -1}}); }, ErrorCode::out_of_range));
}

TEST(Field, NamesNestedMembersAndElements) {
  EXPECT_EQ(field(&Everything::stamp, &Stamp::frame).offset, 16);
  EXPECT_EQ(field(&Everything::corners, 2, 1).offset, 60);
  EXPECT_EQ(field(&Everything::totals, 1).offset, 144);
  EXPECT_TRUE(fails([] { (void)field(&Everything::corners, 3); }, ErrorCode::out_of_range, {"element 3", "of 3"}));
}

}  // namespace throng::test
