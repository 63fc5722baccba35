#include "throng/ecs/world.hpp"

#include <array>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "throng/ecs/snapshot.hpp"
#include "throng/mirror/row.hpp"

namespace throng::test::stored_world {
namespace {

struct Place {
  glm::vec3 value;
};
THRONG_FIELDS(Place, value);
struct Score {
  int value;
};
THRONG_FIELDS(Score, value);
struct Boss {
  Entity entity;
};
THRONG_FIELDS(Boss, entity);
struct Ticket {
  Row row;
  Bool valid;
};
THRONG_FIELDS(Ticket, row, valid);
struct Bins {
  std::array<std::uint32_t, 2> counts;
};
THRONG_FIELDS(Bins, counts);
struct Asleep {};
THRONG_COMPONENT(Asleep);

struct Diary {
  std::string text;
  int pages = 0;

  void save(SnapshotWriter& writer) const {
    writer.write_text(text);
    writer.write(pages);
    writer.write_bytes(bytes_of('!'));
  }
  static Diary load(SnapshotReader& reader) {
    Diary diary{reader.read_text(), reader.read<int>()};
    EXPECT_EQ(reader.read_bytes(reader.remaining()).size(), 1u);
    return diary;
  }
};
THRONG_COMPONENT(Diary);

/// stored.world holds a freed index, a reference, a tag, resources, and kernel output that has yet to land.
void expect_populated(World& world) {
  const std::vector<Entity> all{world.select<Asleep>().at(0), world.select<Diary>().at(0), world.select<Boss>().at(0)};
  EXPECT_EQ(world.size(), 3u);
  EXPECT_EQ(world.tick(), 1u);
  EXPECT_EQ(world.get<Place>(all[1]).value, glm::vec3(4, 5, 6));
  EXPECT_TRUE(world.get<Diary>(all[1]).text == "déjà vu" && world.get<Diary>(all[1]).pages == 12);
  EXPECT_EQ(world.get<Ticket>(all[2]).row, (Row{3, 1}));
  EXPECT_EQ(*world.holders<Boss>(all[0]), all[2]);
  EXPECT_EQ(world.resource<Bins>().counts, (std::array{10u, 10u}));

  world.step();
  world.step();
  EXPECT_FALSE(world.contains(all[0]) || world.contains(all[2]) || world.has<Place>(all[1]));
  EXPECT_EQ(world.get<Score>(all[1]).value, 4);
  EXPECT_EQ(world.get<Score>(world.select<Asleep>().at(0)).value, 50);
  ASSERT_EQ(world.events<Place>().size(), 1u);
  EXPECT_EQ(world.events<Place>()[0].tick, 1u);
}

TEST(StoredWorld, OfFormat1Loads) {
  World world;
  world.component<Diary>();
  world.load_file(THRONG_STORED "/format1/stored.world");
  EXPECT_EQ(world.select<Asleep>().at(0).index, 0u);
  EXPECT_EQ(world.select<Diary>().at(0).index, 1u);
  EXPECT_EQ(world.select<Boss>().at(0).index, 2u);
  expect_populated(world);
  EXPECT_EQ(world.select<Asleep>().at(0).index, 3u) << "the index that was free";
}

}  // namespace
}  // namespace throng::test::stored_world
