#include <fmt/core.h>

#include "kernel/language/translator.hpp"

namespace throng::detail::kernel {

void Translator::local_declaration() {
  const Written written = written_type();
  do {
    const Token& name = in().word();
    if (written.type->is(Kind::list) || written.type->is(Kind::filter)) {
      refuse(name, "a kernel cannot keep a list of components in a variable; write it among the command's arguments");
    }
    if (written.type->is_inout && !written.is_reference) {
      refuse(name,
             fmt::format("a copy of {} would not write through on the GPU; use the original", written.type->name));
    }
    bind_reference(name, written, declarator_value(name, *written.type));
  } while (!written.is_reference && in().accept(","));
}

/// All that follows the name of a variable or constant.
Value Translator::declarator_value(const Token& name, const Type& element) {
  const Type& type = array_suffixes(element);
  if (in().accept("=") || in().peek() == "{") return initialiser(type);
  if (in().peek() != "(") {
    refuse(name,
           fmt::format("'{0}' has no initial value, so the two sides could differ; write '{0}{{}}' or give it one",
                       name.text));
  }
  return construct_math(name, type, arguments(), Order::unspecified);
}

/// Declares a variable. GLSL has no references, so one to part of a variable stands for that part's text, and one to
/// anything else is a copy.
void Translator::bind_reference(const Token& name, const Written& written, Value target) {
  if (!target.type->is(Kind::array)) target = convert(name, std::move(target), *written.type);
  // An integer constant stands for its value, so that it can size an array. The survey cannot tell which ones are.
  if (written.is_const && target.is_constant && (target.integer || names_ == nullptr)) {
    target.text = target.integer ? integer_literal(target.type->scalar(), *target.integer) : std::string(name.text);
    context_.blocks.back()[name.text] = std::move(target);
    return;
  }
  if (written.is_reference && !target.choices.empty()) {
    refuse(name, fmt::format("'{}' would refer to one of several variables in C++, and be a copy on the GPU; copy the "
                             "value, or write 'if'",
                             name.text));
  }
  if (written.is_reference && !target.place.empty()) {
    if (target.effects.reads.empty() && target.effects.writes.empty()) {
      context_.blocks.back()[name.text] = std::move(target);
      return;
    }
    if (target.is_writable) {
      refuse(name, fmt::format("the reference '{}' has an index that could change; keep the index in a const variable "
                               "first, or copy the value",
                               name.text));
    }
  }
  if (written.is_reference && !written.is_const && target.type->is_known()) {
    refuse(name, fmt::format("'{}' must refer to part of a variable; write 'const', or copy the value", name.text));
  }
  const Value variable = add_variable(name.text, *target.type, !written.is_const);
  emit(name, fmt::format("{} {} = {};", target.type->glsl, variable.text, target.text));
}

Value Translator::add_variable(std::string_view name, const Type& type, bool is_writable) {
  const std::string glsl = fresh_name(name.empty() ? "unnamed" : name, 'v');
  return context_.blocks.back()[name] = {.text = glsl, .type = &type, .place = {glsl}, .is_writable = is_writable};
}

const Value* Translator::find_variable(std::string_view name) const {
  for (std::size_t i = context_.blocks.size(); i-- > 0;) {
    const auto found = context_.blocks[i].find(name);
    if (found != context_.blocks[i].end() && !name.empty()) return &found->second;
  }
  return nullptr;
}

}  // namespace throng::detail::kernel
