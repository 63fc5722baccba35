#include <set>

#include <fcntl.h>
#include <unistd.h>

#include "apps/program.hpp"
#include "figure/figure.hpp"
#include "stage/clip_chooser.hpp"

namespace throng::test {

using CrowdCommand = Program;

TEST_F(CrowdCommand, ReportsTheDeviceAndTheTimings) {
  const Json report = run_json({"crowd", "--count", "50", "--frames", "3", "--clip", "Run", "Wave", "--clip", "0"});
  EXPECT_EQ(report["count"], 50);
  EXPECT_EQ(report["frames"], 3);
  EXPECT_EQ(report["clips"], Json({0, 1, 3}));
  EXPECT_GT(report["pose_ms"], 0);
  EXPECT_GT(report["host_ms"], 0);
  EXPECT_GE(report["frame_ms"], report["pose_ms"]);
  EXPECT_GE(report["gpu_bytes"], 50 * 17 * 48);
  EXPECT_FALSE(report.contains("picture"));

  const Outcome text = run({"crowd", "--count", "2"});
  EXPECT_THAT(text.output, HasSubstr(report["device"].get<std::string>()));
  EXPECT_THAT(text.output, ::testing::ContainsRegex("pose +[0-9]+\\.[0-9]+ ms"));
}

TEST_F(CrowdCommand, RefusesSizesPastItsLimitsBeforeOpeningADevice) {
  for (const char* count : {"0", "-1", "10000001", "4294967297", "1e3", "1.5", "nan", "0x10"}) {
    EXPECT_TRUE(refused(run({"crowd", "--count", count}, without_vulkan), 2, {"--count", "10000000", count}));
    EXPECT_TRUE(refused(run({"crowd", "--frames", count}, without_vulkan), 2, {"--frames", count}));
  }
  for (const char* size : {"0x10", "10x0", "8193x1", "8192x8192", "65536x65536", "640", "640x", "-1x5", "4x4x4"}) {
    EXPECT_TRUE(refused(run({"crowd", "--size", size}, without_vulkan), 2, {"--size", "8192", size}));
  }
}

TEST_F(CrowdCommand, RefusesACrowdThatTheDeviceCannotHold) {
  for (int node = 1; node < 2000; ++node) card.json["nodes"].push_back({{"mesh", 0}});
  EXPECT_TRUE(
      refused(run({"crowd", save(), "--count", "10000000"}), 1, {"card.gltf", "10000000 characters need", "--count"}));
}

TEST_F(CrowdCommand, FindsABadPicturePathBeforeOpeningADevice) {
  std::filesystem::create_directory(path("folder"));
  EXPECT_TRUE(refused(run({"crowd", "--out", "nowhere/a.png"}, without_vulkan), 1, {"nowhere/a.png", "No such"}));
  EXPECT_TRUE(refused(run({"crowd", "--out", "folder"}, without_vulkan), 1, {"folder", "directory"}));
  EXPECT_TRUE(refused(run({"crowd", "--out", std::string(300, 'a')}, without_vulkan), 1, {"too long"}));
  EXPECT_TRUE(refused(run({"crowd", save(), "--out", "./card.gltf"}, without_vulkan), 2, {"replace the model"}));
}

TEST_F(CrowdCommand, KeepsTheOldPictureWhenTheNewOneCannotBeWritten) {
  write("old.png", "precious");
  const std::string small_files = "trap '' XFSZ; ulimit -f 1; MESA_SHADER_CACHE_DISABLE=true __GL_SHADER_DISK_CACHE=0";
  EXPECT_TRUE(refused(run({"crowd", "--count", "1", "--size", "64x64", "--out", "old.png"}, small_files), 1,
                      {"old.png", "too large"}));
  EXPECT_EQ(read("old.png"), "precious");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(path("")), {}), 1);
}

TEST_F(CrowdCommand, WritesThroughALinkAndAsAJpegByName) {
  write("real", "old");
  std::filesystem::create_symlink("real", path("link.Jpg"));
  run_json({"crowd", "--count", "1", "--size", "33x17", "--out", "link.Jpg"});
  EXPECT_TRUE(read("real").starts_with("\xFF\xD8"));
  EXPECT_EQ(read_picture("real").width, 33);
}

TEST_F(CrowdCommand, WarnsOfAMissingTextureOnlyWhenItDraws) {
  set_texture({1, 1, {0, 0, 0, 255}});
  std::filesystem::remove(path("texture.png"));
  EXPECT_EQ(run({"pose", save(), "--cpu"}).errors, "");
  const Outcome outcome = run({"crowd", save(), "--count", "1", "--size", "1x1", "--out", "a.png", "--json"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.errors, ::testing::ContainsRegex("^throng: warning: .*texture.png"));
  EXPECT_EQ(Json::parse(outcome.output)["picture"]["visible"], 1);
}

TEST_F(CrowdCommand, AnimatesButDoesNotDrawAModelWithNoTriangles) {
  card.json["nodes"][0].erase("mesh");
  EXPECT_EQ(run_json({"crowd", save(), "--count", "3"})["count"], 3);
  EXPECT_TRUE(refused(run({"crowd", save(), "--out", "a.png"}), 1, {"card.gltf", "no triangles"}));
  EXPECT_FALSE(std::filesystem::exists(path("a.png")));
}

TEST_F(CrowdCommand, RefusesToDrawTooManyTrianglesBeforeOpeningADevice) {
  card.json["accessors"].push_back({{"type", "SCALAR"}, {"componentType", 5125}, {"count", 3 << 16}});
  card.primitive()["indices"] = card.json["accessors"].size() - 1;
  for (int node = 1; node < 257; ++node) {
    card.json["nodes"].push_back({{"mesh", 0}});
    card.json["scenes"][0]["nodes"].push_back(node);
  }
  EXPECT_TRUE(refused(run({"crowd", save(), "--out", "a.png"}, without_vulkan), 1,
                      {"card.gltf", "16842752 triangles, and 16777216 can be drawn"}));
}

TEST_F(CrowdCommand, ShowsProgressOnATerminalAndWipesIt) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
  ASSERT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
  const Outcome outcome =
      run({"crowd", "--count", "1", "--size", "8x8", "--out", "a.png"}, "", std::string("2>") + ptsname(terminal));
  std::string shown(4096, '\0');
  shown.resize(std::max<ssize_t>(::read(terminal, shown.data(), shown.size()), 0));
  close(terminal);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(shown, ::testing::ContainsRegex("\rdrawing +\r +\r$"));
}

TEST(ClipChooser, GivesEachCharacterItsOwnPhaseAndABlendThatKeepsInStep) {
  const Rig rig(apps::make_figure());
  apps::ClipChooser chooser(rig, {0, 1});
  EXPECT_EQ(chooser.next()[0].time, 0);
  std::set<double> times;
  std::set<std::uint32_t> clips;
  for (int character = 0; character < 100; ++character) {
    const auto [main, other] = chooser.next();
    ASSERT_EQ(*main.clip + *other.clip, 1);
    const double stretch = rig.clips()[*other.clip].duration / rig.clips()[*main.clip].duration;
    EXPECT_NEAR(other.time, stretch * main.time, 1e-6);
    EXPECT_NEAR(other.rate, stretch * main.rate, 1e-6);
    EXPECT_FLOAT_EQ(main.weight + other.weight, 1);
    EXPECT_GT(other.weight, 0);
    times.insert(main.time);
    clips.insert(*main.clip);
  }
  EXPECT_EQ(times.size(), 100);
  EXPECT_EQ(clips.size(), 2);
}

TEST(ClipChooser, ChoosesClipsThatSuitACrowdOrElseTheFirstFew) {
  const auto chosen = [](const Words& names) {
    Model model{.nodes = {{}}};
    for (const std::string& name : names) model.clips.push_back({.name = name});
    const std::vector<std::uint32_t> clips = apps::crowd_clips(Rig(model));
    return std::set(clips.begin(), clips.end());
  };
  EXPECT_THAT(chosen({"Death", "Walking_Backwards", "WALKING", "idle"}), ::testing::ElementsAre(2, 3));
  EXPECT_THAT(chosen({"Take 1", ""}), ::testing::ElementsAre(0, 1));
  EXPECT_THAT(chosen({}), ::testing::IsEmpty());
}

}  // namespace throng::test
