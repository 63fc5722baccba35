// An input is a GLB file; or JSON and, after a zero byte, the file data.bin, so that each can change its length alone.

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string_view>

#include "throng/anim/pose.hpp"
#include "throng/anim/rig.hpp"
#include "throng/gltf/load.hpp"

#include "core/text.hpp"
#include "fuzz/target.hpp"
#include "support/scratch_folder.hpp"

namespace throng::fuzz {
namespace {

std::filesystem::path write_model(std::string_view input) {
  static const test::ScratchFolder folder;
  const std::size_t end = input.starts_with("glTF") ? input.size() : std::min(input.find('\0'), input.size());
  const auto write = [](const char* name, std::string_view bytes) {
    std::filesystem::path file = folder.path() / name;
    std::filesystem::remove(file);  // Some file systems flush a file that is written over.
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
  };
  write("data.bin", input.substr(std::min(end + 1, input.size())));
  return write("model.gltf", input.substr(0, end));
}

void check_message(std::string_view message) {
  require(message.find("model.gltf: ") != std::string_view::npos, "a message names the file");
  require(detail::printable(message) == message, "a message is one line of plain text");
}

/// Sharing a mesh is allowed, and only makes a run slow.
bool is_quick_to_pose(const Model& model) {
  std::uint64_t work = 0;
  for (const Node& node : model.nodes) {
    if (!node.mesh) continue;
    for (const Primitive& primitive : model.meshes[*node.mesh].primitives) {
      work += primitive.positions.size() * (1 + primitive.influences + primitive.morph_targets.size());
    }
  }
  return work < 20'000;
}

void pose_model(const Model& model) {
  const Rig rig(model);
  const Pose rest = evaluate_pose(rig, {});
  require(rest.vertices.positions.size() == rig.vertex_count(), "a pose has every vertex");
  for (std::uint32_t clip = 0; clip < std::min<std::size_t>(rig.clips().size(), 3); ++clip) {
    const Layer layers[] = {{.clip = clip, .time = 0.4 * rig.clips()[clip].duration},
                            {.clip = 0, .time = 1.5, .weight = 0.5f, .wrap = Wrap::clamp}};
    (void)evaluate_bounds(rig, evaluate_pose(rig, layers).nodes);
  }
}

}  // namespace

bool accepts(std::string_view input) {
  const Result<Model> model = try_load_gltf(write_model(input), {.log = check_message, .memory_budget = 4 << 20});
  if (!model) {
    check_message(model.error().what());
    return false;
  }
  validate(model.value());
  try {
    if (is_quick_to_pose(model.value())) pose_model(model.value());
  } catch (const Error& error) {
    check_message(error.what());
    require(error.code() == ErrorCode::limit_exceeded, "only a limit keeps a loaded model from being posed");
    return false;
  }
  return true;
}

}  // namespace throng::fuzz
