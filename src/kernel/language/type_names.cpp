#include <algorithm>

#include <fmt/format.h>

#include "kernel/language/translator.hpp"

namespace throng::detail::kernel {
namespace {

constexpr std::string_view library_templates =
    "Optional Resource Lookup Before Via Up Array Rows Neighbours Events Sum Min Max Histogram";

}  // namespace

bool Translator::at_declaration() {
  if (is_one_of(in().peek().text, "const constexpr unsigned signed")) return true;
  if (!in().at_name() || find_variable(in().peek().text) != nullptr) return false;
  Cursor ahead = in();
  if (ahead.name().last == "static") return true;
  ahead.skip_template_arguments();
  while (ahead.accept("const") || ahead.accept("&") || ahead.accept("*")) {
  }
  return ahead.peek().is_word();
}

Translator::Written Translator::written_type() {
  const Nesting nesting(*this);
  Written written;
  const auto specifiers = [&] {
    // `static` says nothing more before `constexpr`, or outside a function.
    while (is_one_of(in().peek().text, "const constexpr inline") ||
           (in().peek() == "static" && (context_.blocks.empty() || in().peek(1) == "constexpr"))) {
      written.is_const |= in().next().text.starts_with("const");
    }
  };
  specifiers();
  if (!in().at_name()) in().unexpected("a type");
  const Name name = in().name();
  if (name.last == "Param" && name.may_be_built_in() && in().accept("<")) {
    written.type = written_type().type;
    written.is_param = true;
    in().expect(">");
  } else {
    written.type = &named_type(name);
  }
  specifiers();
  written.is_reference = in().accept("&");
  if (in().peek() == "*") refuse_operand();
  if (in().peek() == "&&") refuse(in().peek(), "kernels have no rvalue references; write 'const T&' or 'T' instead");
  return written;
}

/// A type whose name alone shows that it is one.
const Type* Translator::known_type(const Name& name) {
  if (const Outline::Overloads* found = outline_.find(context_.scope, name)) {
    const Declaration& declaration = found->front();
    if (declaration.kind == Declaration::Kind::alias) return &declared_type(declaration);
    if (declaration.kind != Declaration::Kind::structure) return nullptr;
    return outline_.is_described(name.last) ? &outside_type(name.token, name.spelling, name.last)
                                            : &declared_type(declaration);
  }
  if (is_one_of(name.spelling, "signed unsigned")) {
    if (is_one_of(in().peek().text, "char short long")) check_name(in().name());
    in().accept("int");
    return types_.built_in(name.last == "signed" ? "int" : "uint");
  }
  return name.may_be_built_in() ? types_.built_in(name.last) : nullptr;
}

const Type& Translator::named_type(const Name& name) {
  check_name(name);
  if (name.qualifier() == "std" && name.last != "array" && types_.built_in(name.last) == nullptr) {
    refuse(name.token,
           fmt::format("kernels cannot use '{}'; write a struct, a std::array or an Array parameter instead",
                       name.spelling));
  }
  if (in().peek() == "<") return template_type(name);
  const Type* known = known_type(name);
  return known != nullptr ? *known : outside_type(name.token, name.spelling, name.last);
}

const Type& Translator::template_type(const Name& name) {
  const std::string_view built_in = name.may_be_built_in() ? name.last : "";
  if (built_in == "array") {
    in().expect("<");
    const Type& element = *written_type().type;
    in().expect(",");
    const Value count = binary(9);
    in().expect(">");
    return array_of(name.token, element, count, true);
  }
  if (built_in == "Components") {
    Type list{.kind = Kind::list, .name = "Components"};
    in().expect("<");
    while (!in().accept(">")) {
      if (!list.arguments.empty()) in().expect(",");
      list.arguments.push_back(written_type().type);
    }
    return types_.add(std::move(list));
  }
  if (is_one_of(built_in, library_templates)) return library_template(name);

  const Cursor arguments = in();
  if (!in().skip_template_arguments()) in().unexpected("template arguments");
  const std::string spelling = in().spelling_since(name.position);
  if (is_one_of(built_in, "Has Without Changed")) return types_.add({.kind = Kind::filter, .name = spelling});
  const Type& type = outside_type(name.token, spelling, name.last);
  if (type.is_known() && !type.is(Kind::library)) return type;
  in() = arguments;
  const Type& library = library_template(name);
  return type.is_known() ? library : type;
}

const Type& Translator::library_template(const Name& name) {
  Type type{.kind = Kind::library, .family = std::string(name.last)};
  std::vector<std::string> names;
  std::vector<std::string> spellings;
  in().expect("<");
  while (!in().accept(">")) {
    if (!names.empty()) in().expect(",");
    Cursor ahead = in();
    const Outline::Overloads* found = ahead.at_name() ? outline_.find(context_.scope, ahead.name()) : nullptr;
    if (!in().at_name() || (found != nullptr && found->front().kind == Declaration::Kind::constant)) {
      names.push_back(std::to_string(binary(9).integer.value_or(0)));
      spellings.push_back(names.back());
      continue;
    }
    const Written argument = written_type();
    const bool writes = argument.is_reference && !argument.is_const;
    type.is_inout |= writes && type.family == "Optional";
    type.arguments.push_back(argument.type);
    names.push_back(argument.type->name);
    spellings.push_back(names.back() + (writes ? "&" : ""));
    charge(names.back().size() * 8);
  }
  type.name = fmt::format("{}<{}>", name.last, fmt::join(spellings, ", "));
  type.glsl = template_glsl_name(name.last, std::vector<std::string_view>(names.begin(), names.end()));
  return types_.add(std::move(type));
}

const Type& Translator::outside_type(const Token& at, const std::string& spelling, std::string_view name) {
  const Captured* captured = outside(at, spelling, false);
  const Type*& type = outside_types_[fmt::format("{} {}", context_.scope, spelling)];
  if (type != nullptr) return *type;
  if (captured == nullptr) {
    type = &types_.add({});
    surveyed_types_[type] = survey_.names.size() - 1;
    return *type;
  }
  type = &types_.captured(*captured, name);
  if (!captured->value.empty()) {
    // A number among a template's arguments, which lends only its digits to the GLSL name.
    type = &types_.add({.name = std::to_string(integer_in(*type, captured->value).value_or(0))});
  }
  return *type;
}

const Type& Translator::array_of(const Token& at, const Type& element, const Value& count, bool is_std_array) {
  if (names_ == nullptr && (!element.is_known() || (!count.integer && count.is_constant))) return types_.unknown();
  if (!element.schema) refuse(at, fmt::format("an array cannot hold {}; use separate variables", element.name));
  if (!count.integer || *count.integer < 1 || *count.integer > Schema::max_size) {
    refuse(at, "an array's size must be a positive constant, made of integers and operators");
  }
  charge(element.schema->size() * std::size_t{16});
  return types_.array(element, static_cast<std::uint32_t>(*count.integer), is_std_array);
}

/// The `[2][3]` after a name. An empty `[]` takes its size from the braces that follow.
const Type& Translator::array_suffixes(const Type& element) {
  const Nesting nesting(*this);
  const Token& at = in().peek();
  if (!in().accept("[")) return element;  // NOLINT(bugprone-return-const-ref-from-parameter): the table owns it.
  Value count{.integer = 0};
  if (in().peek() == "]") {
    Cursor ahead = in();
    ahead.skip_to("{ ;");
    for (bool more = ahead.accept("{"); more && ahead.peek() != "}"; more = ahead.accept(",")) {
      ahead.skip_to(", }");
      ++*count.integer;
    }
  } else {
    count = expression();
  }
  in().expect("]");
  return array_of(at, array_suffixes(element), count, false);
}

}  // namespace throng::detail::kernel
