// Components with `bool`s and 8- and 16-bit integers, on the CPU.

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include <glm/ext/vector_bool3.hpp>
#include <glm/ext/vector_int2_sized.hpp>

#include "ecs/fixture.hpp"
#include "ecs/snapshot/container.hpp"

namespace throng::test {
namespace {

struct Awake {
  bool yes = false;
};
THRONG_FIELDS(Awake, yes);

enum class Stance : std::int8_t { prone = -1, upright = 5 };
THRONG_ENUM(Stance, prone, upright);

struct Recruit {
  std::uint8_t team = 0;
  std::int16_t hp = 0;
  glm::bvec3 seen{false};
  Stance stance = Stance::upright;
  char name[3] = {};
  glm::i16vec2 cell{0};
  float x = 0;
};
THRONG_FIELDS(Recruit, team, hp, seen, stance, name, cell, x);

/// What a resource of one number loads as when its type has changed.
template <class To, class From>
Result<To> migrated_number(From value) {
  const auto holder = [](World& world, const Schema& number) {
    return world.component(Schema::structure("Holder", {{"number", number}}));
  };
  World source;
  source.set_resource_bytes(holder(source, schema_of<From>()), bytes_of(value));
  World world;
  const ComponentId id = holder(world, schema_of<To>());
  return detail::attempt([&] {
    world.load(source.save());
    To now{};
    std::ranges::copy(world.resource_bytes(id), writable_bytes_of(now).begin());
    return now;
  });
}

}  // namespace

TEST(NarrowFields, HaveTheLayoutThatCppGivesThem) {
  const Schema recruit = schema_of<Recruit>();
  EXPECT_EQ(schema_of<Awake>(), Schema::structure("Awake", {{"yes", Schema::scalar(Scalar::bool8)}}));
  EXPECT_EQ(schema_of<Awake>().size(), 1);
  EXPECT_EQ(recruit.range_of("seen.z").offset, 6);
  EXPECT_EQ(recruit.range_of("cell.y").offset, 14);
  EXPECT_EQ(recruit.range_of("cell.y").size, 2);
  EXPECT_EQ(Schema::structure("Recruit", {recruit.members().begin(), recruit.members().end()}), recruit);
  EXPECT_TRUE(recruit.has_narrow_numbers());
  EXPECT_FALSE(schema_of<A>().has_narrow_numbers());
  EXPECT_NE(schema_of<bool>(), schema_of<Bool>());
  EXPECT_TRUE(fails([] { (void)Schema::enumeration("E", Scalar::int8, {{"a", 128}}); }, ErrorCode::out_of_range));
  EXPECT_TRUE(fails([] { (void)Schema::enumeration("E", Scalar::uint16, {{"a", -1}}); }, ErrorCode::out_of_range));
}

TEST(NarrowFields, SurviveASnapshotAndHashWithoutTheirPadding) {
  const Recruit recruit{200, -300, {true, false, true}, Stance::prone, {'A', 'l'}, {-1, 2}, 0.5f};
  World source;
  const Entity entity = source.spawn(recruit, Awake{true}, Stance::prone);
  const std::uint64_t hash = source.hash();
  source.patch_bytes(entity, source.component<Recruit>(), 1, bytes_of(std::uint8_t{0x77}));
  EXPECT_EQ(source.hash(), hash);
  World world;
  world.load(source.save());
  EXPECT_EQ(world.hash(), hash);
  EXPECT_EQ(world.get<Recruit>(entity).hp, -300);
  EXPECT_EQ(world.get<Recruit>(entity).seen, recruit.seen);
  EXPECT_EQ(world.get<Stance>(entity), Stance::prone);
  world.set(entity, Awake{false});
  EXPECT_NE(world.hash(), hash);
}

TEST(NarrowFields, MigrateBetweenWidthsUnlessTheValueDoesNotFit) {
  EXPECT_EQ(migrated_number<std::int8_t>(-128).value(), -128);
  EXPECT_EQ(migrated_number<std::int64_t>(std::int8_t{-5}).value(), -5);
  EXPECT_EQ(migrated_number<std::uint16_t>(65535.0f).value(), 65535);
  EXPECT_TRUE(migrated_number<bool>(Bool(true)).value());
  EXPECT_TRUE(migrated_number<Bool>(true).value());
  EXPECT_TRUE(fails([] { (void)migrated_number<std::uint8_t>(256).value(); }, ErrorCode::unsupported,
                    {"Holder.number is 256, which uint8_t cannot hold"}));
  EXPECT_FALSE(migrated_number<std::uint16_t>(std::int8_t{-1}));
  EXPECT_FALSE(migrated_number<std::int16_t>(32768.0));
  EXPECT_FALSE(migrated_number<bool>(std::uint8_t{2}));
}

TEST(NarrowFields, FlagsMigrateByNameFromTheSignBitOfAByte) {
  World source;
  const Schema before = Schema::enumeration("Kit", Scalar::int8, {{"rope", 1}, {"lamp", -128}});
  source.set_resource_bytes(source.component(before), bytes_of(std::int8_t{-127}));
  World world;
  const ComponentId kit = world.component(Schema::enumeration("Kit", Scalar::uint16, {{"rope", 256}, {"lamp", 2}}));
  world.load(source.save());
  EXPECT_TRUE(std::ranges::equal(world.resource_bytes(kit), bytes_of(std::uint16_t{258})));
}

TEST(NarrowFields, ABoolThatIsNeitherZeroNorOneLoadsAsTrue) {
  World source;
  const Entity entity = source.spawn(Recruit{.team = 0xAB, .hp = 0x1234, .seen = {false, true, false}});
  std::vector<std::byte> snapshot = source.save();
  const std::array<std::uint8_t, 6> start{0xAB, 0, 0x34, 0x12, 0, 1};
  const auto found = std::ranges::search(snapshot, bytes_of(start));
  ASSERT_FALSE(found.empty());
  found.back() = std::byte{0x42};
  detail::ecs::seal_snapshot(snapshot);
  World world;
  world.load(snapshot);
  EXPECT_EQ(world.get_bytes(entity, world.component<Recruit>())[5], std::byte{1});
  EXPECT_EQ(world.hash(), source.hash());
}

TEST(NarrowFields, AnIndexTellsKeysApartByEachByte) {
  World world;
  const auto index = world.add_index<Awake, Recruit>("recruits");
  const std::vector<Recruit> recruits{
      {}, {.team = 1}, {.hp = 256}, {.seen = {false, false, true}}, {.name = {0, 0, 'z'}}, {.x = 1}};
  for (const Recruit& recruit : recruits) {
    for (const bool awake : {false, true}) {
      const Entity entity = world.spawn(recruit, Awake{awake});
      const auto found = index.find(Awake{awake}, recruit);
      ASSERT_EQ(found.size(), 1);
      EXPECT_EQ(found[0], entity);
    }
  }
}

}  // namespace throng::test
