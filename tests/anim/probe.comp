// Writes down what throng/anim/crowd.glsl says about one vertex of each row.
#version 460

#include "throng/anim/crowd.glsl"

layout(local_size_x = 1) in;

struct Answer {
  uint posed;
  mat4x3 placement;
  vec4 bounds;
  ThrongVertex vertex;
  ThrongVertex skinned;
};

layout(buffer_reference, scalar) buffer Answers { Answer at[]; };

layout(push_constant, scalar) uniform Push {
  ThrongRigView rig;
  ThrongSkinnedView skinned;
  Answers answers;
  uint part;
  uint vertex;
  uint first_vertex;
};

void main() {
  const uint row = throng_group();
  answers.at[row].skinned = throng_skinned_vertex(skinned, row, first_vertex + vertex);
  answers.at[row].posed = throng_is_posed(rig, row) ? 1u : 0u;
  if (!throng_is_posed(rig, row)) return;
  answers.at[row].placement = throng_placement(rig, row);
  answers.at[row].bounds = throng_bounds(rig, row);
  answers.at[row].vertex = throng_vertex(rig, row, part, vertex);
}
