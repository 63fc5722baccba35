#include <algorithm>

#include <fmt/core.h>

#include "kernel/language/translator.hpp"

namespace throng::detail::kernel {
namespace {

/// Skips a member of a struct that takes no room in it, if that is what comes next.
bool skip_non_field(Cursor& cursor) {
  Cursor ahead = cursor;
  ahead.skip_to("( = { ; operator }");
  const bool is_function = ahead.peek() == "(" || ahead.peek() == "operator";
  if (!is_function && !is_one_of(cursor.peek().text, "static using friend enum typedef ;")) return false;
  cursor.skip_to(is_function ? "{ ; }" : "; }");
  cursor.skip();
  return true;
}

}  // namespace

const Type& Translator::declared_type(const Declaration& declaration) {
  if (const auto known = declared_types_.find(declaration.name_position); known != declared_types_.end()) {
    return *known->second;
  }
  const Type* type = nullptr;
  visit(declaration, declaration.start, [&] {
    if (declaration.kind == Declaration::Kind::structure) {
      type = &struct_type(declaration);
      return;
    }
    const Written written = written_type();
    if (written.is_param || written.is_reference) {
      refuse(in().peek(), "an alias cannot hide Param or a reference; write those in the parameter list");
    }
    type = &array_suffixes(*written.type);
    in().expect(";");
  });
  return *(declared_types_[declaration.name_position] = type);
}

const Type& Translator::struct_type(const Declaration& declaration) {
  in().expect("struct");
  const Token& name = in().word();
  in().expect("{");
  context_.blocks.emplace_back();
  std::vector<Type::Member> members;
  while (!in().accept("}")) {
    const Token& first = in().peek(in().peek() == "explicit" || in().peek() == "constexpr" ? 1 : 0);
    if (first == name.text || first == "virtual" || first == "alignas") {
      refuse(first, fmt::format("{} must be a plain struct in a kernel; give its fields default values, or write a "
                                "THRONG_KERNEL function that returns one",
                                name.text));
    }
    if (!skip_non_field(in())) struct_members(members);
  }
  if (members.empty()) {
    refuse(name, fmt::format("{0} has no fields; if it is a tag, write THRONG_COMPONENT({0}) after it", name.text));
  }
  if (!std::ranges::all_of(members, [](const Type::Member& member) { return member.type->is_known(); })) {
    return types_.unknown();
  }
  return types_.structure(qualified(declaration.scope, name.text), std::move(members));
}

void Translator::struct_members(std::vector<Type::Member>& members) {
  const Written written = written_type();
  do {
    const Token& name = in().word();
    const Type& type = array_suffixes(*written.type);
    if (written.is_reference || (type.is_known() && !type.schema)) {
      refuse(name, fmt::format("the field '{}' must be plain data; pass references and Throng's parameters to helpers "
                               "one by one",
                               name.text));
    }
    const bool has_initialiser = in().accept("=") || in().peek() == "{";
    const Value value = has_initialiser ? initialiser(type) : default_value(name, type);
    if (!value.effects.reads.empty() || !value.place.empty()) {
      refuse(name, fmt::format("the default of '{}' uses another field; write a constant instead", name.text));
    }
    charge(type.schema ? type.schema->size() * std::size_t{16} : 0);
    members.push_back({std::string(name.text), &type, 0, value.text});
    add_variable(name.text, type, false);
  } while (in().accept(","));
  in().expect(";");
}

Value Translator::declared_constant(const Declaration& declaration) {
  if (const auto known = constants_.find(declaration.name_position); known != constants_.end()) return known->second;
  Value value;
  visit(declaration, declaration.start, [&] {
    const Type& type = *written_type().type;
    in().move_to(declaration.name_position);
    const Token& name = in().next();
    value = define_constant(name, name.text, declarator_value(name, type));
  });
  return constants_[declaration.name_position] = value;
}

Value Translator::outside_constant(const Token& at, const std::string& spelling) {
  const Captured* captured = outside(at, spelling, true);
  if (captured == nullptr) return {.text = spelling, .type = &types_.unknown(), .is_constant = true};
  const std::string key = fmt::format("{} {}", context_.scope, spelling);
  if (const auto known = outside_constants_.find(key); known != outside_constants_.end()) return known->second;

  const Type& type = types_.captured(*captured, spelling);
  if (captured->value.empty()) refuse(at, fmt::format("'{0}' is a type; write {0}{{}} for a value of it", spelling));
  if (type.is(Kind::tag)) return default_value(at, type);
  if (!type.schema) refuse(at, fmt::format("'{}' is not plain data; write its value in the kernel", spelling));
  Value value{.text = literal(type, captured->value), .type = &type, .integer = integer_in(type, captured->value)};
  value.is_constant = is_constant_text(value.text);
  return outside_constants_[key] = define_constant(at, spelling, value);
}

/// GLSL's constants cannot call functions, so one that does becomes a function.
Value Translator::define_constant(const Token& at, std::string_view name, const Value& value) {
  Value result{.type = value.type, .is_constant = value.is_constant, .integer = value.integer};
  if (value.integer) {
    result.text = integer_literal(value.type->scalar(), *value.integer);
    return result;
  }
  result.text = fresh_name(name, 'c') + (value.is_constant ? "" : "()");
  constants_text_ += line_directive(at);
  constants_text_ += value.is_constant
                         ? fmt::format("const {} {} = {};\n", value.type->glsl, result.text, value.text)
                         : fmt::format("{} {} {{ return {}; }}\n", value.type->glsl, result.text, value.text);
  return result;
}

}  // namespace throng::detail::kernel
