#include "render/pipelines/shaders.hpp"

namespace throng::apps {
namespace {

constexpr std::uint32_t character_vertex_spirv[] =
#include "character.vert.inc"
    ;
constexpr std::uint32_t character_fragment_spirv[] =
#include "character.frag.inc"
    ;
constexpr std::uint32_t shadow_vertex_spirv[] =
#include "shadow.vert.inc"
    ;
constexpr std::uint32_t shadow_fragment_spirv[] =
#include "shadow.frag.inc"
    ;
constexpr std::uint32_t motion_vertex_spirv[] =
#include "motion.vert.inc"
    ;
constexpr std::uint32_t motion_fragment_spirv[] =
#include "motion.frag.inc"
    ;
constexpr std::uint32_t identity_vertex_spirv[] =
#include "identity.vert.inc"
    ;
constexpr std::uint32_t identity_fragment_spirv[] =
#include "identity.frag.inc"
    ;
constexpr std::uint32_t bone_vertex_spirv[] =
#include "bone.vert.inc"
    ;
constexpr std::uint32_t bone_fragment_spirv[] =
#include "bone.frag.inc"
    ;
constexpr std::uint32_t landscape_vertex_spirv[] =
#include "landscape.vert.inc"
    ;
constexpr std::uint32_t landscape_fragment_spirv[] =
#include "landscape.frag.inc"
    ;
constexpr std::uint32_t prop_fragment_spirv[] =
#include "prop.frag.inc"
    ;

}  // namespace

Shaders shaders_for(const DrawPipelineOptions& options) {
  switch (options.subject) {
    case Subject::characters:
      return {character_vertex_spirv, character_fragment_spirv};
    case Subject::shadows:
      return {shadow_vertex_spirv, shadow_fragment_spirv};
    case Subject::motion:
      return {motion_vertex_spirv, motion_fragment_spirv};
    case Subject::identities:
      return {identity_vertex_spirv, identity_fragment_spirv};
    case Subject::bones:
      return {bone_vertex_spirv, bone_fragment_spirv};
    case Subject::landscape:
      return {landscape_vertex_spirv, landscape_fragment_spirv};
    case Subject::props:
      break;
  }
  return {options.prop_shader, prop_fragment_spirv};
}

}  // namespace throng::apps
