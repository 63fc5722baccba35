#include "core/schema/glsl_name.hpp"

#include <algorithm>
#include <initializer_list>

namespace throng::detail {
namespace {

constexpr std::string_view reserved_words =
    " active asm atomic_uint attribute bool break buffer case cast centroid class coherent common const continue"
    " default defined demote devicecoherent discard do double else enum extern external false filter fixed flat float"
    " for goto half highp if in inline inout input int interface invariant layout length long lowp main mediump"
    " namespace noinline nonprivate nonuniformEXT noperspective out output packed partition patch precise precision"
    " public queuefamilycoherent readonly resource restrict return sample sampler samplerShadow shadercallcoherent"
    " shared short sizeof smooth static struct subgroupcoherent subroutine superp switch template terminateInvocation"
    " this true typedef uint uniform union unsigned using varying void volatile while workgroupcoherent writeonly"
    " VULKAN"
    // Of extensions that a user's shader may enable.
    " accelerationStructureEXT accelerationStructureNV callableDataEXT callableDataInEXT callableDataInNV"
    " callableDataNV coopmat fcoopmatNV hitAttributeEXT hitAttributeNV hitObjectAttributeNV hitObjectNV icoopmatNV"
    " ignoreIntersectionEXT perprimitiveEXT perprimitiveNV pervertexEXT pervertexNV perviewNV rayPayloadEXT"
    " rayPayloadInEXT rayPayloadInNV rayPayloadNV rayQueryEXT spirv_by_reference spirv_decorate spirv_decorate_id"
    " spirv_decorate_string spirv_execution_mode spirv_execution_mode_id spirv_instruction spirv_literal"
    " spirv_storage_class spirv_type taskNV taskPayloadSharedEXT terminateRayEXT ucoopmatNV yuvCscStandardEXT ";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// Removes the first of `starts` that `text` starts with, and says whether there was one.
bool consume(std::string_view& text, std::initializer_list<std::string_view> starts) {
  const auto* found = std::ranges::find_if(starts, [&](std::string_view start) { return text.starts_with(start); });
  if (found != starts.end()) text.remove_prefix(found->size());
  return found != starts.end();
}

bool is_sized_scalar(std::string_view name) {
  return consume(name, {"int", "uint", "float"}) && consume(name, {"8", "16", "32", "64"}) && name == "_t";
}

/// This and the next take a name without the prefix that gives its component type.
bool is_vector_or_matrix(std::string_view name) {
  return consume(name, {"vec", "mat"}) && (name.size() == 1 || (name.size() == 3 && name[1] == 'x')) &&
         is_digit(name[0]);
}

bool is_opaque_type(std::string_view name) {
  const bool image = consume(name, {"sampler", "image", "texture"});
  if (!(image ? consume(name, {"1D", "2D", "3D", "Cube", "Buffer", "ExternalOES", "External2DY2YEXT"})
              : consume(name, {"subpassInput"}))) {
    return false;
  }
  for (const std::string_view variant : {"Rect", "MS", "Array", "Shadow"}) consume(name, {variant});
  return name.empty();
}

/// The families of built-in types: `dmat3x2`, `u16vec4`, `isampler2DArray`, `float16_t` and so on.
bool is_type_name(std::string_view name) {
  if (is_sized_scalar(name)) return true;
  for (const std::string_view prefix :
       {"", "b", "d", "f", "h", "i", "u", "f16", "f32", "f64", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"}) {
    if (!name.starts_with(prefix)) continue;
    const std::string_view rest = name.substr(prefix.size());
    if (is_vector_or_matrix(rest) || is_opaque_type(rest)) return true;
  }
  return false;
}

}  // namespace

std::string glsl_name(std::string_view name) {
  std::string result;
  for (const char c : name) {
    if (is_letter(c) || is_digit(c)) {
      result += c;
    } else if (!result.ends_with('_')) {
      result += '_';
    }
  }
  if (result.empty() || is_digit(result[0]) || result.starts_with("gl_") || result.starts_with("GL_"))
    result.insert(0, "n_");
  if (reserved_words.find(' ' + result + ' ') != std::string_view::npos || is_type_name(result)) result += '_';
  return result;
}

std::string glsl_type_name(std::string_view name) {
  const std::size_t colons = name.rfind("::");
  const std::string_view own = colons == std::string_view::npos ? name : name.substr(colons + 2);
  const bool is_capitalised = !own.empty() && own[0] >= 'A' && own[0] <= 'Z';
  return is_capitalised ? glsl_name(name) : glsl_name(name, "");
}

std::string glsl_name(std::string_view outer, std::string_view inner) {
  return glsl_name(std::string(outer).append("_").append(inner));
}

}  // namespace throng::detail
