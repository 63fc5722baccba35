// A file can ask for far more than its own size. Adding up its largest requests first refuses such a file at once, and
// not after the whole budget has been allocated.

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include "gltf/import.hpp"

namespace throng::detail::gltf {
namespace {

/// The elements of the accessor that a member refers to. A count past `limit` has an error of its own.
std::uint64_t elements_asked(const List& accessors, const Element& user, std::string_view key, std::uint64_t limit) {
  const std::optional<std::uint32_t> index = user.index_into(accessors, key);
  return index ? std::min(accessors[*index].whole("count", 0), limit) : 0;
}

std::uint64_t least_attribute_bytes(const List& accessors, const Element& attributes) {
  constexpr std::pair<std::string_view, std::uint64_t> sizes[] = {
      {"POSITION", 12}, {"NORMAL", 12}, {"TANGENT", 12}, {"COLOR_0", 16}, {"JOINTS_0", 12}, {"WEIGHTS_0", 12}};
  std::uint64_t bytes = 0;
  for (const auto& [name, size] : sizes) bytes += size * elements_asked(accessors, attributes, name, max_vertices);
  return bytes;
}

std::uint64_t least_mesh_bytes(const List& accessors, const Element& mesh) {
  std::uint64_t bytes = 0;
  for (const Element primitive : mesh.list("primitives", "primitive")) {
    bytes += least_attribute_bytes(accessors, primitive.object("attributes"));
    bytes += 4 * elements_asked(accessors, primitive, "indices", max_indices);
    for (const Element target : primitive.list("targets", "morph target")) {
      bytes += least_attribute_bytes(accessors, target);
    }
  }
  return bytes;
}

std::uint64_t least_clip_bytes(const List& accessors, const Element& animation) {
  const List samplers = animation.list("samplers", "sampler");
  std::uint64_t bytes = 0;
  for (const Element channel : animation.list("channels", "channel")) {
    const Element target = channel.object("target");
    const std::optional<std::uint32_t> sampler = channel.index_into(samplers, "sampler");
    if (!sampler || !target.has("node")) continue;
    const std::uint64_t value_bytes = target.text("path") == "weights" ? 4 : 12;
    bytes += 4 * elements_asked(accessors, samplers[*sampler], "input", max_keys);
    bytes += value_bytes * elements_asked(accessors, samplers[*sampler], "output", max_keys);
  }
  return bytes;
}

}  // namespace

void check_forecast(const Import& in) {
  const List accessors = in.root.list("accessors", "accessor");
  Budget trial = in.budget;
  for (const Element mesh : in.root.list("meshes", "mesh")) trial.spend(mesh, least_mesh_bytes(accessors, mesh));
  for (const Element animation : in.root.list("animations", "animation")) {
    trial.spend(animation, least_clip_bytes(accessors, animation));
  }
}

}  // namespace throng::detail::gltf
