#include "anim/clip/root_motion.hpp"

#include <bit>
#include <cmath>

#include "anim/data/sampling.hpp"
#include "core/fail.hpp"
#include "model/label.hpp"

namespace throng::detail {
namespace {

bool is_turn_and_even_scale(const glm::dmat3& matrix) {
  const glm::dmat3 products = glm::transpose(matrix) * matrix;
  const glm::dmat3 error = products / products[0][0] - glm::dmat3(1.0);
  return glm::determinant(matrix) > 0 && glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < 1e-3;
}

}  // namespace

RootSplitter::RootSplitter(const Model& model, PackedSkeleton& skeleton, std::string_view subject)
    : root_(*model.root_motion),
      translation_quad_(sampling::tg_plane_translations * skeleton.slots() + skeleton.nodes[root_.node].slot),
      rotation_quad_(translation_quad_ + skeleton.slots()),
      motion_quad_(skeleton.rest_quads() - sampling::tg_motion_groups),
      rest_(model.nodes[root_.node].rest) {
  for (auto above = model.nodes[root_.node].parent; above; above = model.nodes[*above].parent) {
    const Node& node = model.nodes[*above];
    const Transform rest{node.rest.translation, glm::normalize(node.rest.rotation), node.rest.scale};
    parent_ = glm::dmat4(node.matrix.value_or(to_matrix(rest))) * parent_;
  }
  const glm::dmat3 linear(parent_);
  if (root_.rotation ? !is_turn_and_even_scale(linear) : glm::determinant(linear) == 0) {
    fail(ErrorCode::unsupported,
         "{}: {} cannot give root motion, because its ancestors {}; apply their transforms to the model first", subject,
         label("node", root_.node, model.nodes[root_.node].name),
         root_.rotation ? "mirror it or scale it unevenly" : "flatten it");
  }
  if (root_.rotation) parent_turn_ = glm::normalize(glm::quat_cast(linear / glm::length(linear[0])));
  pivot_ = parent_ * glm::dvec4(rest_.translation, 1);
  skeleton.blob[motion_quad_] = std::bit_cast<Quad>(glm::vec4(pivot_, 0));
}

Track RootSplitter::take_translation(Track& track) const {
  const glm::dmat3 to_model(parent_);
  const glm::dmat3 to_parent = glm::inverse(to_model);
  const glm::dvec3 rest(rest_.translation);
  const glm::dvec3 taken(root_.axes);
  Track motion = track;
  motion.rest_quad = motion_quad_;
  for (std::size_t index = 0; index < track.values.size(); ++index) {
    const glm::dvec3 moved = to_model * (glm::dvec3(track.values[index]) - rest);
    motion.values[index] = glm::vec4(pivot_ + moved * taken, 0);
    track.values[index] = glm::vec4(rest + to_parent * (moved * (1.0 - taken)), 0);
  }
  collapse_if_still(track);
  collapse_if_still(motion);
  return motion;
}

Track RootSplitter::take_rotation(Track track) const {
  const glm::dquat from_rest = glm::conjugate(parent_turn_ * glm::normalize(glm::dquat(rest_.rotation)));
  track.rest_quad = motion_quad_ + 1;
  for (glm::vec4& value : track.values) {
    const glm::dquat turn = parent_turn_ * glm::dquat(value.w, value.x, value.y, value.z) * from_rest;
    value = glm::vec4(turn.x, turn.y, turn.z, turn.w);
  }
  return track;
}

void RootSplitter::split(std::vector<Track>& tracks) const {
  const auto find = [&](std::uint32_t quad) { return std::ranges::find(tracks, quad, &Track::rest_quad); };
  if (const auto track = find(translation_quad_); track != tracks.end()) tracks.push_back(take_translation(*track));
  if (const auto track = find(rotation_quad_); root_.rotation && track != tracks.end()) {
    Track motion = take_rotation(std::move(*track));
    tracks.erase(track);
    tracks.push_back(std::move(motion));
  }
}

}  // namespace throng::detail
