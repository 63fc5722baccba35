#include "kernel/glsl/program.hpp"

#include "throng/kernel/glsl_kernel.hpp"
#include "throng/shader/compiler.hpp"

#include "core/fail.hpp"
#include "core/schema/glsl_name.hpp"
#include "core/text.hpp"
#include "kernel/language/built_parts.hpp"

namespace throng::detail::kernel {
namespace {

/// What GLSL calls a parameter's type, as the rewriter would spell it.
std::string glsl_type_of(const Description& parameter, ecs::WorldAccess& world, ShaderWriter& shader) {
  std::vector<std::string> held;
  for (const ecs::ComponentType* type : parameter.components) {
    if (type == nullptr) continue;
    held.push_back(parameter.family.empty() ? shader.type(world.intern(*type)) : std::string(type->name));
  }
  if (parameter.schema != nullptr) {
    held.push_back(parameter.family.empty() ? shader.type(parameter.schema()) : parameter.schema().name());
  }
  if (parameter.family.empty()) return held.front();
  if (held.empty()) return std::string(parameter.family);
  return template_glsl_name(parameter.family, std::vector<std::string_view>(held.begin(), held.end()));
}

/// Gives raw GLSL the shape of a translated kernel.
Translation wrap_glsl(const AnyKernel& kernel, ecs::WorldAccess& world, ShaderWriter& shader) {
  const GlslText& text = *kernel.glsl;
  const auto named = std::ranges::count_if(kernel.parameters, [](const Description& p) { return p.make != nullptr; });
  if (std::cmp_not_equal(named, text.parameters.size())) {
    fail(ErrorCode::invalid_argument, "it names {} parameters, and has {} that are not filters", text.parameters.size(),
         named);
  }
  Translation wrapped{.entry = "throng_kernel"};
  std::string list;
  auto name = text.parameters.begin();
  for (const Description& parameter : kernel.parameters) {
    Translation::Parameter& added = wrapped.parameters.emplace_back();
    if (parameter.make == nullptr) continue;
    added.type = glsl_type_of(parameter, world, shader);
    const bool inout = parameter.writes && parameter.components[0] != nullptr;
    list +=
        fmt::format("{}{} {} {}", list.empty() ? "" : ", ", inout ? "inout" : "const", added.type, glsl_name(*name++));
  }
  const std::string file = glsl_name(text.name);
  wrapped.body = fmt::format(
      "#line 1 \"{0} helpers\"\n{1}\n#line 1 \"{0} parameters\"\nvoid throng_kernel({2}) {{\n#line 1 "
      "\"{0}\"\n{3}\n}}\n",
      file, without_byte_order_mark(text.helpers), list, without_byte_order_mark(text.body));
  for (const ComponentId id : text.components) shader.commanded.push_back(&world.storage.registry.at(id));
  return wrapped;
}

Translation translate_kernel(const AnyKernel& kernel, std::span<const SourceFile> files, ecs::WorldAccess& world,
                             ShaderWriter& shader) {
  const auto& [name, module] = kernel.definition;
  Translation translation = translate(files, *module, name, shader.types());
  if (files.data() != module->files.data()) {
    check_built_parts(module->files, files);
    GlslTypes unused;
    const Translation built = translate(module->files, *module, name, unused);
    const auto spelling = &Translation::Parameter::spelling;
    if (!std::ranges::equal(translation.parameters, built.parameters, {}, spelling, spelling)) {
      fail(ErrorCode::compile_failed, "{}: the parameters of {} have changed, which takes a new build",
           files.back().path, name);
    }
  }
  for (const Translation::Component& component : translation.components) {
    shader.commanded.push_back(&world.intern(*component.type));
  }
  return translation;
}

}  // namespace

std::string_view name_of(const AnyKernel& kernel) noexcept {
  return kernel.glsl ? std::string_view(kernel.glsl->name) : kernel.definition.name;
}

Inputs::Inputs(ecs::WorldAccess& world, const AnyKernel& kernel) {
  for (const Description& parameter : kernel.parameters) {
    Setup setup{world, parameter, needs};
    by_parameter.push_back(parameter.make != nullptr ? parameter.make(setup) : nullptr);
    if (by_parameter.back()) present.push_back(by_parameter.back().get());
  }
}

Program Program::compile(ecs::WorldAccess& world, Context& context, const AnyKernel& kernel,
                         std::span<const SourceFile> files) {
  const Inputs inputs(world, kernel);
  ShaderWriter shader(inputs.needs, kernel.glsl != nullptr);
  const Translation translation =
      kernel.glsl ? wrap_glsl(kernel, world, shader) : translate_kernel(kernel, files, world, shader);
  std::string arguments;
  for (std::size_t i = 0; i < inputs.by_parameter.size(); ++i) {
    if (!inputs.by_parameter[i]) continue;
    if (!arguments.empty()) arguments += ", ";
    arguments += inputs.by_parameter[i]->write(shader, translation.parameters.at(i).type);
  }

  const std::string name(name_of(kernel));
  const std::string text = shader.assemble(translation, arguments);
  const std::vector<std::uint32_t> spirv =
      shader_compiler(context).compile({.name = name, .text = text, .check_indices = shader.checks_indices});
  Pipeline compiled(context, {.name = name, .spirv = spirv, .constants = {&group_size, 1}});
  const std::optional<std::uint64_t> bound =
      inputs.needs.records ? detail::kernel::output_bound(translation.body, translation.entry, shader.output_words) : 0;
  const ShaderInterface& described = shader;
  return {described, std::move(compiled), bound, shader.constants_fit_push(), shader.pages_fit_push()};
}

}  // namespace throng::detail::kernel
