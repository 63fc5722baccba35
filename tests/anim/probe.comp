// Writes down what throng/anim/crowd.glsl says about one vertex of each row.
#version 460

// It asks about what is not there too. gpu_fault_test.cpp covers the reports of that.
#define THRONG_ANIM_NO_REPORTS
#include "throng/anim/crowd.glsl"

layout(local_size_x = 1) in;

struct Answer {
  ThrongCharacter character;
  uint posed;
  mat4x3 placement;
  mat4x3 previous_placement;
  vec4 bounds;
  ThrongBox box;
  ThrongVertex vertex;
  vec4 tangent;
  vec3 previous_position;
  mat4x3 matrices[2];
  float morph_weights[2];
  ThrongVertex skinned;
  vec4 skinned_tangent;
  vec3 skinned_previous_position;
};

layout(buffer_reference, scalar) buffer Answers { Answer at[]; };

layout(push_constant, scalar) uniform Push {
  ThrongRigView rig;
  ThrongSkinnedView skinned;
  Answers answers;
  uint part;
  uint vertex;
  uint first_vertex;
  uint first_row;
};

void main() {
  const uint at = throng_group();
  const uint row = first_row + at;
  answers.at[at].skinned = throng_skinned_vertex(skinned, row, first_vertex + vertex);
  answers.at[at].skinned_tangent = throng_skinned_tangent(skinned, row, first_vertex + vertex);
  answers.at[at].skinned_previous_position = throng_skinned_previous_position(skinned, row, first_vertex + vertex);
  answers.at[at].character = throng_character(rig, row);
  answers.at[at].posed = throng_is_posed(rig, row) ? 1u : 0u;
  answers.at[at].placement = throng_placement(rig, row);
  answers.at[at].previous_placement = throng_previous_placement(rig, row);
  answers.at[at].bounds = throng_bounds(rig, row);
  answers.at[at].box = throng_posed_bounds(rig, row);
  answers.at[at].vertex = throng_vertex(rig, row, part, vertex);
  answers.at[at].tangent = throng_tangent(rig, row, part, vertex);
  answers.at[at].previous_position = throng_previous_position(rig, row, part, vertex);
  for (uint age = 0u; age < 2u; ++age) {
    answers.at[at].matrices[age] = throng_skin_matrix(rig, row, part, 0u, age == 1u);
    answers.at[at].morph_weights[age] = throng_morph_weight(rig, row, part, 0u, age == 1u);
  }
}
