#include <fmt/core.h>

#include "core/schema/glsl_name.hpp"
#include "kernel/language/translator.hpp"

namespace throng::detail::kernel {
namespace {

/// The operator at the cursor. The lexer leaves `>>` and `>>=` in two parts.
std::string_view operator_at(const Cursor& cursor) {
  const Token& first = cursor.peek();
  const Token& second = cursor.peek(1);
  if (first.kind != Token::Kind::symbol) return {};
  if (first != ">" || second.text.data() != first.text.data() + 1) return first.text;
  return second == ">" ? ">>" : second == ">=" ? ">>=" : ">";
}

const Token& take_operator(Cursor& cursor) {
  const bool in_two_parts = operator_at(cursor).starts_with(">>");
  const Token& first = cursor.next();
  if (in_two_parts) cursor.next();
  return first;
}

/// From 1 for the loosest; 0 for what is no binary operator. GLSL's order is the same.
int precedence(std::string_view symbol) {
  constexpr std::string_view levels[] = {"||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
  for (std::size_t i = 0; i < std::size(levels); ++i) {
    if (is_one_of(symbol, levels[i])) return static_cast<int>(i) + 1;
  }
  return 0;
}

std::optional<std::size_t> lane_called(std::string_view name) {
  const std::size_t found = std::string_view("xyzwrgbastpq").find(name);
  if (name.size() != 1 || found == std::string_view::npos) return std::nullopt;
  return found % 4;
}

}  // namespace

Value Translator::expression() {
  const Nesting nesting(*this);
  Value left = binary(1);
  if (in().peek() == "?") return conditional(left);
  const std::string_view symbol = operator_at(in());
  if (!is_one_of(symbol, "= += -= *= /= %= &= |= ^= <<= >>=")) return left;
  const Token& at = take_operator(in());
  return assign(at, symbol, left, in().peek() == "{" ? braces(*left.type) : expression());
}

Value Translator::conditional(const Value& test) {
  const Token& at = in().next();
  const Value chosen = truth(at, test);
  Value first = expression();
  in().expect(":");
  Value second = expression();
  const Type* type = second.type->is_known() ? first.type : second.type;
  if (first.type->is(Kind::scalar) && second.type->is(Kind::scalar) && first.type->glsl != second.type->glsl) {
    type = &arithmetic_type(at, *first.type, *second.type);
    first = convert(at, std::move(first), *type);
    second = convert(at, std::move(second), *type);
  }
  Value result{.text = fmt::format("({} ? {} : ({}))", chosen.text, first.text, second.text), .type = type};
  result.is_constant = true;
  result.absorb(chosen);
  result.absorb(first);
  result.absorb(second);
  result.add_choice(first);
  result.add_choice(second);
  if (chosen.integer && first.integer && second.integer) {
    result.integer = *chosen.integer != 0 ? first.integer : second.integer;
  }
  charge(result);
  return result;
}

Value Translator::binary(int tightest) {
  Value left = unary();
  for (int level = precedence(operator_at(in())); level >= tightest; level = precedence(operator_at(in()))) {
    const std::string_view symbol = operator_at(in());
    const Token& at = take_operator(in());
    const Nesting nesting(*this);
    Value right = binary(level + 1);
    left = operate(at, symbol, std::move(left), std::move(right));
    charge(left);
  }
  return left;
}

Value Translator::unary() {
  const Nesting nesting(*this);
  const Token& at = in().peek();
  if (at == "&" && in().peek(2) == "::") return member_pointer();
  if (at == "(") {
    Cursor ahead = in();
    ahead.next();
    const Name name = ahead.at_name() ? ahead.name() : Name{};
    if (ahead.peek() == ")" && find_variable(name.spelling) == nullptr && name.may_be_built_in()) {
      if (const Type* type = types_.built_in(name.last)) {
        in().move_to(ahead.position() + 1);
        return cast(at, *type, unary());
      }
    }
  }
  if (at.kind != Token::Kind::symbol || !is_one_of(at.text, "+ - ! ~ ++ --")) return postfix(primary());
  in().next();
  return prefix_operation(at, unary());
}

Value Translator::postfix(Value value) {
  for (;;) {
    charge(value);
    const Token& at = in().peek();
    if (at == "[") {
      value = element(std::move(value));
    } else if (in().accept("++") || in().accept("--")) {
      value = modified(at, value, value.text + std::string(at.text));
    } else if (in().accept("->")) {
      if (value.type->is_known() && !value.type->is(Kind::library)) {
        refuse(at, "kernels have no pointers; write '.' instead");
      }
      value = field(field(std::move(value), {.text = "throng_value"}), in().word());
    } else if (in().accept(".")) {
      in().accept("template");
      const Token& name = in().word();
      const bool is_call =
          in().peek() == "(" || (in().peek() == "<" && value.type->is(Kind::library) && name == "remove");
      value = is_call ? call_method(std::move(value), name) : field(std::move(value), name);
    } else {
      return value;
    }
  }
}

Value Translator::field(Value object, const Token& name) {
  const Type& type = *object.type;
  std::string step = glsl_name(name.text);
  object.text += "." + step;
  object.integer.reset();
  object.type = &types_.unknown();
  if (type.is(Kind::vector)) {
    const std::optional<std::size_t> lane = lane_called(name.text);
    if (!lane) refuse(name, fmt::format("kernels have no swizzles such as '.{}'; write vec2(v.x, v.y)", name.text));
    step = std::to_string(*lane);
    object.type = type.element;
  } else if (const Type::Member* member = type.member(name.text)) {
    object.type = member->type;
  } else if (name == "throng_value" && !type.arguments.empty()) {
    if (is_one_of(type.family, "Optional Resource Via Up")) object.type = type.arguments.back();
  } else if (type.is_known() && !type.is(Kind::library)) {
    refuse(name, fmt::format("{} has no field '{}'", type.name, name.text));
  }
  if (!object.place.empty()) object.place.push_back(std::move(step));
  return object;
}

Value Translator::element(Value array) {
  const Token& at = in().next();
  Value index = expression();
  in().expect("]");
  if (array.type->is_known() && array.type->element == nullptr) {
    refuse(at, fmt::format("{} has no '[]' in a kernel; write get(index), or name the field", array.type->name));
  }
  if (index.type->is(Kind::scalar) && !index.type->is_scalar(Scalar::uint32)) {
    index = convert(at, std::move(index), types_.scalar(Scalar::int32));
  }
  array.text += fmt::format("[{}]", index.text);
  array.type = array.type->is_known() ? array.type->element : array.type;
  array.integer.reset();
  if (!array.place.empty()) array.place.push_back(index.integer ? std::to_string(*index.integer) : "");
  check_order(at, Values{{.effects = array.effects}, index}, Order::unspecified);
  // An index that cannot change is no read worth tracking, which lets a reference stand for the element.
  if (!index.is_writable) index.place.clear();
  array.absorb(index);
  return array;
}

Value Translator::member_pointer() {
  const Token& at = in().next();
  const Name path = in().name();
  if (!path.is_qualified() || path.qualifier().empty()) in().unexpected("a field");
  Name owner = path;
  owner.spelling.resize(path.spelling.size() - path.last.size() - 2);
  owner.last = outline_.tokens()[in().position() - 3].text;
  const Type* type = known_type(owner);
  if (type == nullptr) type = &outside_type(at, owner.spelling, owner.last);
  if (!type->is_known()) return {.text = path.spelling, .type = type};
  const Type::Member* member = type->member(path.last);
  if (member == nullptr || !(member->type->is_scalar(Scalar::int32) || member->type->is_scalar(Scalar::uint32))) {
    refuse(at, fmt::format("&{} must name a field that is an int or a uint", path.spelling));
  }
  return {.text = fmt::format("ThrongField_{}({}u)", member->type->glsl, member->offset), .type = &types_.unknown()};
}

}  // namespace throng::detail::kernel
