#include <fstream>

#include <fmt/core.h>

#include "ecs/fixture.hpp"
#include "ecs/schema/serialisation.hpp"
#include "ecs/snapshot/container.hpp"
#include "support/scratch_folder.hpp"

namespace throng::test {
namespace {

/// Writes a payload by the format's description, part by part.
class Forgery {
 public:
  Forgery& words(std::initializer_list<std::uint32_t> all) {
    for (const std::uint32_t word : all) writer_.write(word);
    return *this;
  }
  Forgery& tag(std::string_view name) {
    writer_.write(std::uint8_t{0});
    writer_.write_text(name);
    return *this;
  }
  Forgery& described(const Schema& schema) {
    writer_.write(std::uint8_t{1});
    detail::ecs::write_schema(writer_, schema);
    return *this;
  }
  ::testing::AssertionResult is_refused(ErrorCode code, std::string_view words) {
    detail::ecs::seal_snapshot(bytes_);
    return fails([&] { World().load(bytes_); }, code, {"cannot load", words});
  }

 private:
  std::vector<std::byte> bytes_{detail::ecs::snapshot_header_size};
  SnapshotWriter writer_{bytes_};
};

}  // namespace

TEST(SnapshotLimits, AFewBytesCannotDefineHugeTypes) {
  const auto huge = [](const char* name) { return Schema::array(Schema::handle(name), Schema::max_size / 8); };
  EXPECT_TRUE(Forgery().words({2}).described(huge("A")).described(huge("B")).is_refused(ErrorCode::bad_file,
                                                                                        "its types take 32 MiB"));
}

TEST(SnapshotLimits, NothingIsListedTwiceOrEmpty) {
  // After the components: generations, free indices, archetypes. One of those is components, rows, and its stamps.
  EXPECT_TRUE(Forgery()
                  .words({0, 2, 1, 1, 0, 2, 0, 1, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0})
                  .is_refused(ErrorCode::bad_file, "archetype 1 is empty or out of order"));
  EXPECT_TRUE(Forgery().words({0, 0, 0, 1, 0, 0, 0, 0, 0}).is_refused(ErrorCode::bad_file, "archetype 0 is empty"));
  EXPECT_TRUE(Forgery()
                  .words({1})
                  .described(schema_of<A>())
                  .words({0, 0, 0, 2, 0, 4, 0, 7, 0, 4, 0, 7})
                  .is_refused(ErrorCode::bad_file, "the resource A is out of order"));
}

TEST(SnapshotLimits, ANameIsShortPlainTextInAFileAndInAWorld) {
  EXPECT_TRUE(Forgery().words({1}).tag("a\x1b[2J\n").is_refused(ErrorCode::bad_file, R"("a\u001b[2J\u000a")"));
  EXPECT_TRUE(Forgery().words({1}).tag(std::string(1025, 'a')).is_refused(ErrorCode::limit_exceeded, "1025 bytes"));
  World world;
  EXPECT_TRUE(fails([&] { world.tag("a\nb"); }, ErrorCode::invalid_argument, {"no control characters"}));
  EXPECT_TRUE(fails([&] { world.component(Schema::structure("A", {{"\xff", schema_of<int>()}})); },
                    ErrorCode::invalid_argument, {"UTF-8"}));
  const std::string odd = "größe \"*/ " + std::string(1000, 'a');
  world.add_bytes(world.spawn(), world.tag(odd), {});
  World other;
  other.load(world.save());
  EXPECT_TRUE(other.find_component(odd));
}

TEST(SnapshotLimits, ATypeHasNoMoreFieldsThanCanBeMigratedQuickly) {
  std::vector<Schema::Member> fields;
  while (fields.size() <= 4096) fields.push_back({std::to_string(fields.size()), schema_of<int>()});
  const Schema wide = Schema::structure("Wide", fields);
  EXPECT_TRUE(Forgery().words({1}).described(wide).is_refused(ErrorCode::limit_exceeded, "Wide has 4097 fields"));
  EXPECT_TRUE(fails([&] { World().component(wide); }, ErrorCode::limit_exceeded, {"4097 fields"}));
}

TEST(SnapshotLimits, ManyComponentsInManyArchetypesAreRefusedBeforeAnyIsMade) {
  constexpr std::uint32_t count = 5793;  // The first whose square is past 2^25.
  Forgery forgery;
  forgery.words({count});
  for (std::uint32_t i = 0; i < count; ++i) forgery.tag(fmt::format("{:04}", i));
  forgery.words({count});
  for (std::uint32_t i = 0; i < count; ++i) forgery.words({1});
  forgery.words({0, count});
  for (std::uint32_t i = 0; i < count; ++i) forgery.words({1, i, 1, i, 0, 0, 0});
  EXPECT_TRUE(forgery.words({0, 0}).is_refused(ErrorCode::limit_exceeded, "components times archetypes"));
}

TEST(SnapshotLimits, WhatCouldNotBeLoadedIsNotSaved) {
  World world;
  const Entity null;
  for (int i = 0; i <= 256; ++i) {
    if (i == 256) World().load(world.save());
    const ComponentId id = world.component(Schema::structure(fmt::format("R{}", i), {{"to", schema_of<Entity>()}}));
    world.add_reference(id);
    world.set_resource_bytes(id, bytes_of(null));
  }
  EXPECT_TRUE(fails([&] { (void)world.save(); }, ErrorCode::limit_exceeded, {"256 reference components, not 257"}));
}

TEST(SnapshotLimits, AFilePastTheLimitIsNotRead) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.path() / "huge.world";
  std::ofstream(path) << "THRONGWS";
  std::filesystem::resize_file(path, std::uint64_t{9} << 30);  // With no blocks on the disk.
  EXPECT_TRUE(fails([&] { World().load_file(path); }, ErrorCode::limit_exceeded, {"huge.world", "8192 MiB"}));
}

}  // namespace throng::test
