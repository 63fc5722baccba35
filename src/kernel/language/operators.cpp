#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "kernel/language/translator.hpp"

namespace throng::detail::kernel {
namespace {

/// Works out the constants that size arrays. What it leaves, GLSL's compiler folds.
std::optional<std::int64_t> fold(std::string_view symbol, const Value& left, const Value& right, Scalar type) {
  if (!left.integer || !right.integer) return std::nullopt;
  const auto a = static_cast<std::uint64_t>(*left.integer);
  const auto b = static_cast<std::uint64_t>(*right.integer);
  if (symbol == "+" || symbol == "-") return wrapped(symbol == "+" ? a + b : a - b, type);
  if (symbol == "*") return wrapped(a * b, type);
  if (symbol == "&" || symbol == "|") return wrapped(symbol == "&" ? a & b : a | b, type);
  if (*left.integer < 0 || *right.integer < 0) return std::nullopt;
  if ((symbol == "/" || symbol == "%") && b != 0) return wrapped(symbol == "/" ? a / b : a % b, type);
  if ((symbol == "<<" || symbol == ">>") && b < 64) return wrapped(symbol == "<<" ? a << b : a >> b, type);
  return std::nullopt;
}

int conversion_rank(Scalar type) {
  constexpr Scalar order[] = {Scalar::boolean, Scalar::int32,   Scalar::uint32, Scalar::int64,
                              Scalar::uint64,  Scalar::float32, Scalar::float64};
  return static_cast<int>(std::ranges::find(order, type) - order);
}

/// An operator of the user's could mean anything, where GLSL would compare the fields.
void check_operand(const Token& at, std::string_view symbol, const Type& type) {
  using enum Type::Kind;
  if (type.is(unknown) || type.is(scalar) || type.is(vector) || type.is(matrix) || type.is(quaternion)) return;
  if (type.is(handle) && is_one_of(symbol, "== !=")) return;
  refuse(at, fmt::format("{} has no '{}' in a kernel; apply it to the fields, or write a THRONG_KERNEL function",
                         type.name, symbol));
}

}  // namespace

const Type& Translator::arithmetic_type(const Token& at, const Type& left, const Type& right) {
  if (!left.is_known() || !right.is_known()) return types_.unknown();
  if (left.is(Kind::scalar) && right.is(Kind::scalar)) {
    return types_.scalar(std::max({left.scalar(), right.scalar(), Scalar::int32},
                                  [](Scalar a, Scalar b) { return conversion_rank(a) < conversion_rank(b); }));
  }
  if (left.is(Kind::scalar) || right.is(Kind::scalar)) return left.is(Kind::scalar) ? right : left;
  if (at.text.starts_with('*') && right.is(Kind::matrix)) {
    if (left.is(Kind::vector)) return types_.vector(right.scalar(), right.count());
    if (left.is(Kind::matrix)) return types_.plain(Schema::matrix(left.scalar(), right.count(), left.element->count()));
  }
  return left.is(Kind::matrix) && right.is(Kind::vector) ? *left.element : left;
}

Value Translator::operate(const Token& at, std::string_view symbol, Value left, Value right) {
  const Type& boolean = types_.scalar(Scalar::boolean);
  if (symbol == "&&" || symbol == "||") {
    left = truth(at, std::move(left));
    right = truth(at, std::move(right));
    Value result = combine(at, fmt::format("{} {} {}", left.text, symbol, right.text), boolean, {&left, 1});
    result.absorb(right);
    return result;
  }
  left = as_entity(std::move(left));
  right = as_entity(std::move(right));
  check_operand(at, symbol, *left.type);
  check_operand(at, symbol, *right.type);
  if (symbol == "/" && right.type->is(Kind::matrix)) {
    refuse(at, "glm and GLSL divide by a matrix differently; multiply by its inverse instead");
  }
  const bool compares = is_one_of(symbol, "== != < > <= >=");
  if (!compares && (left.type->is(Kind::quaternion) || right.type->is(Kind::quaternion))) {
    return quaternion_operation(at, symbol, {std::move(left), std::move(right)});
  }

  const bool shifts = symbol == "<<" || symbol == ">>";
  const Type& type =
      arithmetic_type(at, *left.type, shifts && !right.type->is(Kind::vector) ? *left.type : *right.type);
  const auto promoted = [&](Value operand, bool to_common_type) {
    if (type.is(Kind::scalar) && to_common_type) return convert(at, std::move(operand), type);
    if (!operand.type->is_scalar(Scalar::boolean) || compares) return operand;
    return convert(at, std::move(operand), types_.scalar(Scalar::int32));
  };
  const Values operands{promoted(std::move(left), true), promoted(std::move(right), !shifts)};
  Value result = symbol == "%" ? remainder(at, type, operands)
                               : combine(at, fmt::format("{} {} {}", operands[0].text, symbol, operands[1].text),
                                         compares ? boolean : type, operands);
  if (type.is(Kind::scalar)) result.integer = fold(symbol, operands[0], operands[1], type.scalar());
  if (result.integer) {
    result.text = integer_literal(type.scalar(), *result.integer);
    result.is_constant = true;
  }
  return result;
}

Value Translator::remainder(const Token& at, const Type& type, const Values& operands) {
  if (type.schema && (type.scalar() == Scalar::uint32 || type.scalar() == Scalar::uint64)) {
    return combine(at, fmt::format("{} % {}", operands[0].text, operands[1].text), type, operands);
  }
  const std::string_view piece = type.is_scalar(Scalar::int64) ? "rem64" : "rem";
  need(piece);
  Value result = combine(at, fmt::format("throng_math_{}({})", piece, comma_list(operands)), type, operands);
  result.is_constant &= names_ == nullptr;
  return result;
}

Value Translator::quaternion_operation(const Token& at, std::string_view symbol, const Values& operands) {
  if (!is_one_of(symbol, "+ - * /")) refuse(at, fmt::format("a quaternion has no '{}'", symbol));
  need("quat");
  const std::string_view name = symbol == "+"   ? "add"
                                : symbol == "-" ? "subtract"
                                : symbol == "*" ? "multiply"
                                                : "divide";
  const Type& other = *operands[operands[0].type->is(Kind::quaternion) ? 1 : 0].type;
  const Type& type = other.is(Kind::scalar) ? *types_.built_in("quat") : other;
  Value result = combine(at, fmt::format("throng_quat_{}({})", name, comma_list(operands)), type, operands);
  result.is_constant = false;
  return result;
}

Value Translator::prefix_operation(const Token& at, Value operand) {
  if (at == "++" || at == "--") return modified(at, operand, std::string(at.text) + operand.text);
  if (at == "!") operand = truth(at, std::move(operand));
  check_operand(at, at.text, *operand.type);
  if (operand.type->is(Kind::quaternion)) {
    const Value factor{.text = at == "-" ? "-1.0" : "1.0", .type = &types_.scalar(Scalar::float32)};
    return quaternion_operation(at, "*", {std::move(operand), factor});
  }
  if (at != "!" && operand.type->is_scalar(Scalar::boolean)) {
    operand = convert(at, std::move(operand), types_.scalar(Scalar::int32));
  }
  const std::string_view gap = operand.text.starts_with(at.text) ? " " : "";
  Value result = combine(at, fmt::format("{}{}{}", at.text, gap, operand.text), *operand.type, {&operand, 1});
  if (operand.integer && at != "!") {
    const auto bits = static_cast<std::uint64_t>(*operand.integer);
    result.integer = wrapped(at == "-" ? 0 - bits : at == "~" ? ~bits : bits, operand.type->scalar());
  }
  return result;
}

/// The result of `text`, which changes `target`.
Value Translator::modified(const Token& at, const Value& target, std::string text) {
  if (target.place.empty() || !target.is_writable) {
    refuse(at, "this cannot be changed: it is const, or not part of a variable; copy it to a variable first");
  }
  Value result{.text = std::move(text), .type = target.type, .effects = target.effects};
  result.effects.writes.insert(target.place);
  return result;
}

Value Translator::assign(const Token& at, std::string_view symbol, const Value& target, Value value) {
  if (target.type->is_inout) refuse(at, "an Optional cannot be assigned in a kernel; assign to its get() instead");
  check_order(at, Values{symbol == "=" ? Value{.effects = target.effects} : target, value}, Order::unspecified);
  if (symbol != "=") {
    const std::string_view operation = symbol.substr(0, symbol.size() - 1);
    Value operand = value;
    operand.text = fmt::format("({})", value.text);
    Value combined = operate(at, operation, {.text = target.text, .type = target.type}, std::move(operand));
    // GLSL's own form will do unless the operation is one of ours, or needs a conversion.
    const bool is_native = combined.text == fmt::format("{} {} ({})", target.text, operation, value.text) &&
                           (combined.type->glsl == target.type->glsl || !target.type->is(Kind::scalar));
    if (!is_native) {
      if (!target.effects.writes.empty()) refuse(at, "the left side changes a variable; do that on the line before");
      value = std::move(combined);
      symbol = "=";
    }
  }
  if (symbol == "=") value = convert(at, std::move(value), *target.type);
  Value result = modified(at, target, fmt::format("{} {} {}", target.text, symbol, value.text));
  result.absorb(value);
  charge(result);
  return result;
}

}  // namespace throng::detail::kernel
