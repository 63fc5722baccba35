#include "throng/kernel/reload.hpp"

#include <fstream>

#include "kernel/systems/fixture.hpp"
#include "support/scratch_folder.hpp"
#include "tuning.kernels.hpp"

namespace game {
namespace {

/// The kernels of tuning.hpp, as if they had been built from a file that the test may change.
class Reload : public OnTheGpu {
 protected:
  Reload() {
    file_.path = path_;
    module_.files = {&file_, 1};
    tune.definition.module = retune.definition.module = &module_;
    edit("", "");
  }

  void edit(std::string_view from, std::string_view to) {
    text_.replace(text_.find(from), from.size(), to);
    std::ofstream(path_) << text_;
  }

  std::pair<int, int> step() {
    world.step();
    return {world.get<Health>(entity).points, world.get<Depth>(entity).total};
  }

  std::remove_const_t<decltype(kernels::tune)> tune = kernels::tune;
  std::remove_const_t<decltype(kernels::retune)> retune = kernels::retune;
  Entity entity = world.spawn(Health{}, Depth{});

 private:
  test::ScratchFolder folder_;
  std::string path_ = (folder_.path() / "tuning.hpp").string();
  detail::kernel::Module module_ = *kernels::tune.definition.module;
  detail::kernel::SourceFile file_ = module_.files.back();
  std::string text_{file_.text};
};

TEST_F(Reload, ReplacesChangedKernelsOnTheGpuOnly) {
  world.add_system("tune", tune, on_gpu);
  EXPECT_EQ(reload_kernels(world), 0u);
  edit("points = 1", "points = 2");
  edit("total = 1", "total = 3");
  EXPECT_EQ(step(), std::pair(1, 0));
  EXPECT_EQ(reload_kernels(world), 1u);
  EXPECT_EQ(reload_kernels(world), 0u);
  world.add_system("retune", retune, on_gpu);
  EXPECT_EQ(step(), std::pair(2, 3));
  world.add_system("tune", tune, on_cpu);
  EXPECT_EQ(step(), std::pair(1, 3));
}

TEST_F(Reload, LeavesAllTheOldOnesWhenOneFails) {
  world.add_system("tune", tune, on_gpu);
  world.add_system("retune", retune, on_gpu);
  edit("points = 1", "points = 2");
  edit("total = 1", "totl = 2");
  EXPECT_TRUE(fails([&] { reload_kernels(world); }, ErrorCode::compile_failed, {"tuning.hpp:8", "totl"}));
  EXPECT_EQ(step(), std::pair(1, 1));

  edit("Depth& depth) { depth.totl", "Health& health) { health.points");
  EXPECT_TRUE(fails([&] { reload_kernels(world); }, ErrorCode::compile_failed, {"parameters of game::retune"}));
  EXPECT_EQ(step(), std::pair(1, 1));

  edit("retune(Health& health) { health.points", "retune(Depth& depth) { depth.total");
  EXPECT_EQ(reload_kernels(world), 2u);
  EXPECT_EQ(step(), std::pair(2, 2));
}

}  // namespace
}  // namespace game
