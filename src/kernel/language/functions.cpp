#include <fmt/core.h>

#include "kernel/language/translator.hpp"

namespace throng::detail::kernel {

Translator::Function& Translator::function(const Declaration& declaration) {
  if (const auto known = functions_.find(declaration.name_position); known != functions_.end()) return known->second;
  Function result{.declaration = &declaration};
  visit(declaration, declaration.start, [&] {
    const Written returned = written_type();
    const Token& name = in().word();
    if (returned.is_reference || returned.type->is_inout || returned.type->is(Kind::list)) {
      refuse(name, fmt::format("'{}' cannot return a reference or a list of components; return a plain value, or take "
                               "a reference to fill in",
                               name.text));
    }
    result.result = returned.type;
    in().expect("(");
    if (in().peek(1) == ")") in().accept("void");
    while (!in().accept(")")) {
      if (!result.parameters.empty()) in().expect(",");
      if (result.parameters.size() == 64) refuse(name, "a function can have 64 parameters; group some in a struct");
      result.parameters.push_back(parameter());
    }
    in().accept("noexcept");
    result.body = in().position();
    in().expect("{");
  });
  // Overloads share a name in GLSL too, unless they differ in enums, which are plain numbers there.
  std::string key = qualified(declaration.scope, declaration.name);
  for (std::size_t i = 0; i < result.parameters.size(); ++i) {
    const Type& type = *result.parameters[i].written.type;
    if (type.is(Kind::scalar) && type.name != type.glsl) key += fmt::format(" {} {}", i, type.name);
  }
  std::string& shared_name = function_names_[key];
  if (shared_name.empty()) shared_name = fresh_name(declaration.name, 'f');
  result.glsl = shared_name;
  return functions_[declaration.name_position] = std::move(result);
}

Translator::Parameter Translator::parameter() {
  const Token& at = in().peek();
  Parameter result{written_type()};
  if (in().peek().is_word()) result.name = in().next().text;
  const Type& type = *result.written.type;
  if (in().peek() == "[" || (type.is(Kind::array) && !type.is_std_array && !result.written.is_reference)) {
    refuse(at, "C++ passes this array as a pointer; write std::array instead");
  }
  if (in().peek() == "=") refuse(at, "kernels have no default arguments; write an overload instead");
  if (type.is(Kind::list)) refuse(at, "a list of components cannot be a parameter; take each component instead");
  if (result.written.is_param && result.written.is_inout()) {
    refuse(at, "all rows share a Param, so it cannot be written; take it by value");
  }
  return result;
}

void Translator::reach(Function& function) {
  if (!function.is_reached) reached_.push_back(&function);
  function.is_reached = true;
}

void Translator::define_reached() {
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows as its functions reach others.
  for (std::size_t i = 0; i < reached_.size(); ++i) {
    Function& next = *reached_[i];
    visit(*next.declaration, next.body, [&] { define(next); });
  }
  check_recursion();
}

void Translator::define(Function& function) {
  context_.function = &function;
  context_.blocks.emplace_back();
  std::string parameters;
  for (const auto& [written, name] : function.parameters) {
    if (written.type->is(Kind::filter)) {
      context_.blocks.back()[name] = {.type = written.type};
      continue;
    }
    const Value variable = add_variable(name, *written.type, !written.is_const || written.type->is_inout);
    parameters += fmt::format("{}{}{} {}", parameters.empty() ? "" : ", ", written.is_inout() ? "inout " : "",
                              written.type->glsl, variable.text);
  }
  const Token& name = outline_.tokens()[function.declaration->name_position];
  const std::string head = fmt::format("{} {}({})", function.result->glsl, function.glsl, parameters);
  prototypes_text_ += fmt::format("{}{};\n", line_directive(name), head);
  emit(name, head);
  block();
}

/// A depth-first walk with a stack of its own, since a chain of calls can be of any length.
void Translator::check_recursion() {
  struct Step {
    const Function* function;
    std::map<std::size_t, Token>::const_iterator callee;
  };
  std::map<const Function*, bool> is_on_path;
  std::vector<Step> path;
  const auto enter = [&](const Function& next) {
    if (is_on_path.emplace(&next, true).second) path.push_back({&next, next.callees.begin()});
  };
  for (const Function* root : reached_) {
    for (enter(*root); !path.empty();) {
      Step& step = path.back();
      if (step.callee == step.function->callees.end()) {
        is_on_path[step.function] = false;
        path.pop_back();
        continue;
      }
      const auto& [position, at] = *step.callee++;
      const Function& callee = functions_.at(position);
      if (const auto seen = is_on_path.find(&callee); seen != is_on_path.end() && seen->second) {
        refuse(at, fmt::format("this call of '{}' is recursive, and the GPU has no stack; write a loop instead",
                               callee.declaration->name));
      }
      enter(callee);
    }
  }
}

}  // namespace throng::detail::kernel
