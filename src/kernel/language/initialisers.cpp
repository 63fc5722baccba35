#include <algorithm>

#include <fmt/format.h>

#include "kernel/language/translator.hpp"

namespace throng::detail::kernel {

Value Translator::initialiser(const Type& type) {
  const Token& at = in().peek();
  return at == "{" ? braces(type) : convert(at, expression(), type);
}

/// Calls `item` at each item between braces.
void Translator::items(FunctionRef<void()> item) {
  const Nesting nesting(*this);
  in().expect("{");
  while (in().peek() != "}") {
    item();
    if (!in().accept(",")) break;
  }
  in().expect("}");
}

Value Translator::braces(const Type& type) {
  const Token& at = in().peek();
  if (type.is(Kind::list) && names_ != nullptr) {
    refuse(at, "a list of components can only be an argument of spawn, add or set; write it there");
  }
  Value result;
  if (type.is(Kind::structure) || type.is(Kind::handle)) {
    result = struct_braces(at, type);
  } else if (type.is(Kind::array)) {
    result = array_braces(at, type);
  } else {
    Values values;
    items([&] {
      if (in().accept(".")) {
        in().word();
        in().accept("=");
      }
      values.push_back(in().peek() == "{" ? braces(type.is(Kind::matrix) ? *type.element : types_.unknown())
                                          : expression());
    });
    result = construct_math(at, type.is(Kind::list) ? types_.unknown() : type, values, Order::as_written);
  }
  charge(result);
  return result;
}

Value Translator::struct_braces(const Token& at, const Type& type) {
  Values values;
  std::optional<Value> copied;
  const auto fill_to = [&](std::size_t count) {
    while (values.size() < count) values.push_back(default_member(at, type, type.members[values.size()]));
  };
  items([&] {
    const Token& first = in().peek();
    if (in().accept(".")) {
      const Token& name = in().word();
      const Type::Member* member = type.member(name.text);
      if (member == nullptr || member < type.members.data() + values.size()) {
        refuse(name, fmt::format("{} has no field '{}' after those already given", type.name, name.text));
      }
      fill_to(static_cast<std::size_t>(member - type.members.data()));
      in().accept("=");
    }
    if (copied || values.size() == type.members.size()) {
      refuse(first, fmt::format("{} has no more fields; give an inner struct or array its own braces", type.name));
    }
    const Type& member = *type.members[values.size()].type;
    Value value = in().peek() == "{" ? braces(member) : expression();
    if (values.empty() && value.type->glsl == type.glsl) {
      copied = combine(first, fmt::format("({})", value.text), type, {&value, 1});
    } else if (values.empty() && !value.type->is_known() && first != "." && first != "{" && in().peek() == "}" &&
               type.is(Kind::handle)) {
      copied = convert(first, std::move(value), type);
    } else {
      values.push_back(convert(first, std::move(value), member));
    }
  });
  if (copied) return std::move(*copied);
  if (values.empty()) return default_value(at, type);
  if (type.has_constructors) {
    refuse(at, fmt::format("the GPU cannot run a constructor of {0}; write {0}{{}}, and assign its fields", type.name));
  }
  fill_to(type.members.size());
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (const Value& value : values) texts.push_back(value.text);
  return combine(at, construct(type, texts), type, values, Order::as_written);
}

Value Translator::array_braces(const Token& at, const Type& type) {
  Values values;
  const auto item = [&] { values.push_back(initialiser(*type.element)); };
  // The inner braces of `std::array{{...}}` belong to the plain array inside it.
  if (type.is_std_array && in().peek(1) == "{") {
    items([&] {
      if (!values.empty()) refuse(at, "a std::array of braced items needs two pairs of braces around them");
      items(item);
    });
  } else {
    items(item);
  }
  if (values.empty()) return default_value(at, type);
  if (values.size() > type.count()) refuse(at, fmt::format("{} is given {} items", type.name, values.size()));
  if (values.size() < type.count()) {
    const Value rest = default_value(at, *type.element);
    charge((rest.text.size() + sizeof rest) * type.count());
    values.resize(type.count(), rest);
  }
  return combine(at, fmt::format("{}({})", type.glsl, comma_list(values)), type, values, Order::as_written);
}

/// `T(...)`, and `T{...}` where that calls the same constructor.
Value Translator::construct_math(const Token& at, const Type& type, const Values& arguments, Order order) {
  if (arguments.empty()) return default_value(at, type);
  const bool from_quaternion = type.is(Kind::matrix) && arguments[0].type->is(Kind::quaternion);
  std::string text = fmt::format("{}({})", type.glsl, comma_list(arguments));
  if (type.is(Kind::quaternion) || from_quaternion) {
    if (!from_quaternion && arguments.size() < 4 && arguments[0].type->is(Kind::vector)) {
      refuse(at, "kernels make a quaternion from w, x, y and z; write that, or angleAxis");
    }
    need("quat");
    text = from_quaternion ? fmt::format("{}(throng_quat_mat3_cast({}))", type.glsl, comma_list(arguments))
                           : "throng_" + text;
  } else if (type.is(Kind::nothing)) {
    text = comma_list(arguments);
  } else if (type.is_known() && !type.is(Kind::vector) && !type.is(Kind::matrix)) {
    const Type& from = *arguments[0].type;
    if (arguments.size() > 1 || (type.is(Kind::structure) && from.is_known() && from.glsl != type.glsl)) {
      refuse(at, fmt::format("write {}{{...}} instead, with braces", type.name));
    }
    const Value value = convert(at, arguments[0], type);
    Value result = combine(at, fmt::format("({})", value.text), type, {&value, 1});
    result.integer = value.integer;
    return result;
  }
  Value result = combine(at, std::move(text), type, arguments, order);
  result.is_constant &= !type.is(Kind::quaternion) && !from_quaternion;
  return result;
}

/// `T{}`
Value Translator::default_value(const Token& at, const Type& type) {
  Value result{.type = &type, .is_constant = true};
  if (!type.is_known() || type.is(Kind::filter)) return result;
  if (type.is(Kind::tag)) {
    result.text = type.glsl + "(0u)";
  } else if (!type.schema) {
    refuse(at, fmt::format("a kernel cannot make a {}; copy one, or keep the fields that it needs", type.name));
  } else if (type.is(Kind::structure)) {
    std::vector<std::string> members;
    members.reserve(type.members.size());
    for (const Type::Member& member : type.members) members.push_back(default_member(at, type, member).text);
    result.text = construct(type, members);
  } else if (type.is(Kind::array)) {
    const std::string item = default_value(at, *type.element).text;
    charge(item.size() * type.count());
    result.text = item == GlslTypes::zero(*type.element->schema)
                      ? GlslTypes::zero(*type.schema)
                      : fmt::format("{}({})", type.glsl, fmt::join(std::vector(type.count(), item), ", "));
  } else {
    result.text = GlslTypes::zero(*type.schema);
    if (type.is(Kind::scalar)) result.integer = integer_in(type, std::vector<std::byte>(8));
  }
  result.is_constant = is_constant_text(result.text);
  return result;
}

Value Translator::default_member(const Token& at, const Type& type, const Type::Member& member) {
  if (member.initial.empty() && type.initial.empty()) {
    refuse(at, fmt::format("{} has no default value; give every field", type.name));
  }
  Value result{.text = member.initial, .type = member.type};
  if (result.text.empty()) result.text = literal(*member.type, std::span(type.initial).subspan(member.offset));
  result.is_constant = is_constant_text(result.text);
  charge(result.text.size() + sizeof result);
  return result;
}

}  // namespace throng::detail::kernel
