#include <utility>

#include <fmt/core.h>

#include "kernel/language/translator.hpp"

namespace throng::detail::kernel {

/// A neighbour converts to its entity. Any other value stays as it is.
Value Translator::as_entity(Value value) {
  if (!is_one_of(value.type->family, "Neighbour Neighbour2")) return value;
  return field(std::move(value), {.text = "entity"});
}

Value Translator::truth(const Token& at, Value value) {
  const Type& type = *value.type;
  if (type.is_scalar(Scalar::boolean)) return value;
  std::string text = fmt::format("bool({})", value.text);
  if (type.is(Kind::handle)) {
    text = fmt::format("(({}).generation != 0u)", value.text);
  } else if (!type.is_known()) {
    need("truth");
    text = fmt::format("throng_math_truth({})", value.text);
  } else if (!type.is(Kind::scalar)) {
    refuse(at, fmt::format("{} is not a condition; write a comparison, has(), any() or all()", type.name));
  }
  Value result = combine(at, std::move(text), types_.scalar(Scalar::boolean), {&value, 1});
  if (value.integer) result.integer = *value.integer != 0 ? 1 : 0;
  return result;
}

/// Spells out the conversions that C++ makes without being asked.
Value Translator::convert(const Token& at, Value value, const Type& type) {
  if (type.is_scalar(Scalar::boolean)) return truth(at, std::move(value));
  if (type.is(Kind::handle)) value = as_entity(std::move(value));
  const Type& from = *value.type;
  if (!type.is_known()) value.integer.reset();
  // The survey cannot tell whether a place of unknown type is converted, and a reference to it must pass.
  const bool may_convert = type.is(Kind::scalar) && (names_ != nullptr || value.place.empty());
  if (!type.is_known() || from.glsl == type.glsl || (!from.is_known() && !may_convert) ||
      (from.is(Kind::library) && type.is(Kind::library))) {
    value.type = &type;
    return value;
  }
  if (from.is_known() && (from.kind != type.kind || !(type.is(Kind::scalar) || type.is(Kind::vector)))) {
    refuse(at, fmt::format("{} is given where {} is needed; write {}{{...}} with all its braces", from.name, type.name,
                           type.name));
  }
  Value result = combine(at, fmt::format("{}({})", type.glsl, value.text), type, {&value, 1});
  if (value.integer) result.integer = wrapped(static_cast<std::uint64_t>(*value.integer), type.scalar());
  return result;
}

}  // namespace throng::detail::kernel
