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

TEST_F(Limits, CountEveryUseOfAnAccessorAgainstTheMemoryLimit) {
  options.memory_budget = 1'000'000;
  set("/accessors/0", R"({"type": "MAT4", "componentType": 5126, "count": 8192})");
  set("/meshes/0/primitives", "[]");
  set("/skins/0", R"({"joints": [0], "inverseBindMatrices": 0})");
  EXPECT_EQ(load().skins.size(), 1);
  set("/skins/1", R"({"joints": [0], "inverseBindMatrices": 0})");
  EXPECT_TRUE(refuses(text(), ErrorCode::limit_exceeded, "accessor 0: it needs 512 KiB"));
}

// The buffer is missing, so these errors come before anything is read.
TEST_F(Limits, AddUpMeshesBeforeReadingAny) {
  set("/accessors/0/count", 1 << 25);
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
