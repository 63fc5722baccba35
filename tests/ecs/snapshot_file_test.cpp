#include <filesystem>
#include <fstream>
#include <set>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ecs/fixture.hpp"
#include "support/scratch_folder.hpp"

namespace throng::test {

namespace fs = std::filesystem;

class SnapshotFiles : public ::testing::Test {
 protected:
  SnapshotFiles() { world.spawn_many(3, A{}); }

  static std::uint32_t entities_in(const fs::path& file) {
    World loaded;
    loaded.load_file(file);
    return loaded.size();
  }
  [[nodiscard]] std::set<std::string> names() const {
    std::set<std::string> all;
    for (const auto& entry : fs::directory_iterator(folder.path())) all.insert(entry.path().filename().string());
    return all;
  }

  World world;
  ScratchFolder folder;
  const fs::path path = folder.path() / "game.world";
};

TEST_F(SnapshotFiles, AreSavedThroughAChainOfLinksWhetherOrNotItsEndExists) {
  fs::create_directory(folder.path() / "saves");
  fs::create_symlink("saves/latest", path);
  fs::create_symlink("slot1", folder.path() / "saves/latest");
  world.save_file(path);
  EXPECT_EQ(entities_in(folder.path() / "saves/slot1"), 3u);
  world.spawn();
  world.save_file(path);
  EXPECT_EQ(entities_in(folder.path() / "saves/slot1"), 4u);
  EXPECT_TRUE(fs::is_symlink(path) && fs::is_symlink(folder.path() / "saves/latest"));
}

TEST_F(SnapshotFiles, ReplaceNeitherALoopOfLinksNorAPipe) {
  fs::create_symlink("game.world", path);
  EXPECT_TRUE(fails([&] { world.save_file(path); }, ErrorCode::io, {"game.world", "symbolic links"}));
  const fs::path pipe = folder.path() / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  EXPECT_TRUE(fails([&] { world.save_file(pipe); }, ErrorCode::io, {"not a regular file"}));
  EXPECT_TRUE(fs::is_symlink(path) && fs::is_fifo(pipe));
}

TEST_F(SnapshotFiles, KeepTheirModeAndOwner) {
  world.save_file(path);
  const uid_t owner = chown(path.c_str(), 1234, 1234) == 0 ? 1234 : geteuid();
  for (const auto mode : {fs::perms{0600}, fs::perms{0666}, fs::perms{0440}}) {
    fs::permissions(path, mode);
    world.save_file(path);
    EXPECT_EQ(fs::status(path).permissions(), mode);
  }
  struct stat status{};
  ASSERT_EQ(stat(path.c_str(), &status), 0);
  EXPECT_EQ(status.st_uid, owner);
}

TEST_F(SnapshotFiles, ClearWhatAKilledSaveLeftAndNothingElse) {
  std::set<std::string> kept{"game.world.89abcdef.tmp", "game.world.backup12.tmp", "other.world.0123abcd.tmp"};
  for (const std::string& name : kept) std::ofstream(folder.path() / name) << "THRONG";
  std::ofstream(folder.path() / "game.world.0123abcd.tmp") << "THRONG";
  const int live = open((folder.path() / "game.world.89abcdef.tmp").c_str(), O_WRONLY);
  ASSERT_EQ(flock(live, LOCK_EX), 0);
  world.save_file(path);
  close(live);
  kept.insert("game.world");
  EXPECT_EQ(names(), kept);
}

TEST_F(SnapshotFiles, CanBeSavedBySeveralAtOnceUnderTheLongestName) {
  const std::string name(255, 'n');
  std::atomic<int> failures = 0;
  std::vector<std::jthread> savers(4);
  for (std::jthread& saver : savers) {
    saver = std::jthread([&] {
      World own = world_with(0);
      own.spawn_many(5, A{});
      for (int i = 0; i < 25; ++i) failures += own.try_save_file(folder.path() / name) ? 0 : 1;
    });
  }
  savers.clear();
  EXPECT_EQ(failures, 0);
  EXPECT_EQ(entities_in(folder.path() / name), 5u);
  EXPECT_THAT(names(), ElementsAre(name));
}

}  // namespace throng::test
