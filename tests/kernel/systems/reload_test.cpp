#include "throng/kernel/reload.hpp"

#include <fstream>
#include <sstream>

#include "kernel/systems/fixture.hpp"
#include "support/comma_locale.hpp"
#include "support/scratch_folder.hpp"
#include "tuning.kernels.hpp"

namespace game {
namespace {

/// The kernels of tuning.hpp, as if they had been built from a file that the test may change.
class Reload : public OnTheGpu {
 protected:
  Reload() {
    text_ = (std::ostringstream() << std::ifstream(std::string(module.header)).rdbuf()).str();
    file_ = {path_, std::ranges::find(module.sources, module.header, &detail::kernel::SourceFile::path)->digest};
    module.header = path_;
    module.sources = {&file_, 1};
    tune.definition.module = retune.definition.module = refill.definition.module = &module;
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

  testing::AssertionResult refused(std::initializer_list<std::string_view> words) {
    return fails([&] { reload_kernels(world); }, ErrorCode::compile_failed, words);
  }

  detail::kernel::Module module = *kernels::tune.definition.module;
  std::remove_const_t<decltype(kernels::tune)> tune = kernels::tune;
  std::remove_const_t<decltype(kernels::retune)> retune = kernels::retune;
  std::remove_const_t<decltype(kernels::refill)> refill = kernels::refill;
  Entity entity = world.spawn(Health{}, Depth{}, Magazine{});

 private:
  test::ScratchFolder folder_;
  std::string path_ = (folder_.path() / "mes règles, tuning.hpp").string();
  detail::kernel::SourceFile file_;
  std::string text_;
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

TEST_F(Reload, ChangesBothSidesOfAnExactWorld) {
  world = World(gpu, {.exact_floats = true});
  entity = world.spawn(Health{}, Depth{});
  world.add_system("tune", tune, on_cpu);
  EXPECT_EQ(step(), std::pair(1, 0));
  edit("points = 1", "points = 2");
  EXPECT_EQ(reload_kernels(world), 1u);
  EXPECT_EQ(step(), std::pair(2, 0));
  world.set(entity, Health{});
  world.add_system("tune", tune, on_gpu);
  EXPECT_EQ(step(), std::pair(2, 0));
}

TEST_F(Reload, LeavesAllTheOldOnesWhenOneFails) {
  world.add_system("tune", tune, on_gpu);
  world.add_system("retune", retune, on_gpu);
  edit("points = 1", "points = 2");
  edit("total = 1", "totl = 2");
  EXPECT_TRUE(refused({"mes règles, tuning.hpp:8", "totl"}));
  EXPECT_EQ(step(), std::pair(1, 1));

  edit("Depth& depth) { depth.totl", "Health& health) { health.points");
  EXPECT_TRUE(refused({"parameters of game::retune"}));
  EXPECT_EQ(step(), std::pair(1, 1));

  edit("retune(Health& health) { health.points", "retune(Depth& depth) { depth.total");
  EXPECT_EQ(reload_kernels(world), 2u);
  EXPECT_EQ(step(), std::pair(2, 2));
}

TEST_F(Reload, RefusesAnEditToWhatTheProgramShares) {
  world.add_system("refill", refill, on_gpu);
  const auto edit_is_refused = [&](std::string_view from, std::string_view to, std::string_view words) {
    edit(from, to);
    const auto result = refused({words, "a new build"});
    edit(to, from);
    return result;
  };
  EXPECT_TRUE(edit_is_refused("small = 2", "small = 5", "game::Calibre has changed"));
  EXPECT_TRUE(edit_is_refused("int rounds = 4", "float rounds = 4", "game::Magazine has changed"));
  EXPECT_TRUE(edit_is_refused("sqrt(1.0f)", "sqrt(4.0f)", "game::spare has changed"));
  EXPECT_EQ(step().first, 13);

  edit("rounds = 4", "rounds = 6");
  EXPECT_EQ(reload_kernels(world), 1u);
  EXPECT_EQ(step().first, 19);
}

TEST_F(Reload, TakesAHeaderAsPeopleSaveItInAnyLocale) {
  world.add_system("tune", tune, on_gpu);
  edit("#pragma once\n", "\xEF\xBB\xBF#pragma once\r\n");
  edit("health.points = 1;",
       "\r\n\t// Größe, caf\xE9\r\n\thealth.points = int(1234.5f * float(health.points + 2) + 10.5f);\r\n");
  edit("// namespace game\n", "// namespace game");
  const test::CommaLocale commas;
  EXPECT_EQ(reload_kernels(world), 1u);
  world.set(entity, Health{0});
  EXPECT_EQ(step().first, 2479);
}

TEST_F(Reload, NeedsTheToolOnlyOnceAFileHasChanged) {
  module.tool = "/no/such/throng-embed";
  world.add_system("tune", tune, on_gpu);
  EXPECT_EQ(reload_kernels(world), 0u);
  edit("points = 1", "points = 2");
  EXPECT_TRUE(fails([&] { reload_kernels(world); }, ErrorCode::io, {"/no/such/throng-embed", "PATH"}));
  EXPECT_EQ(step().first, 1);
}

}  // namespace
}  // namespace game
