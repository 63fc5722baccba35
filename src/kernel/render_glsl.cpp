#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/fail.hpp"
#include "core/glsl_name.hpp"
#include "core/glsl_types.hpp"
#include "kernel/render_terms.hpp"

namespace throng {
namespace detail::kernel {
namespace {

constexpr std::string_view render_library =
#include "gpu.glsl.inc"
#include "render.glsl.inc"
    ;

/// `place` is the GLSL for the address of the term's value.
std::string render_accessors(std::string_view query, const RenderTerm& term, std::string_view place, GlslTypes& types) {
  const auto named = [&](std::string_view verb) { return glsl_name(query, fmt::format("{}_{}", verb, term.name)); };
  std::string text;
  if (term.optional)
    text = fmt::format("bool {}(uint throng_i) {{ return !throng_is_null({}); }}\n", named("has"), place);
  if (term.schema == nullptr) return text;
  const std::string type = types.declare(*term.schema);
  return text + fmt::format(
                    "layout(buffer_reference, scalar, buffer_reference_align = {align}) readonly buffer {block} {{ "
                    "{type} value; }};\n"
                    "{type} {get}(uint throng_i) {{\n"
                    "  const uvec2 throng_at = {place};\n"
                    "  if (throng_is_null(throng_at)) return {zero};\n"
                    "  return {block}(throng_at).value;\n}}\n",
                    fmt::arg("align", std::min(term.schema->alignment(), 8u)),
                    fmt::arg("block", glsl_name("throng", named("value"))), fmt::arg("type", type),
                    fmt::arg("get", named("get")), fmt::arg("place", place),
                    fmt::arg("zero", GlslTypes::zero(*term.schema)));
}

}  // namespace

std::vector<RenderTerm> render_terms(const RenderQuery& query) {
  if (query.name.empty()) fail(ErrorCode::invalid_argument, "a render query needs a name, which starts its accessors'");
  std::vector<RenderTerm> terms;
  terms.reserve(query.components.size() + query.optional.size() + query.optional_tags.size());
  for (const Schema& schema : query.components) terms.push_back({schema.name(), &schema, false});
  for (const Schema& schema : query.optional) terms.push_back({schema.name(), &schema, true});
  for (const std::string& tag : query.optional_tags) terms.push_back({tag, nullptr, true});
  std::set<std::string> names;
  for (const RenderTerm& term : terms) {
    if (names.insert(glsl_name("get", term.name)).second) continue;
    fail(ErrorCode::invalid_argument, "render query '{}' has two terms that GLSL calls {}; remove or rename one",
         query.name, glsl_name(term.name));
  }
  return terms;
}

}  // namespace detail::kernel

std::string render_glsl(const RenderQuery& query, std::string_view address) {
  const std::vector<detail::kernel::RenderTerm> terms = detail::kernel::render_terms(query);
  if (address.empty()) {
    detail::fail(ErrorCode::invalid_argument,
                 "render query '{}': the address must say where the shader finds the batch", query.name);
  }
  detail::GlslTypes types;
  std::string accessors = fmt::format("uint {}() {{ return ThrongInstances({}).count; }}\n",
                                      detail::glsl_name(query.name, "size"), address);
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const std::string place = fmt::format("throng_instance_value({}, throng_i, {}u, {}u, {}u)", address, i,
                                          terms.size(), terms[i].schema != nullptr ? terms[i].schema->size() : 0);
    accessors += detail::kernel::render_accessors(query.name, terms[i], place, types);
  }
  return detail::glsl_layout_version() + detail::without_includes(detail::kernel::render_library) + types.text() +
         accessors;
}

}  // namespace throng
