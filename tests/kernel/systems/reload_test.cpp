#include "throng/kernel/reload.hpp"

#include <fstream>

#include <fmt/core.h>

#include "kernel/systems/fixture.hpp"
#include "support/comma_locale.hpp"
#include "support/glsl_words.hpp"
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
    tune.definition.module = retune.definition.module = refill.definition.module = &module_;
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
  std::remove_const_t<decltype(kernels::refill)> refill = kernels::refill;
  Entity entity = world.spawn(Health{}, Depth{});

 private:
  test::ScratchFolder folder_;
  std::string path_ = (folder_.path() / "mes règles, tuning.hpp").string();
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
  EXPECT_TRUE(fails([&] { reload_kernels(world); }, ErrorCode::compile_failed, {"mes règles, tuning.hpp:8", "totl"}));
  EXPECT_EQ(step(), std::pair(1, 1));

  edit("Depth& depth) { depth.totl", "Health& health) { health.points");
  EXPECT_TRUE(fails([&] { reload_kernels(world); }, ErrorCode::compile_failed, {"parameters of game::retune"}));
  EXPECT_EQ(step(), std::pair(1, 1));

  edit("retune(Health& health) { health.points", "retune(Depth& depth) { depth.total");
  EXPECT_EQ(reload_kernels(world), 2u);
  EXPECT_EQ(step(), std::pair(2, 2));
}

TEST_F(Reload, RefusesAnEditToWhatTheCompilerWorkedOut) {
  world.add_system("refill", refill, on_gpu);
  const auto refused = [&](std::string_view from, std::string_view to, std::string_view words) {
    edit(from, to);
    const auto result = fails([&] { reload_kernels(world); }, ErrorCode::compile_failed, {words, "a new build"});
    edit(to, from);
    return result;
  };
  EXPECT_TRUE(refused("small = 2", "small = 5", "tuning.hpp:12: error: Calibre has changed"));
  EXPECT_TRUE(refused("rounds = stock", "rounds = 9", "tuning.hpp:14: error: Magazine has changed"));
  EXPECT_TRUE(refused("stock = 4", "stock = 6", "tuning.hpp:10: error: stock has changed"));
  EXPECT_EQ(step().first, 13);

  edit("rounds = 1", "rounds = 2");
  edit("large }", "large /* for bears */\n}");
  EXPECT_EQ(reload_kernels(world), 1u);
  EXPECT_EQ(step().first, 14);
}

TEST_F(Reload, TakesAHeaderAsPeopleSaveItInAnyLocale) {
  world.add_system("tune", tune, on_gpu);
  edit("#pragma once\n", "\xEF\xBB\xBF#pragma once\r\n");
  edit("health.points = 1;",
       "\r\n\t// Größe, caf\xE9\r\n\thealth.points = int(1234.5f * 2 + 1.25e-17f * 8e17f + 0.5f);\r\n");
  edit("// namespace game\n", "// namespace game");
  const test::CommaLocale commas;
  EXPECT_EQ(reload_kernels(world), 1u);
  EXPECT_EQ(step().first, 2479);
}

TEST_F(Reload, TakesEveryWordOfGlslForANameOfEveryKind) {
  world.add_system("tune", tune, on_gpu);
  std::vector<std::string> words = test::words_in("gl_Position GL_core_profile two__words __x VULKAN größe");
  for (const auto& more : {test::glsl_only_keywords(), test::glsl_taken_names()}) {
    words.insert(words.end(), more.begin(), more.end());
  }
  std::string declarations;
  std::string body = "health.points = 0;";
  for (const std::string& word : words) {
    declarations += fmt::format(
        "struct {0} {{ int n; }}; namespace game::fields {{ struct Of{0} {{ int {0}; }}; }}\n"
        "namespace game::constants {{ constexpr float {0} = 1; }}\n"
        "namespace game::functions {{ THRONG_KERNEL int {0}(fields::Of{0} {0}) {{ return {0}.{0}; }} }}\n",
        word);
    body += fmt::format("{{ const ::{0} {0}{{int(constants::{0})}}; health.points += functions::{0}({{{0}.n}}); }}\n",
                        word);
  }
  edit("namespace game {", declarations + "namespace game {");
  edit("health.points = 1;", body);
  EXPECT_EQ(reload_kernels(world), 1u);
  EXPECT_EQ(step().first, static_cast<int>(words.size()));
}

}  // namespace
}  // namespace game
