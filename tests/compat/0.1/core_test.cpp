#include <array>
#include <atomic>
#include <set>
#include <unordered_set>

#include <throng/core/bytes.hpp>
#include <throng/core/executor.hpp>
#include <throng/core/field.hpp>
#include <throng/core/fields.hpp>
#include <throng/core/function_ref.hpp>
#include <throng/core/handle.hpp>
#include <throng/core/result.hpp>
#include <throng/core/schema.hpp>
#include <throng/core/side.hpp>

#include "compat.hpp"

namespace compat::core {
using namespace throng;

enum class Mood : std::int32_t { calm = 1, angry = 5 };
THRONG_ENUM(Mood, calm, angry);

struct Shape {
  glm::vec3 corners[2];
  glm::quat turn;
};
THRONG_FIELDS(Shape, corners, turn);

struct Thing {
  Bool lit;
  Mood mood;
  Shape shape;
  double mass;
};
THRONG_FIELDS(Thing, lit, mood, shape, mass);

struct DoorTag {
  static constexpr std::string_view name = "Door";
};

TEST(Core, ResultsHoldAValueOrAnError) {
  const Error error(ErrorCode::not_found, "no door");
  Result<int> seven = 7;
  const Result<int> none = error;
  EXPECT_TRUE(static_cast<bool>(seven));
  EXPECT_EQ(seven.value(), 7);
  EXPECT_EQ(Result<int>(8).value(), 8);
  EXPECT_STREQ(none.error().what(), "no door");
  EXPECT_EQ(failure_of([&] { (void)none.value(); }), ErrorCode::not_found);

  const Result<> done;
  const Result<> failed = error;
  EXPECT_TRUE(static_cast<bool>(done));
  EXPECT_EQ(failed.error().code(), ErrorCode::not_found);
  EXPECT_THROW(failed.value(), std::runtime_error);
}

TEST(Core, ErrorCodesDiffer) {
  const std::set codes{
      ErrorCode::invalid_argument, ErrorCode::invalid_state,  ErrorCode::out_of_range,   ErrorCode::stale_handle,
      ErrorCode::not_found,        ErrorCode::limit_exceeded, ErrorCode::out_of_memory,  ErrorCode::io,
      ErrorCode::bad_file,         ErrorCode::unsupported,    ErrorCode::compile_failed, ErrorCode::device_lost,
      ErrorCode::system_failed};
  EXPECT_EQ(codes.size(), 13u);
}

TEST(Core, SmallValues) {
  std::uint32_t word = 0;
  writable_bytes_of(word)[1] = std::byte{2};
  EXPECT_EQ(word, 512u);
  EXPECT_EQ(bytes_of(word).size(), 4u);
  EXPECT_TRUE(static_cast<bool>(Bool(true)));
  EXPECT_EQ(on_cpu, Side::cpu);
  EXPECT_EQ(on_gpu, Side::gpu);

  const Handle<DoorTag> door{.index = 3, .generation = 1};
  EXPECT_TRUE(static_cast<bool>(door));
  EXPECT_FALSE(static_cast<bool>(Handle<DoorTag>{}));
  EXPECT_TRUE((door <=> Handle<DoorTag>{4, 1}) < 0);
  EXPECT_TRUE(std::unordered_set{door}.contains(door));
  EXPECT_EQ(schema_of<Handle<DoorTag>>(), Schema::handle("Door"));
}

TEST(Core, ExecutorsRunEachTaskOnce) {
  struct Backwards final : Executor {
    void run(std::uint32_t count, FunctionRef<void(std::uint32_t)> task) override {
      while (count > 0) task(--count);
    }
  };
  for (const auto& executor : {make_executor(), make_executor(0), std::shared_ptr<Executor>(new Backwards)}) {
    std::atomic<std::uint32_t> sum = 0;
    const auto add = [&](std::uint32_t i) { sum += i; };
    executor->run(100, FunctionRef<void(std::uint32_t)>(add));
    EXPECT_EQ(sum, 4950u);
  }
}

TEST(Core, FieldsNameNestedParts) {
  const Field<Thing, float> y = field(&Thing::shape, &Shape::corners, 1, 1);
  EXPECT_EQ(y.offset, 24u);
  EXPECT_EQ(field(&Thing::mood).offset, 4u);
  static_assert(FieldOf<decltype(&Thing::mass), Thing> && std::is_same_v<FieldType<decltype(&Thing::mass)>, double>);
  static_assert(Described<Thing> && !Described<bool>);
}

TEST(Core, SchemasDescribeDeclaredTypes) {
  const Schema thing = schema_of<Thing>();
  EXPECT_EQ(thing.kind(), Schema::Kind::structure);
  EXPECT_EQ(thing.name(), "Thing");
  EXPECT_EQ(thing.size(), sizeof(Thing));
  EXPECT_EQ(thing.alignment(), alignof(Thing));
  const Schema::Member& mood = thing.members()[1];
  EXPECT_EQ(mood.name, "mood");
  EXPECT_EQ(mood.offset, 4u);
  EXPECT_EQ(mood.type.kind(), Schema::Kind::enumeration);
  EXPECT_TRUE((mood.type.enumerators()[1] == Schema::Enumerator{.name = "angry", .value = 5}));
  const ByteRange y = thing.range_of("shape.corners[1].y");
  EXPECT_EQ(y.offset, 24u);
  EXPECT_EQ(y.size, 4u);
  EXPECT_EQ(failure_of([&] { (void)thing.range_of("colour"); }), ErrorCode::not_found);
}

TEST(Core, SchemasAreBuiltAtRunTime) {
  const Schema corners = Schema::array(Schema::vector(Scalar::float32, 3), 2);
  const Schema shape = Schema::structure("Shape", {{"corners", corners}, {"turn", Schema::quaternion()}});
  const Schema thing =
      Schema::structure("Thing",
                        {{"lit", Schema::scalar(Scalar::boolean), 0},
                         {"mood", Schema::enumeration("Mood", Scalar::int32, {{"calm", 1}, {"angry", 5}}), 4},
                         {"shape", shape, 8},
                         {"mass", Schema::scalar(Scalar::float64), 48}},
                        56, 8);
  EXPECT_TRUE(thing == schema_of<Thing>());
  EXPECT_NE(thing.difference(shape), "");
  EXPECT_EQ(corners.count(), 2u);
  EXPECT_EQ(corners.kind(), Schema::Kind::array);
  EXPECT_EQ(corners.element().kind(), Schema::Kind::vector);
  EXPECT_EQ(Schema::matrix(Scalar::float32, 4, 3), schema_of<glm::mat4x3>());
  EXPECT_EQ(schema_of<glm::mat4>().kind(), Schema::Kind::matrix);
  EXPECT_EQ(schema_of<glm::quat>().kind(), Schema::Kind::quaternion);
  EXPECT_EQ(Schema::handle("Door").kind(), Schema::Kind::handle);
  EXPECT_EQ(schema_of<float>().kind(), Schema::Kind::scalar);
  EXPECT_EQ(schema_of<std::uint32_t>().scalar_type(), Scalar::uint32);
  EXPECT_EQ(schema_of<std::int64_t>().scalar_type(), Scalar::int64);
  EXPECT_EQ(schema_of<std::uint64_t>().scalar_type(), Scalar::uint64);
  EXPECT_EQ(Schema::array(schema_of<float>(), Schema::max_size / 4).size(), Schema::max_size);
}

}  // namespace compat::core
