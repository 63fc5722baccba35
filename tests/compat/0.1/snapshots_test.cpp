#include <array>
#include <string>
#include <vector>

#include <throng/ecs/snapshot.hpp>

#include "compat.hpp"
#include "rules.kernels.hpp"

namespace compat::snapshots {
using namespace throng;
using namespace compat::rules;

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

/// What stored.world holds: a freed index, a reference, a tag, resources, and kernel output that has yet to land.
void populate(World& world) {
  world.add_reference<Boss>({.on_target_destroyed = OnTargetDestroyed::destroy_holder});
  const Entity doomed = world.spawn(Score{1}, Asleep{});
  world.spawn(Score{2}, Place{{4, 5, 6}}, Diary{"déjà vu", 12});
  world.spawn(Ticket{{3, 1}, true}, Boss{doomed});
  world.destroy(world.spawn(Score{}));
  world.step();
  world.run(kernels::survey, on_cpu, KernelOptions{.latency = 1});
  world.run(kernels::reorganise, on_cpu, KernelOptions{.latency = 1});
}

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

TEST(Snapshots, OneThatThisReleaseWroteStillLoads) {
  World world;
  world.component<Diary>();
  world.load_file(COMPAT_SOURCE "/stored.world");
  EXPECT_EQ(world.select<Asleep>().at(0).index, 0u);
  EXPECT_EQ(world.select<Diary>().at(0).index, 1u);
  EXPECT_EQ(world.select<Boss>().at(0).index, 2u);
  expect_populated(world);
  EXPECT_EQ(world.select<Asleep>().at(0).index, 3u) << "the index that was free";
}

TEST(Snapshots, GoThroughMemoryAndFiles) {
  World world;
  populate(world);
  const std::uint64_t hash = world.hash();
  const std::vector<std::byte> bytes = world.save();
  const std::filesystem::path file = fresh_folder() / "saved.world";
  world.save_file(file);
  expect_populated(world);
  EXPECT_NE(world.hash(), hash);
  world.load(bytes);
  EXPECT_EQ(world.hash(), hash);
  EXPECT_TRUE(world.try_load_file(file));
  expect_populated(world);

  EXPECT_EQ(world.try_load(std::span(bytes).first(40)).error().code(), ErrorCode::bad_file);
  EXPECT_EQ(world.try_save_file(file / "inside").error().code(), ErrorCode::io);
}

}  // namespace compat::snapshots
