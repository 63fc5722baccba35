#pragma once

#include <iterator>
#include <sstream>
#include <string>
#include <vector>

namespace throng::test {

inline std::vector<std::string> words_in(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

/// Keywords and reserved words of GLSL 4.60 and its extensions that C++ allows as names. A few stand for each family.
inline std::vector<std::string> glsl_only_keywords() {
  return words_in(
      "uniform buffer shared attribute varying coherent restrict readonly writeonly atomic_uint layout centroid flat "
      "smooth noperspective patch sample invariant precise subroutine in out inout discard lowp mediump highp "
      "precision "
      "common partition active resource noinline external interface half fixed superp input output filter cast packed "
      "hvec2 fvec4 dvec3 dmat2x4 u16vec2 f16mat3 float16_t sampler1D sampler2DArrayShadow isampler2DRect "
      "usamplerBuffer "
      "sampler2DMSArray sampler3DRect samplerCubeArray image2D iimageCube uimage2DMS texture2D utextureBuffer sampler "
      "samplerShadow subpassInput usubpassInputMS demote nonuniformEXT devicecoherent nonprivate terminateInvocation "
      "rayQueryEXT spirv_type main defined");
}

/// Those, and the ones that C++ or glm has too.
inline std::vector<std::string> glsl_keywords() {
  std::vector<std::string> all = words_in(
      "const volatile break continue do for while switch case default if else int void bool true false float double "
      "return struct asm class union enum typedef template this goto inline public static extern long short unsigned "
      "sizeof namespace using uint vec2 ivec3 bvec4 mat4 mat2x3 int64_t length");
  for (const std::string& word : glsl_only_keywords()) all.push_back(word);
  return all;
}

/// Built-in functions, and what generated code calls its own variables.
inline std::vector<std::string> glsl_taken_names() {
  return words_in(
      "min step dot texture barrier findLSB atomicAdd uaddCarry no_row row self table page at value i a key "
      "words source entity item");
}

}  // namespace throng::test
