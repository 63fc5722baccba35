// Makes one call of throng/anim/control.glsl, character.glsl or crowd.glsl. `Call` in shaders.hpp numbers them.
#version 460

#include "throng/anim/control.glsl"
#include "throng/anim/crowd.glsl"

layout(local_size_x = 1) in;
layout(constant_id = 0) const uint call = 0u;

layout(buffer_reference, scalar) buffer Job {
  ThrongCharacter character;
  uint index;
  uint word;
  float number;
  float seconds;
  uint clip;
  float time;
  float rate;
  float weight;
  uint playing;
  uint wrap;
  uint mask;
  mat4x3 matrix;
  uint padding;
  ThrongRigView rig;
  ThrongSkinnedView skinned;
};

layout(buffer_reference, scalar) buffer Quad { vec4 floats; };

layout(push_constant, scalar) uniform Push {
  ThrongCrowdView crowd;
  Job job;
};

void main() {
  const ThrongCharacter who = job.character;
  const uint index = job.index;
  const uint word = job.word;
  const float number = job.number;
  ThrongLayer layer = ThrongLayer(job.clip, job.time, job.rate, job.weight, job.playing != 0u, job.wrap, job.mask);
  if (call == 0u) job.word = uint(throng_set_placement(crowd, who, job.matrix));
  if (call == 1u) job.word = uint(throng_teleport(crowd, who, job.matrix));
  if (call == 2u) job.word = uint(throng_set_layer(crowd, who, index, layer));
  if (call == 3u) job.word = uint(throng_seek(crowd, who, index, number));
  if (call == 4u) job.word = uint(throng_set_rate(crowd, who, index, number));
  if (call == 5u) job.word = uint(throng_set_playing(crowd, who, index, word != 0u));
  if (call == 6u) job.word = uint(throng_set_wrap(crowd, who, index, word));
  if (call == 7u) job.word = uint(throng_set_weight(crowd, who, index, number, job.seconds));
  if (call == 8u) job.word = throng_cross_fade(crowd, who, layer, job.seconds);
  if (call == 9u) job.word = uint(throng_override_node(crowd, who, index, job.matrix));
  if (call == 10u) job.word = uint(throng_override_morph_weight(crowd, who, index, word, number));
  if (call == 11u) job.word = uint(throng_contains(crowd, who));
  if (call == 12u) job.matrix = throng_to_matrix(throng_node_transform(crowd, who, index));
  if (call == 13u) job.number = throng_node_morph_weight(crowd, who, index, word);
  if (call == 14u) job.matrix = throng_to_matrix(throng_root_motion(crowd, who));
  if (call == 15u) job.word = throng_event_count(crowd, who, index, number);
  if (call == 18u) job.word = throng_event_count(crowd, who, index);
  if (call == 19u) job.word = uint(throng_owns_playback(crowd, who)) + 2u * uint(throng_owns_placement(crowd, who));
  if (call == 20u) job.matrix[0] = throng_vertex(job.rig, who.row, index, word).position;
  if (call == 21u) job.matrix[0] = throng_tangent(job.rig, who.row, index, word).xyz;
  if (call == 22u) job.matrix[0] = throng_previous_position(job.rig, who.row, index, word);
  if (call == 23u) job.matrix = throng_skin_matrix(job.rig, who.row, index, word, false);
  if (call == 24u) job.number = throng_morph_weight(job.rig, who.row, index, word, false);
  if (call == 25u) job.matrix[0] = throng_skinned_vertex(job.skinned, index, word).position;
  if (call == 26u) job.matrix[0] = throng_skinned_tangent(job.skinned, index, word).xyz;
  if (call == 27u) job.matrix[0] = throng_skinned_previous_position(job.skinned, index, word);
  if (call == 17u) {
    const vec4 floats = Quad(uvec2(index, word)).floats;
    job.matrix = mat4x3(floats.xyz, floats.www, vec3(0.0), vec3(0.0));
  }
  if (call == 16u) {
    layer = throng_layer(crowd, who, index);
    job.clip = layer.clip;
    job.time = layer.time;
    job.rate = layer.rate;
    job.weight = layer.weight;
    job.playing = uint(layer.playing);
    job.wrap = layer.wrap;
    job.mask = layer.mask;
  }
}
