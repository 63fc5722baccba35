#include <cstring>

#include <dlfcn.h>

#include "ecs/fixture.hpp"
#include "support/scratch_folder.hpp"

namespace throng::test {

class Plugins : public ::testing::Test {
 protected:
  void TearDown() override {
    if (library_ != nullptr) dlclose(library_);
  }

  /// Each build takes the same path, as it would when rebuilt.
  void load(int version) {
    std::filesystem::remove(path_);
    std::filesystem::copy_file(THRONG_PLUGINS + std::to_string(version) + ".so", path_);
    library_ = dlopen(path_.c_str(), RTLD_NOW);
    ASSERT_NE(library_, nullptr) << dlerror();
    reinterpret_cast<void (*)(World&, const std::shared_ptr<int>&)>(dlsym(library_, "install"))(*world, calls);
  }

  void unload() {
    dlclose(std::exchange(library_, nullptr));
    ASSERT_EQ(dlopen(path_.c_str(), RTLD_NOW | RTLD_NOLOAD), nullptr) << "its code is still mapped";
  }

  int value_of(std::string_view component) const {
    int value = 0;
    std::memcpy(&value, world->get_bytes(entity, *world->find_component(component)).data(), sizeof(value));
    return value;
  }

  static constexpr Entity entity{0, 1};
  std::shared_ptr<int> calls = std::make_shared<int>();
  std::optional<World> world{std::in_place};

 private:
  ScratchFolder folder_;
  std::filesystem::path path_ = folder_.path() / "game.so";
  void* library_ = nullptr;
};

TEST_F(Plugins, AReloadedOneKeepsItsDataAndRunsOnce) {
  load(1);
  world->step();
  EXPECT_EQ(std::tuple(value_of("Score"), value_of("Rank"), *calls), std::tuple(10, 1001, 1));
  world->step();
  unload();
  EXPECT_EQ(calls.use_count(), 2) << "only the component is left";
  EXPECT_FALSE(world->systems().at(0).loaded);
  world->step();
  EXPECT_TRUE(fails([&] { world->destroy(entity); }, ErrorCode::invalid_state, {"code of Keepsake"}));
  const Entity plain = world->spawn();
  for (const Entity doomed : {entity, plain}) world->commands().destroy(doomed);
  EXPECT_TRUE(fails([&] { world->sync(); }, ErrorCode::invalid_state, {"code of Keepsake"}));
  EXPECT_FALSE(world->contains(plain));

  load(2);
  world->sync();
  *calls = 0;
  world->step();
  EXPECT_EQ(std::tuple(value_of("Score"), value_of("Rank"), *calls), std::tuple(13, 1302, 2));
  EXPECT_EQ(world->systems().size(), 1u);
  world->destroy(entity);
  world->remove_system("score");
  world->remove_rule("rank");
  world->remove_finalizer("count");
  EXPECT_EQ(calls.use_count(), 1);
}

TEST_F(Plugins, AChangedLayoutIsRefusedWithTheDifference) {
  load(1);
  unload();
  EXPECT_TRUE(fails([&] { load(3); }, ErrorCode::invalid_argument, {"component Score", "Score::bonus is new"}));
  EXPECT_EQ(value_of("Score"), 10);
  world.reset();
  EXPECT_EQ(calls.use_count(), 1);
}

TEST_F(Plugins, AWorldCanOutliveOneAndApplyItsCommands) {
  load(1);
  world->destroy(entity);
  unload();
  world->sync();
  world.reset();
  EXPECT_EQ(calls.use_count(), 1);
}

}  // namespace throng::test
