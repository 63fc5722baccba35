#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/core.h>

#include "kernel/language/translator.hpp"

namespace throng::detail::kernel {
namespace {

float read_float(const Token& token, std::string_view digits, bool is_hexadecimal) {
  if (!digits.ends_with('f')) {
    refuse(token, fmt::format("{0} is a double in C++ and a float on the GPU; write {0}f instead", token.text));
  }
  float value = 0;
  const auto format = is_hexadecimal ? std::chars_format::hex : std::chars_format::general;
  const auto [end, error] = std::from_chars(&digits.front(), &digits.back(), value, format);
  if (error != std::errc{} || end != &digits.back()) refuse(token, fmt::format("{} is not a float", token.text));
  return value;
}

/// The value, and the type that C++ gives it.
std::pair<std::uint64_t, Scalar> read_integer(const Token& token, std::string_view digits, int base) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  const std::string_view suffix = digits.substr(static_cast<std::size_t>(end - digits.data()));
  if (error != std::errc{} || !(suffix.empty() || is_one_of(suffix, "u l ll ul ull lu llu"))) {
    refuse(token, fmt::format("{} is not a number that kernels know; write one such as 1, 1u or 1.0f", token.text));
  }
  const bool is_unsigned = suffix.find('u') != std::string_view::npos;
  const bool is_long = suffix.find('l') != std::string_view::npos;
  if (!is_long && !is_unsigned && std::in_range<std::int32_t>(value)) return {value, Scalar::int32};
  if (!is_long && (is_unsigned || base != 10) && std::in_range<std::uint32_t>(value)) return {value, Scalar::uint32};
  return {value, !is_unsigned && std::in_range<std::int64_t>(value) ? Scalar::int64 : Scalar::uint64};
}

}  // namespace

Value Translator::primary() {
  const Token& at = in().peek();
  if (at.kind == Token::Kind::number) return number();
  if (in().accept("(")) {
    Value value = expression();
    if (in().peek() == ",") refuse(at, "kernels have no comma operator here; write separate statements");
    in().expect(")");
    if (value.place.empty()) value.text = fmt::format("({})", value.text);
    return value;
  }
  if (in().accept("true") || in().accept("false")) {
    return {.text = std::string(at.text),
            .type = &types_.scalar(Scalar::boolean),
            .is_constant = true,
            .integer = at == "true" ? 1 : 0};
  }
  if (in().accept("static_cast")) {
    in().expect("<");
    const Type& type = *written_type().type;
    in().expect(">");
    if (in().peek() != "(") in().unexpected("'('");
    return cast(at, type, primary());
  }
  if (!in().at_name()) refuse_operand();
  return named_value();
}

Value Translator::number() {
  const Token& token = in().next();
  std::string text(token.text);
  std::erase(text, '\'');
  std::ranges::transform(text, text.begin(), [](char c) { return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c; });
  const int base = text.starts_with("0x") ? 16 : text.starts_with("0b") ? 2 : text.starts_with('0') ? 8 : 10;
  const std::string_view digits = std::string_view(text).substr(base == 16 || base == 2 ? 2 : 0);
  if (digits.find_first_of(base == 16 ? ".p" : ".e") != std::string_view::npos) {
    const float value = read_float(token, digits, base == 16);
    return {.text = float_literal(value), .type = &types_.scalar(Scalar::float32), .is_constant = true};
  }
  const auto [bits, type] = read_integer(token, digits, base);
  const auto value = static_cast<std::int64_t>(bits);
  return {.text = integer_literal(type, value), .type = &types_.scalar(type), .is_constant = true, .integer = value};
}

Value Translator::named_value() {
  const Name name = in().name();
  if (const Value* variable = find_variable(name.spelling)) return *variable;
  check_name(name);
  if (std::optional<Value> constant = library_constant(name)) return std::move(*constant);
  const Outline::Overloads* found = outline_.find(context_.scope, name);
  if (found != nullptr && found->front().kind == Declaration::Kind::constant) return declared_constant(found->front());

  Cursor ahead = in();
  const bool is_template = ahead.skip_template_arguments();
  if (ahead.peek() == "{") return braces(named_type(name));
  // `a < b, c > (d)` is far rarer than a call of a template.
  if (is_template && ahead.peek() == "(" && ahead.position() - in().position() <= 5) {
    refuse(name.token, "kernels have no templates; write an overload for each type instead");
  }
  if (const Type* type = known_type(name)) {
    if (in().peek() != "(") in().unexpected("'(' or '{'");
    return construct_math(name.token, *type, arguments(), Order::unspecified);
  }
  if (in().peek() == "(") return call(name);
  if (found != nullptr) refuse(name.token, fmt::format("kernels have no function pointers; call '{}'", name.spelling));
  return outside_constant(name.token, name.spelling);
}

/// Such as `std::numeric_limits<float>::max()`, which the C++ compiler works out.
std::optional<Value> Translator::library_constant(const Name& name) {
  const bool is_limit = name.spelling == "std::numeric_limits";
  const bool is_call = is_limit || (name.qualifier() == "glm" && is_one_of(name.last, "pi two_pi half_pi epsilon"));
  if (!is_call && name.qualifier() != "std::numbers") return std::nullopt;
  if (!in().skip_template_arguments()) {
    refuse(name.token, fmt::format("{0} is a double; write {0}{1}<float>", name.spelling, is_call ? "" : "_v"));
  }
  if (is_limit) {
    in().expect("::");
    in().word();
  }
  if (is_call && in().accept("(")) in().expect(")");
  return outside_constant(name.token, in().spelling_since(name.position));
}

Value Translator::cast(const Token& at, const Type& type, Value value) {
  if (type.is(Kind::nothing) && value.type->is(Kind::filter)) return {.type = &type};
  Value result = construct_math(at, type, {std::move(value)}, Order::unspecified);
  result.text = fmt::format("({})", result.text);
  return result;
}

}  // namespace throng::detail::kernel
