#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/fail.hpp"
#include "core/schema/glsl_name.hpp"
#include "core/schema/glsl_types.hpp"
#include "core/schema/layout_stamp.hpp"
#include "kernel/render/render_terms.hpp"

namespace throng {
namespace detail::kernel {
namespace {

constexpr std::string_view render_library =
#include "gpu.glsl.inc"
// Each file comes after those that it includes.
#include "fault.glsl.inc"
#include "render.glsl.inc"
    ;

/// `list` and `place` are the GLSL for the addresses of the batch and of the term's value.
std::string render_accessors(std::string_view query, const RenderTerm& term, std::string_view list,
                             std::string_view place, GlslTypes& types) {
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
                    "  {type} throng_value = {block}(throng_is_null(throng_at) ? {list} : throng_at).value;\n"
                    "  if (throng_is_null(throng_at)) throng_value = {zero};\n"
                    "  return throng_value;\n}}\n",
                    fmt::arg("list", list), fmt::arg("align", std::clamp(term.schema->alignment(), 4u, 8u)),
                    fmt::arg("block", glsl_name("throng", named("value"))), fmt::arg("type", type),
                    fmt::arg("get", named("get")), fmt::arg("place", place),
                    fmt::arg("zero", GlslTypes::zero(*term.schema)));
}

/// Defines `function`, which says whether the batch is of another query.
std::string render_staleness(std::string_view function, std::string_view address, std::uint32_t stamp, bool report) {
  return fmt::format(
      "bool {0}() {{\n"
      "  ThrongInstancesOwner throng_owner = throng_instances_owner({1});\n"
      "#if {2} || defined(GL_COMPUTE_SHADER)\n"
      "  if (throng_owner.stamp != {3}u) throng_report_fault(throng_owner.faults, 0u, uvec4(0u));\n"
      "#endif\n"
      "  return throng_owner.stamp != {3}u;\n}}\n",
      function, address, report ? 1 : 0, stamp);
}

}  // namespace

std::uint32_t stamp_of(std::span<const RenderTerm> terms) {
  LayoutStamp stamp;
  for (const RenderTerm& term : terms) {
    stamp.add(term.name).add(term.optional ? 1u : 0u);
    if (term.schema != nullptr) stamp.add(*term.schema);
  }
  return stamp.value();
}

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

std::string render_glsl(const RenderQuery& query, std::string_view address, const RenderGlslOptions& options) {
  const std::vector<detail::kernel::RenderTerm> terms = detail::kernel::render_terms(query);
  if (address.empty()) {
    detail::fail(ErrorCode::invalid_argument,
                 "render query '{}': the address must say where the shader finds the batch", query.name);
  }
  detail::GlslTypes types;
  const std::string is_stale = detail::glsl_name("throng_batch_is_stale", query.name);
  std::string accessors =
      detail::kernel::render_staleness(is_stale, address, detail::kernel::stamp_of(terms), options.report);
  accessors += fmt::format("uint {}() {{ return {}() ? 0u : ThrongInstances({}).count; }}\n",
                           detail::glsl_name(query.name, "size"), is_stale, address);
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const std::string place =
        fmt::format("throng_instance_value({}, {}() ? 0xFFFFFFFFu : throng_i, {}u, {}u, {}u)", address, is_stale, i,
                    terms.size(), terms[i].schema != nullptr ? terms[i].schema->size() : 0);
    accessors += detail::kernel::render_accessors(query.name, terms[i], address, place, types);
  }
  return detail::glsl_layout_version() + detail::without_includes(detail::kernel::render_library) + types.text() +
         accessors;
}

}  // namespace throng
