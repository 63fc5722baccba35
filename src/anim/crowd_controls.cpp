// How the CPU steers the characters that it owns. throng/anim/control.glsl does the same for the GPU.

#include "anim/crowd_state.hpp"

namespace throng {
namespace {

using detail::gpu_owns_placement;
using detail::gpu_owns_playback;
using detail::Playback;
using detail::TgLayer;

/// Replaces a layer with `changed(playback, layer)`.
template <class Changed>
void change_layer(const detail::CrowdState& crowd, Character character, std::uint32_t index, const Changed& changed) {
  detail::Herd& herd = crowd.herd(character, gpu_owns_playback);
  const Playback playback = herd.playback();
  playback.check_index(index);
  herd.write_layer(character.row, index, changed(playback, herd.character(character.row).layers.at[index]));
}

}  // namespace

glm::mat4 Crowd::placement(Character character) const {
  return detail::matrix_of(state_->herd(character, gpu_owns_placement).character(character.row).placement);
}

void Crowd::set_placement(Character character, const glm::mat4& placement) {
  detail::Herd& herd = state_->herd(character, gpu_owns_placement);
  herd.write_placement(character.row, herd.playback().encode_placement(placement), false);
}

void Crowd::teleport(Character character, const glm::mat4& placement) {
  detail::Herd& herd = state_->herd(character, gpu_owns_placement);
  herd.write_placement(character.row, herd.playback().encode_placement(placement), true);
}

std::array<Layer, max_layers> Crowd::layers(Character character) const {
  const detail::Herd& herd = state_->herd(character, gpu_owns_playback);
  std::array<Layer, max_layers> result;
  for (std::uint32_t index = 0; index < max_layers; ++index) {
    result[index] = herd.playback().decode(herd.character(character.row).layers, herd.outgoing(character.row), index);
  }
  return result;
}

void Crowd::set_layer(Character character, std::uint32_t index, const Layer& layer) {
  change_layer(*state_, character, index,
               [&](const Playback& playback, const TgLayer&) { return playback.encode(layer); });
}

void Crowd::seek(Character character, std::uint32_t index, double time) {
  change_layer(*state_, character, index,
               [=](const Playback& playback, const TgLayer& layer) { return playback.with_time(layer, time); });
}

void Crowd::set_rate(Character character, std::uint32_t index, float rate) {
  change_layer(*state_, character, index,
               [=](const Playback& playback, const TgLayer& layer) { return playback.with_rate(layer, rate); });
}

void Crowd::set_playing(Character character, std::uint32_t index, bool playing) {
  change_layer(*state_, character, index,
               [=](const Playback& playback, const TgLayer& layer) { return playback.with_playing(layer, playing); });
}

void Crowd::set_wrap(Character character, std::uint32_t index, Wrap wrap) {
  detail::Herd& herd = state_->herd(character, gpu_owns_playback);
  const Playback playback = herd.playback();
  playback.check_index(index);
  const detail::TgChange change =
      playback.with_wrap(herd.character(character.row).layers.at[index], herd.outgoing(character.row), index, wrap);
  if (change.hands_over) herd.write_handover(character.row, index, change.handover);
  herd.write_layer(character.row, index, change.layer);
}

void Crowd::set_weight(Character character, std::uint32_t index, float weight, double fade_seconds) {
  change_layer(*state_, character, index, [=](const Playback& playback, const TgLayer& layer) {
    return playback.with_weight(layer, weight, fade_seconds);
  });
}

std::uint32_t Crowd::cross_fade(Character character, const Layer& layer, double seconds) {
  detail::Herd& herd = state_->herd(character, gpu_owns_playback);
  const auto [spare, taken, layers] =
      herd.playback().cross_fade(herd.character(character.row).layers, herd.outgoing(character.row), layer, seconds);
  if (taken.hands_over) herd.write_handover(character.row, spare, taken.handover);
  for (std::uint32_t index = 0; index < max_layers; ++index) herd.write_layer(character.row, index, layers.at[index]);
  return spare;
}

}  // namespace throng
