// Each workgroup reads one packet of row addresses and writes those rows end to end, so that what crosses the bus is
// whole lines in both directions. See gather.hpp.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "throng/gpu/gpu.glsl"

const uint group_size = 128;
const uint packet_words = group_size;
const uint rounds = 8;

layout(local_size_x = group_size) in;

layout(push_constant, scalar) uniform Arguments {
  ThrongWords packets;
  ThrongWords answers;
  ThrongWords stamps;
  uint count;
  uint stamp;
};

shared uint packet[packet_words];

uint word_of_packet(uint word, uint row_words) {
  const uint entry = 4 + word / row_words * 2;
  const uvec2 row = uvec2(packet[entry], packet[entry + 1]);
  // A valid address either way: see mirror.glsl.
  const bool absent = throng_is_null(row);
  const uint value = ThrongWords(absent ? uvec2(packets) : row).at[absent ? 0u : word % row_words];
  return absent ? 0u : value;
}

void main() {
  if (throng_group() >= count) return;
  const uint thread = gl_LocalInvocationID.x;
  packet[thread] = packets.at[throng_group() * packet_words + thread];
  barrier();

  const uint first = packet[0];
  const uint row_words = packet[1];
  const uint total = row_words * packet[2];
  for (uint base = thread; base < total; base += group_size * rounds) {
    // Every load is issued before any store, so that they overlap.
    uint words[rounds];
    for (uint i = 0; i < rounds; ++i) words[i] = word_of_packet(min(base + i * group_size, total - 1), row_words);
    for (uint i = 0; i < rounds; ++i) {
      if (base + i * group_size < total) answers.at[first + base + i * group_size] = words[i];
    }
  }

  barrier();
  if (thread == 0) stamps.at[throng_group()] = stamp;
}
