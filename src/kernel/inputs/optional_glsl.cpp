#include "kernel/inputs/optional_glsl.hpp"

namespace throng::detail::kernel {
namespace {

std::string absence_fault(ShaderWriter& shader, const ecs::ComponentState& component) {
  return shader.fault(
      {ErrorCode::not_found, fmt::format("there is no {} for this row; ask has() first", component.name)});
}

}  // namespace

std::string write_optional(ShaderWriter& shader, const std::string& type, const ecs::ComponentState& component,
                           const std::string& present, const std::string& at) {
  std::string local = shader.name("optional");
  if (!shader.is_raw()) {
    // A shader has spare memory only if it can fail.
    absence_fault(shader, component);
    shader.loads +=
        fmt::format("    const uvec2 {} = mix({}, uvec2(0), bvec2(throng_is_null({})));\n", local, at, present);
    return local;
  }
  shader.define(type, fmt::format(R"(struct {0} {{ bool throng_has; {1} throng_value; }};
{1} throng_get({0} optional) {{
  if (!optional.throng_has) {{ {2} }}
  return optional.throng_value;
}}
)",
                                  type, shader.type(component), absence_fault(shader, component)));
  shader.loads += fmt::format("    {0} {1};\n    {1}.throng_has = !throng_is_null({2});\n    {1}.throng_value = {3};\n",
                              type, local, present, shader.zero(component));
  if (component.schema) {
    shader.loads += fmt::format("    if ({0}.throng_has) {0}.throng_value = {1}({2}).value;\n", local,
                                shader.reference(*component.schema), at);
  }
  return local;
}

std::string invoke_optional(ShaderWriter& shader, const ecs::ComponentState& component, const Invocation& call) {
  if (call.name == "has") return fmt::format("{} = uint(!throng_is_null({}));\n", call.results[0], call.self);
  return fmt::format("if (throng_is_null({})) {}\n", call.self, absence_fault(shader, component));
}

}  // namespace throng::detail::kernel
