#include <glm/geometric.hpp>

#include "apps/program.hpp"
#include "support/gpu.hpp"

namespace throng::test {

using Command = Program;

TEST_F(Command, GivesHelpAndItsVersionWithNoVulkan) {
  const Outcome help = run_bare({"--help"}, without_vulkan);
  EXPECT_EQ(help.status, 0);
  for (const char* word : {"pose", "crowd", "info", "--device"}) EXPECT_THAT(help.output, HasSubstr(word));
  EXPECT_THAT(run_bare({"crowd", "--help"}, without_vulkan).output, HasSubstr("--count"));
  EXPECT_THAT(run_bare({"--version"}, without_vulkan).output,
              ::testing::MatchesRegex("throng [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST_F(Command, RefusesMistakesWithStatusTwo) {
  EXPECT_TRUE(refused(run({}), 2, {"pose, crowd, view or info"}));
  EXPECT_TRUE(refused(run({"dance"}), 2, {"dance"}));
  EXPECT_TRUE(refused(run({"pose"}), 2, {"FILE", "throng pose --help"}));
  EXPECT_TRUE(refused(run({"info", "--colour"}), 2, {"--colour"}));
  for (const char* time : {"nan", "inf", "-inf", "1e999", "0,5", "soon", ""}) {
    EXPECT_TRUE(refused(run({"pose", save(), "--time", time}), 2, {"--time"})) << time;
  }
}

TEST_F(Command, TakesTheDeviceBeforeOrAfterTheSubcommand) {
  const Json devices = run_json({"info"})["devices"];
  ASSERT_EQ(std::ranges::count(devices, Json(true), [](const Json& device) { return device["chosen"]; }), 1);
  const std::string name = devices[0]["name"];
  EXPECT_THAT(run_bare({"info", "--device", "0"}).output, HasSubstr("* 0  " + name));
  EXPECT_TRUE(refused(run_bare({"--device", "abacus", "pose", save()}), 1, {"abacus", name}));
  EXPECT_TRUE(refused(run_bare({"pose", save(), "--device", "abacus"}), 1, {"abacus", name}));
}

TEST_F(Command, TracesACrowdsFrames) {
  EXPECT_EQ(run({"crowd", "--count", "3", "--frames", "4", "--trace", "trace.json"}).status, 0);
  const Json events = Json::parse(read("trace.json"))["traceEvents"];
  EXPECT_EQ(std::ranges::count(events, Json("frame"), [](const Json& event) { return event["name"]; }), 4);
  EXPECT_GE(std::ranges::count(events, "pass", [](const Json& event) { return event.value("cat", ""); }), 4);
  EXPECT_TRUE(refused(run({"crowd", "--trace", "absent/trace.json"}), 1, {"absent/trace.json"}));
  EXPECT_TRUE(refused(run({"crowd", "--trace", save()}), 2, {"would replace the model"}));
  EXPECT_TRUE(refused(run({"crowd", "--trace", save("CARD.GlTf")}), 2, {"would replace the model"}));
}

TEST_F(Command, OnlyWarnsOfACacheThatCannotBeWritten) {
  const Outcome outcome = run_bare({"pose", save()}, "XDG_CACHE_HOME=" + path(save()).string());
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.errors, HasSubstr("warning: cannot write"));
}

TEST_F(Command, NeedsVulkanOnlyToUseADevice) {
  EXPECT_EQ(run({"pose", save(), "--cpu"}, without_vulkan).status, 0);
  EXPECT_EQ(run({"info", save()}, without_vulkan).status, 0);
  EXPECT_THAT(run_bare({"info"}, without_vulkan).output, HasSubstr("no Vulkan device"));
  EXPECT_TRUE(refused(run_bare({"pose", save()}, without_vulkan), 1, {"Vulkan"}));
}

TEST_F(Command, GivesABrokenFileOneLineAndStatusOne) {
  card.json["nodes"][0]["mesh"] = 7;
  write("cut.gltf", R"({"asset": {"vers)");
  for (const char* command : {"pose", "crowd", "info"}) {
    EXPECT_TRUE(refused(run({command, save()}), 1, {"card.gltf", "node 0", "7"}));
    EXPECT_TRUE(refused(run({command, "cut.gltf"}), 1, {"cut.gltf"}));
    EXPECT_TRUE(refused(run({command, "not\nthere.glb"}), 1, {"there.glb"}));
  }
}

TEST_F(Command, KeepsWarningsBackWhenAFileLoadsButCannotBeRigged) {
  card.add_clip("Unsorted and too late", {1e9f, 0}, {0, 0, 0, 1, 1, 1});
  for (const char* command : {"pose", "crowd", "info"}) {
    EXPECT_TRUE(refused(run({command, save()}), 1, {"card.gltf", "clip 0"}));
  }
}

TEST_F(Command, RefusesAMeshThatIsSharedPastTheLimits) {
  card.json["accessors"].push_back({{"type", "VEC3"}, {"componentType", 5126}, {"count", 1 << 16}});
  card.primitive() = {{"attributes", {{"POSITION", card.json["accessors"].size() - 1}}}};
  card.primitive()["targets"] = std::vector(16, Json::object());
  card.json["nodes"] = std::vector(257, Json{{"mesh", 0}});
  EXPECT_TRUE(refused(run({"info", save()}), 1, {"card.gltf", "269484032 influences and morph targets", "268435456"}));
}

TEST_F(Command, RefusesManyClipsOfManyMorphWeights) {
  card.primitive()["targets"] = std::vector(16'384, Json::object());
  card.json["animations"] = std::vector(8191, Json::object());
  EXPECT_TRUE(refused(run({"info", save()}), 1, {"card.gltf", "33558527 clips times nodes", "33554432"}));
}

TEST_F(Command, ReadsOutsideTheModelsFolderOnlyWhereItIsAllowed) {
  Json moved = Json::parse(read(save()));
  moved["buffers"][0]["uri"] = "../" + moved["buffers"][0]["uri"].get<std::string>();
  std::filesystem::create_directory(path("models"));
  write("models/card.gltf", moved.dump());
  EXPECT_TRUE(refused(run({"info", "models/card.gltf"}), 1, {"buffer 0", "reachable folder"}));
  EXPECT_EQ(run_json({"pose", "models/card.gltf", "--cpu", "--reachable-folder", "."})["nodes"][0]["name"], "Card");
}

TEST_F(Command, TakesACrowdsFileAfterItsClips) {
  card.add_clip("Slide", {0, 1}, {0, 0, 0, 1, 1, 1});
  EXPECT_EQ(run_json({"crowd", "--count", "1", "--clip", "Slide", save()})["model"], "card.gltf");
  EXPECT_EQ(run_json({"crowd", "--count", "1", "--clip", "Slide", save("CARD.GLTF")})["model"], "CARD.GLTF");
}

TEST_F(Command, FailsWhenItsOutputCannotBeWritten) {
  for (const Words& words : {Words{"--help"}, Words{"info", save()}, Words{"pose", save(), "--cpu", "--json"}}) {
    EXPECT_TRUE(refused(run(words, "", ">/dev/full"), 1, {"standard output", "No space"}));
  }
}

TEST_F(Command, FailsOnAnyMessageFromTheValidationLayers) {
  if (!for_tests().validation) GTEST_SKIP() << "THRONG_TEST_VALIDATION is 0";
  // Advice on best practices is a sure source of messages.
  const Outcome outcome = run({"pose", save()}, "VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_BEST_PRACTICES_EXT");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("validation failed"));
}

TEST_F(Command, KeepsNamesAsTextInJsonAndOnATerminal) {
  const std::string name = "a\"b\\c\n\x1b[2J\xC2\x9B\xE2\x80\xAE\xE2\x80\xAC Hüfte ❤";
  card.json["nodes"][0]["name"] = name;
  card.add_clip(name, {0}, {0, 0, 0});
  EXPECT_EQ(run_json({"pose", save(), "--cpu"})["nodes"][0]["name"], name);
  const Json info = run_json({"info", save("caf\xE9 '1'.gltf")});
  EXPECT_EQ(info["clips"][0]["name"], name);
  EXPECT_EQ(info["model"], "café '1'.gltf");

  const std::string shown = R"(a"b\c\u000a\u001b[2J\u009b\u202e\u202c Hüfte ❤)";
  EXPECT_THAT(run({"pose", save(), "--cpu"}).output, HasSubstr(shown));
  EXPECT_THAT(run({"info", save()}).output, HasSubstr(shown));
  EXPECT_TRUE(refused(run({"pose", save(), "--clip", "\xFF\xED\xA0\x80"}), 2, {shown, "'ÿí\u00A0\\u0080'"}));

  card.json["nodes"][0]["rotation"] = {0, 0, 0, 0};
  EXPECT_THAT(run({"info", save()}).errors, ::testing::AllOf(HasSubstr("warning"), HasSubstr(shown)));
  card.json["nodes"][0]["mesh"] = 7;
  EXPECT_TRUE(refused(run({"info", save("\x1b[2J.gltf")}), 1, {shown, R"(\u001b[2J.gltf)"}));
}

TEST_F(Command, InfoDescribesAModel) {
  card.add_clip("Slide", {1, 3.5}, {0, 0, 0, 1, 0, 0});
  card.json["nodes"].push_back({{"name", "Bone"}});
  card.json["skins"][0] = {{"name", "Spine"}, {"joints", {1}}};
  const Json info = run_json({"info", save()});
  EXPECT_EQ(info["nodes"], 2);
  EXPECT_EQ(info["vertices"], 6);
  EXPECT_EQ(info["triangles"], 2);
  EXPECT_EQ(info["skins"], Json::parse(R"([{"name": "Spine", "joints": 1}])"));
  EXPECT_EQ(info["clips"][0]["start"], 0);
  EXPECT_EQ(info["clips"][0]["duration"], 3.5);
  EXPECT_GE(info["gpu_bytes"]["meshes"], 6 * 12);
  EXPECT_THAT(run({"info", save()}).output, ::testing::ContainsRegex("0 +0.000 +3.500 .* Slide"));
}

/// Has two clips, of which "Slide" goes from x = 10 at one second to x = 30 at three.
class PoseCommand : public Program {
 protected:
  PoseCommand() {
    card.json["nodes"][0]["translation"] = {5, 0, 0};
    card.add_clip("Back", {0, 1}, {0, 0, 0, -4, 0, 0});
    card.add_clip("Slide", {1, 3}, {10, 0, 0, 30, 0, 0});
  }

  float x_with(Words options) {
    options.insert(options.begin(), {"pose", save(), "--cpu"});
    return run_json(options)["nodes"][0]["world"][12];
  }
};

TEST_F(PoseCommand, SamplesAtTheFilesOwnTimeWithoutLooping) {
  EXPECT_FLOAT_EQ(x_with({}), 5);
  EXPECT_FLOAT_EQ(x_with({"--time", "0.5"}), -2);
  EXPECT_FLOAT_EQ(x_with({"--clip", "Slide"}), 10);
  EXPECT_FLOAT_EQ(x_with({"--clip", "Slide", "--time", "1.5"}), 15);
  EXPECT_FLOAT_EQ(x_with({"--clip", "1", "--time", "-2"}), 10);
  EXPECT_FLOAT_EQ(x_with({"--clip", "1", "--time", "3"}), 30);
  EXPECT_FLOAT_EQ(x_with({"--clip", "1", "--time", "1e300"}), 30);
}

TEST_F(PoseCommand, GivesTheVerticesOfTheSceneOnEitherProcessor) {
  card.json["nodes"].push_back({{"name", "Left out"}, {"mesh", 0}});
  const Words on_gpu{"pose", save(), "--clip", "1", "--time", "2", "--vertices"};
  Words on_cpu = on_gpu;
  on_cpu.emplace_back("--cpu");
  for (const Json& pose : {run_json(on_gpu), run_json(on_cpu)}) {
    ASSERT_EQ(pose["nodes"].size(), 1);
    ASSERT_EQ(pose["meshes"].size(), 1);
    ASSERT_EQ(pose["meshes"][0]["positions"].size(), 6);
    EXPECT_LT(glm::distance(vec3_of(pose["meshes"][0]["positions"][2]), {21, 2, 0}), 1e-4);
  }
  EXPECT_THAT(run(on_cpu).output, ::testing::ContainsRegex("21.000000 +2.000000 +0.000000"));
  EXPECT_FALSE(run_json({"pose", save(), "--cpu"}).contains("meshes"));
}

TEST_F(PoseCommand, ListsTheClipsWhenOneIsUnknown) {
  for (const char* clip : {"Jump", "2", "-1"}) {
    EXPECT_TRUE(refused(run({"pose", save(), "--clip", clip}), 2, {"card.gltf", clip, R"(0 "Back", 1 "Slide")"}));
  }
}

TEST_F(PoseCommand, WritesNullForWhatOverflows) {
  card.json["nodes"] = Json::parse(R"([{"children": [1], "scale": [1e30, 1, 1]}, {"scale": [1e30, 1, 1]}])");
  EXPECT_TRUE(run_json({"pose", save(), "--cpu"})["nodes"][1]["world"][0].is_null());
}

}  // namespace throng::test
