#include <cstdint>
#include <optional>
#include <string>

#include "gltf/asset.hpp"
#include "support/heap.hpp"

namespace throng::test {
namespace {

class Limits : public Asset {
 public:
  /// A file that is broken after a list of `count` items, which only a check before parsing can get past.
  static std::string with_list(std::string_view name, int count) {
    std::string items;
    for (int i = 1; i < count; ++i) items += "0,";
    return fmt::format(R"({{"asset": {{"version": "2.0"}}, "{}": [{}0] broken)", name, items);
  }
};

}  // namespace

TEST_F(Limits, RefuseLongListsBeforeParsingThem) {
  EXPECT_TRUE(refuses(with_list("nodes", (1 << 20) + 1), ErrorCode::limit_exceeded,
                      "1048577 nodes are more than the limit of 1048576"));
  EXPECT_TRUE(refuses(with_list("accessors", (1 << 22) + 1), ErrorCode::limit_exceeded,
                      R"(4194305 items of "accessors" are more than the limit of 4194304)"));
}

TEST_F(Limits, RefuseAHugeModelUnread) {
  const std::filesystem::path file = write("huge.glb", glb());
  std::filesystem::resize_file(file, std::uintmax_t{1} << 31);
  EXPECT_THAT(try_load_gltf(file).error().what(),
              HasSubstr("huge.glb: 2147483648 bytes in one file are more than the limit of 2147483647"));
}

TEST_F(Limits, CountJsonValuesAgainstTheMemoryLimit) {
  options.memory_budget = 1 << 20;
  EXPECT_TRUE(refuses(with_list("extras", 20'000), ErrorCode::limit_exceeded, "it needs 2.4 MiB"));
}

TEST_F(Limits, CountWhatTheParserWouldQuoteInAnError) {
  options.memory_budget = 1 << 20;
  EXPECT_TRUE(refuses('{' + std::string(100'000, '\n') + 'x', ErrorCode::limit_exceeded, "it needs"));
  EXPECT_TRUE(refuses(R"({"a": )" + std::string(200'000, '1') + '}', ErrorCode::limit_exceeded, "it needs"));
  std::string lines;
  for (int line = 0; line < 2000; ++line) lines += "\r\n" + std::string(20, '\t') + "-1,";
  EXPECT_EQ(load(R"({"extras": [)" + lines + "1]," + text().substr(1)).meshes.size(), 1);
}

TEST_F(Limits, CountEveryUseOfAnAccessorAgainstTheMemoryLimit) {
  options.memory_budget = 1'500'000;
  write("zeros.bin", std::string(524'288, '\0'));
  set("/buffers/1", R"({"uri": "zeros.bin", "byteLength": 524288})");
  set("/bufferViews/0", R"({"buffer": 1, "byteLength": 524288})");
  set("/accessors/0", R"({"type": "MAT4", "componentType": 5126, "count": 8192, "bufferView": 0})");
  set("/meshes/0/primitives", "[]");
  set("/skins/0", R"({"joints": [0], "inverseBindMatrices": 0})");
  EXPECT_EQ(load().skins.size(), 1);
  set("/skins/1", R"({"joints": [0], "inverseBindMatrices": 0})");
  EXPECT_TRUE(refuses(text(), ErrorCode::limit_exceeded, "accessor 0: it needs 512 KiB"));
}

// The buffer is missing, so these errors come before anything is read.
TEST_F(Limits, AddUpMeshesBeforeReadingAny) {
  set("/accessors/0/count", 1 << 25);
  set(primitive + "/mode", 0);
  add_morph_targets(10);
  EXPECT_TRUE(refuses(text("gone.bin"), ErrorCode::limit_exceeded, "mesh 0: it needs 4224 MiB"));
}

TEST_F(Limits, AddUpChannelsBeforeReadingAny) {
  add_channel("scale", {0}, {1, 1, 1});
  set("/accessors/1/count", 1 << 24);
  set("/accessors/2/count", 1 << 24);
  for (int channel = 1; channel < 17; ++channel) {
    set("/animations/0/channels/-", R"({"sampler": 0, "target": {"node": 0, "path": "scale"}})");
  }
  EXPECT_TRUE(refuses(text("gone.bin"), ErrorCode::limit_exceeded, R"(animation 0 ("Run"): it needs 4352 MiB)"));
}

TEST_F(Limits, AddUpSkinsBeforeReadingAny) {
  set("/accessors/1", R"({"type": "MAT4", "componentType": 5126, "count": 1048576, "bufferView": 0})");
  for (int skin = 0; skin < 65; ++skin)
    set(fmt::format("/skins/{}", skin), R"({"joints": [0], "inverseBindMatrices": 1})");
  EXPECT_TRUE(refuses(text("gone.bin"), ErrorCode::limit_exceeded, "skin 63: it needs 64 MiB"));
}

TEST_F(Limits, AddUpEveryPartOfAPrimitiveThatIsRead) {
  const auto needs = [&](int bytes_a_vertex) {
    return refuses(text("gone.bin"), ErrorCode::limit_exceeded,
                   fmt::format("mesh 0: it needs {} MiB", 16 * bytes_a_vertex));
  };
  options.memory_budget = 1 << 20;
  set("/accessors/0/count", 1 << 24);
  set("/accessors/1", R"({"type": "VEC4", "componentType": 5126, "count": 16777216})");
  EXPECT_TRUE(needs(12 + 4));
  set(primitive + "/mode", 6);
  EXPECT_TRUE(needs(12 + 4 + 12));
  set(primitive + "/mode", 0);
  set(primitive + "/attributes/TEXCOORD_3", 1);
  set(primitive + "/attributes/JOINTS_1", 1);
  EXPECT_TRUE(needs(12));
  set("/materials/0", R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 3}}})");
  set(primitive + "/material", 0);
  EXPECT_TRUE(needs(12 + 8));
  set(primitive + "/attributes/WEIGHTS_1", 1);
  EXPECT_TRUE(needs(12 + 8 + 2 * 32));  // As they are read, and again when the sets are joined.
}

TEST_F(Limits, AddUpMorphTargetsOfEveryPrimitiveAndNode) {
  options.memory_budget = 2 << 20;
  for (int target = 0; target < 1000; ++target) set(fmt::format("/meshes/1/primitives/0/targets/{}", target), "{}");
  for (int node = 0; node < 1000; ++node) set("/nodes/-", R"({"mesh": 1})");
  EXPECT_TRUE(refuses(text("gone.bin"), ErrorCode::limit_exceeded, "node "));
  for (int more = 0; more < 100; ++more) set("/meshes/1/primitives/-", "{}");
  EXPECT_TRUE(refuses(text("gone.bin"), ErrorCode::limit_exceeded, "mesh 1: it needs"));
}

TEST_F(Limits, AddUpChannelsThatPointAtWeights) {
  add_morph_targets(64);
  add_channel("weights", {0}, Floats(64, 0));
  set("/accessors/1/count", 1 << 24);
  set("/accessors/2/count", 1 << 30);
  set("/animations/0/channels/0/target",
      R"({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/nodes/0/weights"}}})");
  EXPECT_TRUE(refuses(text("gone.bin"), ErrorCode::limit_exceeded, R"(animation 0 ("Run"): it needs 4160 MiB)"));
}

TEST_F(Limits, SpendOnceOnABufferOrAViewThatFails) {
  options.memory_budget = 1 << 20;
  add_view(std::string(1000, 'x'));
  set("/buffers/1", fmt::format(R"({{"byteLength": 4, "uri": "data:;base64,{}*"}})", std::string(50'000, 'A')));
  set("/bufferViews/1", R"({"buffer": 1, "byteLength": 4})");
  set("/bufferViews/2", R"({"buffer": 0, "byteLength": 50000, "extensions": {"EXT_meshopt_compression":
      {"buffer": 0, "byteLength": 1000, "byteStride": 100, "count": 500, "mode": "ATTRIBUTES"}}})");
  for (std::size_t image = 0; image < 60; ++image) {
    set(fmt::format("/images/{}/bufferView", image), 1 + image % 2);
    set(fmt::format("/textures/{}/source", image), image);
    set(fmt::format("/materials/{}/pbrMetallicRoughness/baseColorTexture/index", image), image);
  }
  load();
  EXPECT_THAT(warnings, ::testing::Contains(HasSubstr("buffer 1: its data URI is not valid base64")));
  EXPECT_THAT(warnings, ::testing::Contains(HasSubstr("buffer view 2")));
  EXPECT_THAT(warnings, ::testing::Each(::testing::Not(HasSubstr("budget"))));
}

TEST_F(Limits, EndInAnErrorWhereverTheHeapRunsOut) {
  add_skin();
  add_channel("scale", {0, 1}, {1, 1, 1, 2, 2, 2});
  const std::filesystem::path file = write("figure.glb", glb());
  for (std::uint64_t nth = 0;; ++nth) {
    std::optional<Result<Model>> model;
    if (!fail_allocation(nth, [&] { model.emplace(try_load_gltf(file)); })) break;
    ASSERT_TRUE(*model || model->error().code() == ErrorCode::out_of_memory) << nth << ": " << model->error().what();
  }
}

}  // namespace throng::test
