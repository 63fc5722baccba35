#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "apps/view_fixture.hpp"

namespace throng::test {
namespace {

// Colours that neither the ground nor the sky has.
bool is_card(glm::ivec3 colour) {
  return 5 * colour.g < 2 * std::min(colour.r, colour.b) && 4 * colour.r > 3 * colour.b;
}
bool is_pure_green(glm::ivec3 colour) { return colour.g > 90 && 3 * std::max(colour.r, colour.b) < colour.g; }
bool is_bone(glm::ivec3 colour) { return colour.r < 60 && colour.g > 235 && colour.b > 235; }
bool is_ring(glm::ivec3 colour) { return colour.r > 235 && colour.g > 170 && colour.g < 225 && colour.b < 70; }
// On the wheel of motion, up is violet and down is lime.
bool is_rising(glm::ivec3 colour) {
  return colour.b > 150 && 3 * colour.g < colour.b && 3 * colour.r < 2 * colour.b && 3 * colour.r > colour.b;
}
bool is_falling(glm::ivec3 colour) { return is_rising({colour.r, colour.b, colour.g}); }
bool is_gpu_bar(glm::ivec3 colour) { return colour == glm::ivec3(240, 168, 48); }
bool is_cpu_bar(glm::ivec3 colour) { return colour == glm::ivec3(86, 180, 233); }

class CardViewer : public Viewer {
 protected:
  /// Shows so many magenta cards, and nothing else.
  void start_with_cards(int count) {
    start({path(save()), "--count", std::to_string(count)});
    press("d");
    await("no decorations", [&] { return patch_of(screen, controls(), is_tick).pixels == 0; });
    ASSERT_GT(cards().pixels, 2000);
  }

  [[nodiscard]] Patch cards() const { return patch_of(screen, scene(), is_card); }

 private:
  static bool is_tick(glm::ivec3 colour) { return colour == glm::ivec3(132, 184, 255); }
};

}  // namespace

TEST_F(Program, ViewPointsToCrowdWhereThereIsNoDisplay) {
  EXPECT_TRUE(refused(run_bare({"view"}, "env -u DISPLAY -u WAYLAND_DISPLAY"), 1, {"no display", "throng crowd"}));
}

TEST_F(Program, ViewRefusesBadArgumentsBeforeItOpensAWindow) {
  const std::string no_display = "env -u DISPLAY -u WAYLAND_DISPLAY";
  EXPECT_TRUE(refused(run_bare({"view", "missing.glb"}, no_display), 1, {"missing.glb"}));
  EXPECT_TRUE(refused(run_bare({"view", "--count", "0"}, no_display), 2, {"--count"}));
}

TEST_F(Program, ViewLooksForTheViewerBesideItself) {
  const auto from_copy = [&](const std::string& program) {
    Process process({"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", path(program), "view"}, path("log"));
    EXPECT_TRUE(eventually([&] { return process.status().has_value(); }));
    EXPECT_EQ(process.status(), 1);
    return read("log");
  };
  std::filesystem::copy_file(program_path(), path("moved"));
  EXPECT_THAT(from_copy("moved"), HasSubstr("cannot start the viewer, " + path("throng-view").string()));
  std::filesystem::create_symlink(program_path(), path("link"));
  EXPECT_THAT(from_copy("link"), HasSubstr("no display"));
  std::filesystem::copy_file(program_path().replace_filename("throng-view"), path("throng-view"));
  EXPECT_THAT(from_copy("moved"), HasSubstr("no display"));
}

TEST_F(CardViewer, PlaysBlendsAndStepsClipsAndShowsTheirMotion) {
  card.add_clip("Low", {0, 1}, {0, 0, 0, 0, 0, 0});
  card.add_clip("High", {0, 1}, {0, 1, 0, 0, 1, 0});
  card.add_clip("Rise", {0, 1}, {0, 0, 0, 0, 1, 0});
  card.add_clip("Fall", {0, 1}, {0, 1, 0, 0, 0, 0});
  start_with_cards(1);
  const float low = cards().centre.y;
  choose("Clip", "High");
  const float high = cards().centre.y;
  ASSERT_LT(high, low - 50);
  // Perspective keeps a height from being quite in proportion.
  const auto await_height = [&](float metres) {
    await(fmt::format("the card at {} m", metres),
          [&] { return std::abs((cards().centre.y - low) / (high - low) - metres) < 0.04f; });
  };

  choose("Second clip", "Low");
  await_height(0.5f);
  enter(controls(), "Blend", 160, "0.75");
  await_height(0.25f);
  choose("Second clip", "None");
  choose("Clip", "Rise");
  await_height(0);

  press("period");
  await_text("Clock 0.017 s", controls());
  enter(controls(), "Speed", 160, "20");
  click(await_text("Step", controls()).centre());
  await_text("Clock 0.350 s", controls());
  await_height(0.35f);

  enter(controls(), "Speed", 160, "1");
  const int area = cards().pixels;
  EXPECT_EQ(patch_of(screen, scene(), is_rising).pixels, 0);
  click(await_text("Motion vectors", controls()).centre());
  press("period");
  await("a rising card", [&] { return patch_of(screen, scene(), is_rising).pixels > 0.9 * area; });
  choose("Clip", "Fall");
  press("period");
  await("a falling card", [&] { return patch_of(screen, scene(), is_falling).pixels > 0.8 * area; });
  await_text("Clock 0.383 s", controls());
  keep("motion");

  press("space");
  await("the clock running", [&] { return !shows("Resume", controls()) && !shows("Clock 0.383 s", controls()); });
  click(await_text("Pause", controls()).centre());
  await_text("Resume", controls());
  quit();
}

TEST_F(CardViewer, PicksACharacterAndEditsItWithoutWaiting) {
  start_with_cards(3);
  // The formation has its first character at the tip, the second to the right of that and the third to the left.
  const Patch all = cards();
  click(all.rightmost + glm::ivec2(-6, 0) + glm::ivec2(0, all.rightmost.y < all.centre.y ? 12 : -12));
  await_text("Picked #1", controls());
  click(all.leftmost + glm::ivec2(6, 0) + glm::ivec2(0, all.leftmost.y < all.centre.y ? 12 : -12));
  await_text("Picked #2", controls());
  await_text("ENTITY #2", inspector());
  keep("picked");
  const Patch ring = patch_of(screen, scene(), is_ring);
  EXPECT_GT(ring.pixels, 50);
  EXPECT_LT(ring.centre.x, all.centre.x);

  enter(inspector(), "scale", 200, "0");
  await("the left card gone", [&] { return cards().leftmost.x > all.leftmost.x + 20; });
  EXPECT_EQ(cards().rightmost, all.rightmost);
  click(all.leftmost + glm::ivec2(6, 0));
  await_text("Nobody is picked", controls());
  EXPECT_EQ(patch_of(screen, scene(), is_ring).pixels, 0);

  enter(controls(), "Characters", 160, "37");
  await_text("37", inspector());
  EXPECT_GT(cards().pixels, all.pixels);
  enter(controls(), "Characters", 160, "1");
  await("one card", [&] { return cards().rightmost.x < all.rightmost.x - 20; });
  EXPECT_TRUE(shows("0 so far", statistics()));
  quit();
}

TEST_F(CardViewer, GoesCloseToThePickedCharacterAndWritesATrace) {
  start({path(save()), "--count", "16", "--trace", path("trace.json")});
  const Patch before = cards();
  click(glm::ivec2(before.centre));
  await_text("Picked", controls());
  press("c");
  await("larger cards", [&] { return cards().pixels > 1.5 * before.pixels; });
  quit();
  const Json events = Json::parse(read("trace.json"))["traceEvents"];
  for (const char* pass : {"pose", "picking", "picture"}) {
    const auto is_pass = [&](const Json& event) { return event.value("cat", "") == "pass" && event["name"] == pass; };
    EXPECT_TRUE(std::ranges::any_of(events, is_pass)) << pass;
  }
}

TEST_F(CardViewer, OrbitsAndSurvivesResizing) {
  start_with_cards(1);
  const Image first = screen;
  const Patch start = cards();
  const auto reset = [&] {
    press("r");
    await("the first picture again", [&] { return difference(screen, first, scene()) == 0; });
  };
  const glm::ivec2 middle = scene().centre();
  mouse(middle, "click --repeat 4 --delay 1 5");
  await("a smaller card", [&] { return cards().pixels < 0.42 * start.pixels; });
  const Patch small = cards();
  mouse(middle, "mousedown 3 mousemove_relative 60 0 mouseup 3");
  await("the card following the mouse", [&] { return std::abs(cards().centre.x - small.centre.x - 60) < 8; });
  reset();
  // The card is turned 0.55 radians already, and this drag adds 0.9.
  mouse(middle, "mousedown 1 mousemove_relative -- -200 0 mouseup 1");
  await("the card nearly edge on", [&] { return cards().pixels < 0.3 * start.pixels; });
  reset();
  EXPECT_TRUE(shows("Nobody is picked", controls()));

  // The card keeps its share of the scene's height, and stays in the middle.
  const int first_height = scene().high.y;
  const auto await_card_in = [&](const Area& area) {
    const double scale = static_cast<double>(area.high.y) / first_height;
    await(fmt::format("the card in a window of {}x{}", window.x, window.y), [&] {
      const Patch now = patch_of(screen, area, is_card);
      return std::abs(now.pixels / (scale * scale * start.pixels) - 1) < 0.05 &&
             std::abs(now.centre.x - area.centre().x - scale * (start.centre.x - middle.x)) < 3;
    });
  };
  press("h");
  await_card_in({{0, 0}, window});
  press("h");
  resize({1200, 600});
  await_card_in(scene());
  await_text("Tables", inspector());
  keep("resized");
  resize({1, 1});
  resize({500, 300});
  await_card_in({{0, 0}, window});
  resize({1100, 760});
  await("the first picture again", [&] { return difference(screen, first, scene()) == 0; });
  quit();
}

TEST_F(Viewer, ShowsSkeletonsAndEditsWhatTheGpuIsAheadOnWithoutWaiting) {
  start({"--count", "12"});
  EXPECT_EQ(patch_of(screen, scene(), is_bone).pixels, 0);
  EXPECT_FALSE(shows("GPU ahead", inspector()));
  press("s period");
  await_text("Clock 0.017 s", controls());
  EXPECT_GT(patch_of(screen, scene(), is_bone).pixels, 500);
  keep("skeletons");
  await_text("GPU ahead", inspector());
  for (const char* pass : {"pose", "drift", "shadows", "picture"}) await_text(pass, statistics());
  EXPECT_GT(patch_of(screen, statistics(), is_cpu_bar).pixels, 0);
  press("s");
  await("no skeletons", [&] { return patch_of(screen, scene(), is_bone).pixels == 0; });

  // A number of a vector is typed, and the tab key leads to the next.
  const auto green = [&] { return patch_of(screen, scene(), is_pure_green); };
  EXPECT_EQ(green().pixels, 0);
  click(await_text("Flight, Look", inspector()).centre());
  enter(inspector(), "colour", 140, "0\t1\t0");
  enter(inspector(), "position", 140, "0\t2\t1.5");
  await("a green balloon", [&] { return green().pixels > 200; });
  const Patch balloon = green();

  // The kernel goes on from the edit, and its result comes back to the panel.
  click(await_text("Systems", inspector()).centre());
  await_text("on the GPU", inspector());
  enter(inspector(), "wind", 140, "30");
  press("period");
  await("the balloon blown to the right", [&] { return green().centre.x > balloon.centre.x + 20; });
  click(await_text("Entities", inspector()).centre());
  enter(inspector(), "climb", 200, "60");
  enter(inspector(), "position", 210, "6");
  press("period");
  const Area line = await_text("position", inspector());
  await_text("7", {line.low, {window.x, line.high.y}});
  keep("balloon");

  click(await_text("Tables", inspector()).centre());
  await_text("3000 rows", inspector());
  await_text("GPU ahead", inspector());
  enter(inspector(), "colour", 140, "0\t1\t0");
  enter(inspector(), "position", 140, "0\t1\t1.5");
  enter(inspector(), "size", 200, "1");
  await("a green sheet", [&] { return green().pixels > 4 * balloon.pixels; });
  EXPECT_GT(patch_of(screen, statistics(), is_gpu_bar).pixels, 0);
  EXPECT_TRUE(shows("0 so far", statistics()));
  quit();
}

}  // namespace throng::test
