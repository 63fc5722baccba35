#include "ecs/fixture.hpp"
#include "ecs/schema/serialisation.hpp"
#include "ecs/snapshot/container.hpp"
#include "support/scratch_folder.hpp"

namespace throng::test {
namespace {

namespace older {
enum class Mood { calm, angry };
THRONG_ENUM(Mood, calm, angry);
struct Unit {
  int health = 0;
  glm::vec2 place;
  Mood mood = Mood::calm;
  std::int64_t dropped = 0;
};
THRONG_FIELDS(Unit, health, place, mood, dropped);
}  // namespace older

namespace newer {
enum class Mood { asleep, calm, angry };
THRONG_ENUM(Mood, asleep, calm, angry);
struct Unit {
  Mood mood = Mood::asleep;
  float armour = 2.5f;
  glm::vec3 place{9, 9, 9};
  std::uint64_t health = 0;
};
THRONG_FIELDS(Unit, mood, armour, place, health);
}  // namespace newer

/// What tests/stored/format1/sample.world holds.
World sample_world() {
  World world;
  world.add_reference<Parent>({OnTargetDestroyed::destroy_holder});
  const Entity chief = world.spawn(older::Unit{70, {1, 2}, older::Mood::angry, 5}, Name{"chief"});
  const Entity gone = world.spawn();
  const Entity late = world.spawn(A{2}, Frozen{});
  world.spawn(A{3}, Parent{chief});
  world.add(late, Parent{chief});
  world.destroy(gone);
  world.set_resource(B{11});
  return world;
}

World world_that_knows_names() {
  World world;
  world.component<Name>();
  return world;
}

}  // namespace

TEST(Snapshots, AVersion1FileStillLoads) {
  World world = world_that_knows_names();
  world.load_file(THRONG_STORED "/format1/sample.world");
  const Entity chief{0, 1};
  EXPECT_EQ(world.get<Name>(chief).text, "chief");
  EXPECT_EQ(world.get<older::Unit>(chief).place, glm::vec2(1, 2));
  EXPECT_THAT(listed(world.holders<Parent>(chief)), ElementsAre(Entity{3, 1}, Entity{2, 1}));
  EXPECT_THAT(world.select<Frozen>(), ElementsAre(Entity{2, 1}));
  EXPECT_EQ(world.resource<B>().value, 11);
  EXPECT_EQ(world.hash(), sample_world().hash());
  EXPECT_EQ(world.spawn(), (Entity{1, 2}));
  world.destroy(chief);
  EXPECT_EQ(world.size(), 1u);
}

TEST(Snapshots, ARestoredWorldGoesOnExactlyAsTheOriginal) {
  const auto declare = [](World& world) {
    world.add_system("count changes", [](B& b, Changed<A>) { ++b.value; });
    world.add_system("churn", [](Entity self, const B& b, Without<Frozen>, Commands commands) {
      if ((self.index + b.value) % 97 != 0) return;
      commands.destroy(self);
      commands.add(commands.spawn(A{}, B{b.value}), Name::of(self.index));
    });
  };
  World original;
  declare(original);
  original.spawn_many(5000, A{}, B{}, Frozen{});
  original.spawn_many(5000, A{}, B{});
  for (int i = 0; i < 3; ++i) original.step();
  World restored = world_that_knows_names();
  restored.destroy(restored.spawn(Frozen{}, B{}));
  declare(restored);
  restored.load(original.save());
  for (int i = 0; i < 5; ++i) {
    original.step();
    restored.step();
    ASSERT_EQ(restored.save(), original.save());
  }
  EXPECT_EQ(restored.get<B>({0, 1}).value, 1);
}

TEST(Snapshots, ASystemThatIsAddedAfterALoadSeesOnlyTheChangesThatItHadNotSeen) {
  const auto count_changes = [](B& b, Changed<A>) { ++b.value; };
  World original;
  original.add_system("count changes", count_changes);
  const Entity seen = original.spawn(A{}, B{});
  original.step();
  const Entity unseen = original.spawn(A{}, B{}, Frozen{});
  World restored;
  restored.load(original.save());
  restored.add_system("count changes", count_changes);
  restored.step();
  EXPECT_EQ(std::pair(restored.get<B>(seen).value, restored.get<B>(unseen).value), std::pair(1, 1));
}

TEST(Snapshots, MigrateByFieldName) {
  World world = world_that_knows_names();
  world.component<newer::Unit>();
  World source = sample_world();
  const LoadOptions options{.drop = {"Unit.dropped"}};
  world.load(source.save(), options);
  const auto& unit = world.get<newer::Unit>({0, 1});
  EXPECT_EQ(std::tuple(unit.mood, unit.armour, unit.place, unit.health),
            std::tuple(newer::Mood::angry, 2.5f, glm::vec3(1, 2, 9), 70u));
  source.spawn(older::Unit{-1});
  EXPECT_TRUE(
      fails([&] { world.load(source.save(), options); }, ErrorCode::unsupported, {"Unit.health is -1", "uint64_t"}));
}

TEST(Snapshots, RulesComputeAgainFromMigratedRows) {
  World source;
  source.add_rule("sum", [](const older::Unit& unit) { return Sum{unit.health}; });
  const Entity entity = source.spawn(older::Unit{70});
  source.sync();
  World world;
  world.add_rule("sum", [](const newer::Unit& unit) { return Sum{static_cast<int>(unit.place.z)}; });
  world.load(source.save(), {.drop = {"Unit.dropped"}});
  world.sync();
  EXPECT_EQ(world.get<Sum>(entity).value, 9);
}

TEST(Snapshots, LeaveOutPadding) {
  const auto saved_with = [](std::uint32_t padding) {
    World world;
    const Schema padded = Schema::structure("Padded", {{"value", Schema::scalar(Scalar::uint32)}}, 8, 4);
    const std::array<std::uint32_t, 2> words{1, padding};
    world.add_bytes(world.spawn(), world.component(padded), std::as_bytes(std::span(words)));
    return world.save();
  };
  EXPECT_EQ(saved_with(0), saved_with(5));
}

TEST(Snapshots, CountsThatDoNotAddUpAreRefused) {
  // Two slots, none free, and one archetype that has the first with `values` values of A.
  const auto forged = [](std::uint32_t second_generation, std::uint32_t values) {
    std::vector<std::byte> bytes(detail::ecs::snapshot_header_size);
    SnapshotWriter writer(bytes);
    writer.write(1u);
    writer.write(std::uint8_t{1});
    detail::ecs::write_schema(writer, schema_of<A>());
    for (const std::uint32_t word : {2u, 1u, second_generation, 0u, 1u, 1u, 0u, 1u, 0u}) writer.write(word);
    writer.write(std::uint64_t{values} * sizeof(A));
    for (std::uint32_t i = 0; i < values; ++i) writer.write(42);
    for (const std::uint32_t word : {0u, 0u, 0u, 0u, 0u, 1u, 0u, 1u, 0u}) writer.write(word);
    for (int word = 0; word < 10; ++word) writer.write(0u);  // The tick, the seed, and empty lists.
    detail::ecs::seal_snapshot(bytes);
    return bytes;
  };
  World world;
  world.load(forged(0, 1));
  EXPECT_TRUE(fails([&] { world.load(forged(1, 1)); }, ErrorCode::bad_file, {"slot 1 is neither"}));
  EXPECT_TRUE(fails([&] { world.load(forged(0, 2)); }, ErrorCode::bad_file, {"8 bytes for 1 values of A"}));
  EXPECT_EQ(world.get<A>({0, 1}).value, 42);
}

TEST(Snapshots, ClocksThatAreOutOfRangeAreRefused) {
  World source;
  source.spawn(A{});
  // From the lists that end a payload: outputs (4 bytes), seed (8), tick (8), systems (4), serial (4), clock (8),
  // references and resources (8), and the chunk's two stamps.
  constexpr std::ptrdiff_t last_lists = 20;
  const auto with = [&](std::size_t from_end, std::uint64_t value) {
    std::vector<std::byte> bytes = source.save();
    std::ranges::copy(bytes_of(value), bytes.end() - last_lists - static_cast<std::ptrdiff_t>(from_end));
    detail::ecs::seal_snapshot(bytes);
    return bytes;
  };
  World world;
  world.load(with(20, 77));
  EXPECT_EQ(world.tick(), 77u);
  EXPECT_TRUE(fails([&] { world.load(with(20, UINT64_MAX)); }, ErrorCode::bad_file, {"its tick"}));
  EXPECT_TRUE(fails([&] { world.load(with(28, UINT32_MAX)); }, ErrorCode::bad_file, {"serial"}));
  EXPECT_TRUE(fails([&] { world.load(with(36, UINT64_MAX)); }, ErrorCode::bad_file, {"its clock is at"}));
  EXPECT_TRUE(fails([&] { world.load(with(52, 9)); }, ErrorCode::bad_file, {"latest change at 9"}));
  EXPECT_TRUE(fails([&] { world.load(with(60, 9)); }, ErrorCode::bad_file, {"latest change at 9"}));
  EXPECT_EQ(world.tick(), 77u);
}

TEST(Snapshots, ADamagedOneIsRefusedAndTheWorldIsUntouched) {
  const std::vector<std::byte> good = sample_world().save();
  World world = world_that_knows_names();
  world.spawn(Name::of(1));
  const std::uint64_t before = world.hash();
  for (std::size_t at = 0; at < good.size(); ++at) {
    std::vector<std::byte> bad = good;
    bad[at] ^= std::byte{0x41};
    ASSERT_TRUE(fails([&] { world.load(bad); }, ErrorCode::bad_file));
    ASSERT_TRUE(fails([&] { world.load(std::span(good).first(at)); }, ErrorCode::bad_file));
    // With a checksum that matches, it must be refused or give a sound world.
    for (const std::byte flip : {std::byte{0x41}, std::byte{0x01}}) {
      bad[at] = good[at] ^ flip;
      detail::ecs::seal_snapshot(bad);
      if (World other = world_that_knows_names(); other.try_load(bad)) {
        other.destroy_all();
        ASSERT_TRUE(other.contains(other.spawn()));
      } else {
        ASSERT_FALSE(world.try_load(bad));
      }
    }
  }
  EXPECT_EQ(world.hash(), before);
  EXPECT_EQ(world.components().size(), 1u);
}

TEST(Snapshots, NameWhatTheyCannotHoldAndLeaveAFileWholeOrAlone) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.path() / "game.world";
  World world = sample_world();
  world.save_file(path);
  const Entity entity = world.spawn(Token{});
  EXPECT_TRUE(fails([&] { world.save_file(path); }, ErrorCode::unsupported, {"cannot save Token"}));
  world.commands().destroy(entity);
  EXPECT_TRUE(fails([&] { world.save_file(path); }, ErrorCode::invalid_state, {"sync()"}));
  world.sync();
  std::filesystem::create_directory(folder.path() / "taken");
  EXPECT_TRUE(fails([&] { world.save_file(folder.path() / "taken"); }, ErrorCode::io, {"taken"}));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
  EXPECT_TRUE(fails([&] { World().load_file(path); }, ErrorCode::unsupported, {"game.world", "CPU-only Name"}));
  EXPECT_EQ(world.try_load_file(folder.path() / "none").error().code(), ErrorCode::io);
  world.load_file(path);
  EXPECT_EQ(world.hash(), sample_world().hash());
}

}  // namespace throng::test
