#include "anim/rig_digest.hpp"

#include <span>

#include <xxhash.h>

#include "throng/core/bytes.hpp"
#include "throng/model/model.hpp"

namespace throng::detail {
namespace {

/// Each part's hash seeds the next.
struct Digest {
  void add_bytes(std::span<const std::byte> bytes) { value = XXH3_64bits_withSeed(bytes.data(), bytes.size(), value); }
  void add_word(std::uint64_t word) { add_bytes(bytes_of(word)); }
  template <class Items>
  void add_all(const Items& items) {
    add_bytes(std::as_bytes(std::span(items)));
  }

  std::uint64_t value = 0;
};

std::uint64_t clip_digest(const Clip& clip) {
  Digest digest;
  digest.add_word(clip.additive ? 1 : 0);
  for (const std::optional<float>& bound : {clip.start, clip.end}) {
    bound ? digest.add_bytes(bytes_of(*bound)) : digest.add_word(0);
  }
  for (const Channel& channel : clip.channels) {
    digest.add_word(channel.node);
    digest.add_word(static_cast<std::uint64_t>(channel.property));
    digest.add_word(static_cast<std::uint64_t>(channel.curve.interpolation));
    digest.add_all(channel.curve.times);
    digest.add_all(channel.curve.values);
  }
  for (const ClipEvent& event : clip.events) {
    digest.add_all(event.name);
    digest.add_bytes(bytes_of(event.time));
  }
  return digest.value;
}

}  // namespace

RigDigests digests_of(const Model& model) {
  RigDigests digests;
  Digest body;
  for (const Node& node : model.nodes) {
    body.add_all(node.name);
    body.add_word(node.parent.value_or(UINT32_MAX));
    body.add_word(node.mesh.value_or(UINT32_MAX));
    body.add_bytes(bytes_of(node.rest.translation));
    body.add_bytes(bytes_of(node.rest.rotation));
    body.add_bytes(bytes_of(node.rest.scale));
    if (node.matrix) body.add_bytes(bytes_of(*node.matrix));
  }
  for (const Mesh& mesh : model.meshes) {
    for (const Primitive& primitive : mesh.primitives) body.add_all(primitive.positions);
  }
  digests.whole = body.value;
  for (const Clip& clip : model.clips) digests.whole += digests.clips.emplace_back(clip_digest(clip));
  for (const NodeMask& mask : model.masks) {
    Digest digest;
    digest.add_all(mask.weights);
    digests.whole += digests.masks.emplace_back(digest.value);
  }
  return digests;
}

}  // namespace throng::detail
