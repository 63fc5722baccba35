#include "throng/anim/rig.hpp"

#include <algorithm>

#include "anim/bounds.hpp"
#include "anim/character_row.hpp"
#include "anim/clip_packing.hpp"
#include "anim/limits.hpp"
#include "anim/rig_data.hpp"
#include "model/label.hpp"

namespace throng {
namespace detail {
namespace {

RigData prepare_rig(const Model& model) {
  validate(model);
  RigData rig{.name = model.name, .subject = model.name.empty() ? "model" : printable(model.name)};
  check_limit(rig.subject, "clips times nodes", model.clips.size() * model.nodes.size(), max_clips_times_nodes);
  std::vector<Part> parts = list_parts(model, rig.subject);
  rig.skeleton = pack_skeleton(model, rig.subject);
  BoundsFinder bounds(model, rig.skeleton);
  for (const Clip& clip : model.clips) {
    const std::vector<Track> tracks = make_tracks(clip, rig.skeleton);
    bounds.include(tracks);
    const std::string subject = rig.subject + ": " + label("clip", rig.clips.size(), clip.name);
    PackedClip packed = pack_clip(clip, tracks, rig.skeleton, subject);
    rig.clips.push_back(std::move(packed.info));
    rig.clip_blobs.push_back(std::move(packed.blob));
  }
  rig.bounds = bounds.find(parts);
  rig.meshes = pack_meshes(model, std::move(parts), rig.skeleton, rig.bounds, rig.subject);
  return rig;
}

}  // namespace

const RigData& data_of(const Rig& rig) noexcept { return *rig.data_; }

}  // namespace detail

Rig::Rig(const Model& model) : data_(std::make_shared<detail::RigData>(detail::prepare_rig(model))) {}

const std::string& Rig::name() const noexcept { return data_->name; }
std::uint32_t Rig::node_count() const noexcept { return detail::count_of(data_->skeleton.nodes); }
std::span<const ClipInfo> Rig::clips() const noexcept { return data_->clips; }
std::span<const Part> Rig::parts() const noexcept { return data_->meshes.parts; }
std::uint32_t Rig::vertex_count() const noexcept { return data_->meshes.vertex_count; }
Sphere Rig::bounds() const noexcept { return data_->bounds; }

std::optional<std::uint32_t> Rig::find_clip(std::string_view name) const noexcept {
  const auto clip = std::ranges::find(data_->clips, name, &ClipInfo::name);
  if (clip == data_->clips.end()) return std::nullopt;
  return static_cast<std::uint32_t>(clip - data_->clips.begin());
}

RigBytes Rig::gpu_bytes() const noexcept {
  const detail::PackedSkeleton& skeleton = data_->skeleton;
  const std::uint32_t pose = detail::pose_bytes(detail::count_of(skeleton.bindings), skeleton.morph_groups);
  RigBytes bytes{.skeleton = detail::bytes_in(skeleton.blob),
                 .meshes = detail::bytes_in(data_->meshes.blob),
                 .per_character = sizeof(detail::CharacterRow) + sizeof(std::uint32_t) + pose};  // With a generation.
  for (const ClipInfo& clip : data_->clips) bytes.clips += clip.gpu_bytes;
  return bytes;
}

}  // namespace throng
