// How the CPU steers the characters that it owns. throng/anim/control.glsl does the same for the GPU.

#include "anim/crowd/crowd_state.hpp"

namespace throng {
namespace {

using detail::gpu_owns_placement;
using detail::gpu_owns_playback;
using detail::LayerCodec;
using detail::TgLayer;

/// Replaces a layer with `changed(codec, layer)`.
template <class Changed>
void change_layer(const detail::CrowdState& crowd, Character character, std::uint32_t index, const Changed& changed) {
  detail::RigInstances& instances = crowd.instances(character, gpu_owns_playback);
  const LayerCodec codec = instances.codec();
  codec.check_index(index);
  instances.write_layer(character.row, index, changed(codec, instances.character(character.row).layers.at[index]));
}

}  // namespace

glm::mat4 Crowd::placement(Character character) const {
  return detail::matrix_of(state_->instances(character, gpu_owns_placement).character(character.row).placement);
}

void Crowd::set_placement(Character character, const glm::mat4& placement) {
  detail::RigInstances& instances = state_->instances(character, gpu_owns_placement);
  instances.write_placement(character.row, instances.codec().encode_placement(placement), false);
}

void Crowd::teleport(Character character, const glm::mat4& placement) {
  detail::RigInstances& instances = state_->instances(character, gpu_owns_placement);
  instances.write_placement(character.row, instances.codec().encode_placement(placement), true);
}

std::array<Layer, max_layers> Crowd::layers(Character character) const {
  const detail::RigInstances& instances = state_->instances(character, gpu_owns_playback);
  std::array<Layer, max_layers> result;
  for (std::uint32_t index = 0; index < max_layers; ++index) {
    result[index] =
        instances.codec().decode(instances.character(character.row).layers, instances.outgoing(character.row), index);
  }
  return result;
}

void Crowd::set_layer(Character character, std::uint32_t index, const Layer& layer) {
  change_layer(*state_, character, index, [&](const LayerCodec& codec, const TgLayer&) { return codec.encode(layer); });
}

void Crowd::seek(Character character, std::uint32_t index, double time) {
  change_layer(*state_, character, index,
               [=](const LayerCodec& codec, const TgLayer& layer) { return codec.with_time(layer, time); });
}

void Crowd::set_rate(Character character, std::uint32_t index, float rate) {
  change_layer(*state_, character, index,
               [=](const LayerCodec& codec, const TgLayer& layer) { return codec.with_rate(layer, rate); });
}

void Crowd::set_playing(Character character, std::uint32_t index, bool playing) {
  change_layer(*state_, character, index,
               [=](const LayerCodec& codec, const TgLayer& layer) { return codec.with_playing(layer, playing); });
}

void Crowd::set_wrap(Character character, std::uint32_t index, Wrap wrap) {
  detail::RigInstances& instances = state_->instances(character, gpu_owns_playback);
  const LayerCodec codec = instances.codec();
  codec.check_index(index);
  const detail::TgChange change = codec.with_wrap(instances.character(character.row).layers.at[index],
                                                  instances.outgoing(character.row), index, wrap);
  if (change.hands_over) instances.write_handover(character.row, index, change.handover);
  instances.write_layer(character.row, index, change.layer);
}

void Crowd::set_weight(Character character, std::uint32_t index, float weight, double fade_seconds) {
  change_layer(*state_, character, index, [=](const LayerCodec& codec, const TgLayer& layer) {
    return codec.with_weight(layer, weight, fade_seconds);
  });
}

std::uint32_t Crowd::cross_fade(Character character, const Layer& layer, double seconds) {
  detail::RigInstances& instances = state_->instances(character, gpu_owns_playback);
  const auto [spare, taken, layers] = instances.codec().cross_fade(instances.character(character.row).layers,
                                                                   instances.outgoing(character.row), layer, seconds);
  if (taken.hands_over) instances.write_handover(character.row, spare, taken.handover);
  for (std::uint32_t index = 0; index < max_layers; ++index)
    instances.write_layer(character.row, index, layers.at[index]);
  return spare;
}

}  // namespace throng
