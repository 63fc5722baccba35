#include "apps/view_fixture.hpp"

#include <stdexcept>

#include <fmt/core.h>
#include <stb_image_write.h>

#include "support/gpu.hpp"

namespace throng::test {

void Viewer::start(const Words& arguments) {
  desktop_.emplace(path(""));
  Words command{"env",
                desktop_->display(),
                program_path(),
                "view",
                "--paused",
                "--size",
                fmt::format("{}x{}", window.x, window.y)};
  // The device is left to the viewer, because few can present to such a display.
  if (for_tests().validation) command.emplace_back("--validate");
  command.insert(command.end(), arguments.begin(), arguments.end());
  viewer_.emplace(command, path("viewer.log"));
  await_text("Clock 0.000 s", controls());
}

void Viewer::quit() {
  press("q");
  ASSERT_TRUE(eventually([&] { return viewer_->status().has_value(); }));
  EXPECT_EQ(viewer_->status(), 0);
  EXPECT_EQ(read("viewer.log"), "");
}

void Viewer::await(const std::string& what, const std::function<bool()>& condition) {
  const bool in_time = eventually([&] {
    screen = desktop_->screenshot();
    return viewer_->status() || condition();
  });
  if (in_time && !viewer_->status()) return;
  const std::string name = std::string("failed-") + ::testing::UnitTest::GetInstance()->current_test_info()->name();
  keep(name);
  throw std::runtime_error(
      fmt::format("never saw {}; see screenshots/{}.png. The viewer said: {}", what, name, read("viewer.log")));
}

Area Viewer::await_text(const std::string& text, const Area& area) {
  std::optional<Area> found;
  await("the text '" + text + "'", [&] { return (found = finder_.find(screen, text, area)).has_value(); });
  return *found;
}

bool Viewer::shows(const std::string& text, const Area& area) const {
  return finder_.find(screen, text, area).has_value();
}

void Viewer::keep(const std::string& name) const {
  const std::filesystem::path folder = program_path().parent_path() / "tests" / "screenshots";
  std::filesystem::create_directories(folder);
  stbi_write_png((folder / (name + ".png")).c_str(), window.x, window.y, 4, screen.pixels.data(), 4 * screen.width);
}

void Viewer::mouse(glm::ivec2 at, const std::string& then) {
  desktop_->xdotool(fmt::format("mousemove {} {} {}", at.x, at.y, then));
}

void Viewer::choose(const std::string& name, const std::string& item) {
  const Area line = await_text(name, controls());
  click({160, line.centre().y});
  const Area list{{94, line.high.y}, {300, line.high.y + 200}};
  // The closed list that is under this one may show the same item, so wait for the whole of the open one.
  await_text(name == "Clip" ? "Mixed" : "None", {list.low, {list.high.x, list.low.y + 36}});
  click(await_text(item, list).centre());
  await_text(item, {{94, line.low.y}, {236, line.high.y}});
}

void Viewer::enter(const Area& panel, const std::string& name, int across, const std::string& number) {
  mouse({panel.low.x + across, await_text(name, panel).centre().y}, "keydown ctrl click 1 keyup ctrl");
  desktop_->xdotool("type -- '" + number + "'");
  press("Return");
}

void Viewer::resize(glm::ivec2 size) {
  desktop_->xdotool(fmt::format("search --name ' - Throng$' windowsize {} {}", size.x, size.y));
  window = size;
}

}  // namespace throng::test
