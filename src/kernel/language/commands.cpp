#include <fmt/core.h>

#include "core/schema/glsl_name.hpp"
#include "kernel/language/translator.hpp"

namespace throng::detail::kernel {

/// GLSL has no variadic functions, so a command is a chain of calls, one for each component.
Value Translator::command(const Value& commands, const Token& verb) {
  const Place state{"#Commands"};
  Values components;
  if (verb == "remove") {
    in().expect("<");
    do {
      list_defaults(verb, *written_type().type, components);
    } while (in().accept(","));
    in().expect(">");
  }
  in().expect("(");
  Values operands;
  if (verb != "spawn") operands.push_back(initialiser(*types_.built_in("Entity")));
  std::string text =
      fmt::format("(throng_begin_{}({}{})", verb.text, commands.text, operands.empty() ? "" : ", " + operands[0].text);
  while (!in().accept(")")) {
    if (!operands.empty()) in().expect(",");
    const std::size_t first = components.size();
    command_argument(nullptr, components);
    operands.push_back(combine(verb, {}, types_.unknown(), std::span(components).subspan(first), Order::as_written));
  }
  for (const Value& component : components) {
    note_component(verb, *component.type);
    const Type& type = *component.type;
    // An enum is a plain number in GLSL, which no overload could tell from another.
    const std::string put = type.is(Kind::scalar) ? glsl_name("throng_put", type.name) : "throng_put";
    text += fmt::format(", {}({}, {})", put, commands.text, component.text);
  }
  text += fmt::format(", throng_end({}))", commands.text);

  Value result = combine(verb, std::move(text), *types_.built_in("Entity"), operands);
  if (result.effects.writes.contains(state) || commands.place.empty()) {
    refuse(verb, "one command cannot stand inside another; keep the inner one's entity in a variable first");
  }
  result.effects.writes.insert(state);
  result.is_constant = false;
  return result;
}

/// Appends one component, or all of a list's. `type` is known for the items of a list.
void Translator::command_argument(const Type* type, Values& components) {
  const Nesting nesting(*this);
  if (in().at_name() && find_variable(in().peek().text) == nullptr) {
    Cursor ahead = in();
    const Name name = ahead.name();
    const std::size_t after_name = ahead.position();
    ahead.skip_template_arguments();
    if (ahead.peek() == "{") {
      const Cursor start = in();
      in().move_to(after_name);
      const Type& named = named_type(name);
      if (named.is(Kind::list)) {
        type = &named;
      } else {
        in() = start;
      }
    }
  }
  if (type == nullptr || !type->is(Kind::list)) {
    components.push_back(type != nullptr ? initialiser(*type) : expression());
    return;
  }
  const Token& at = in().peek();
  std::size_t count = 0;
  items([&] {
    if (count == type->arguments.size()) refuse(at, fmt::format("this list has only {} parts", count));
    command_argument(type->arguments[count++], components);
  });
  if (count == 0) list_defaults(at, *type, components);
  if (count != 0 && count != type->arguments.size()) refuse(at, "give every part of this list, or none");
}

void Translator::list_defaults(const Token& at, const Type& type, Values& components) {
  const Nesting nesting(*this);
  charge(sizeof(Value) * 16);
  if (!type.is(Kind::list)) return components.push_back(default_value(at, type));
  for (const Type* part : type.arguments) list_defaults(at, *part, components);
}

void Translator::note_component(const Token& at, const Type& type) {
  if (!type.is_known()) {
    may_put_any_component_ = true;
  } else if (type.component == nullptr) {
    refuse(at, fmt::format("{0} is not a component; write THRONG_FIELDS({0}, ...) after it, in its header", type.name));
  } else {
    components_[type.is(Kind::scalar) ? type.name : type.glsl] = type.component;
  }
}

}  // namespace throng::detail::kernel
