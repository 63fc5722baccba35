#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include "kernel/language/types.hpp"

namespace throng::detail::kernel {
namespace {

template <class T>
T number_in(std::span<const std::byte> bytes) {
  T value;
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

std::string scalar_literal(const Type& type, std::span<const std::byte> bytes) {
  if (type.scalar() == Scalar::float32) return float_literal(number_in<float>(bytes));
  if (type.scalar() != Scalar::float64) return integer_literal(type.scalar(), *integer_in(type, bytes));
  return fmt::format("packDouble2x32(uvec2({}u, {}u))", number_in<std::uint32_t>(bytes),
                     number_in<std::uint32_t>(bytes.subspan(4)));
}

}  // namespace

std::string integer_literal(Scalar type, std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  switch (type) {
    case Scalar::boolean:
      return value != 0 ? "true" : "false";
    case Scalar::int32:
      return value >= 0 ? fmt::format("{}", value) : fmt::format("int({}u)", static_cast<std::uint32_t>(bits));
    case Scalar::uint32:
      return fmt::format("{}u", bits);
    case Scalar::int64:
      return fmt::format("int64_t({}ul)", bits);
    default:
      return fmt::format("{}ul", bits);
  }
}

std::string float_literal(float value) {
  if (!std::isfinite(value)) return fmt::format("uintBitsToFloat({}u)", std::bit_cast<std::uint32_t>(value));
  std::string text = fmt::format("{}", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text.starts_with('-') ? fmt::format("({})", text) : text;
}

std::optional<std::int64_t> integer_in(const Type& type, std::span<const std::byte> bytes) {
  if (type.is_scalar(Scalar::int32)) return number_in<std::int32_t>(bytes);
  if (type.is_scalar(Scalar::uint32) || type.is_scalar(Scalar::boolean)) return number_in<std::uint32_t>(bytes);
  if (type.is_scalar(Scalar::int64) || type.is_scalar(Scalar::uint64)) return number_in<std::int64_t>(bytes);
  return std::nullopt;
}

std::optional<std::int64_t> wrapped(std::uint64_t bits, Scalar type) {
  if (type == Scalar::boolean) return bits != 0 ? 1 : 0;
  if (type == Scalar::int32) return static_cast<std::int32_t>(bits);
  if (type == Scalar::uint32) return static_cast<std::uint32_t>(bits);
  if (type == Scalar::int64 || type == Scalar::uint64) return static_cast<std::int64_t>(bits);
  return std::nullopt;
}

std::string construct(const Type& structure, std::span<const std::string> members) {
  std::vector<std::string_view> arguments;
  std::uint32_t end = 0;
  const auto pad_to = [&](std::uint32_t offset) {
    for (; end < offset; end += 4) arguments.emplace_back("0u");
  };
  for (std::size_t i = 0; i < members.size(); ++i) {
    pad_to(structure.members[i].offset);
    arguments.push_back(members[i]);
    end += structure.members[i].type->schema->size();
  }
  pad_to(structure.schema->size());
  return fmt::format("{}({})", structure.glsl, fmt::join(arguments, ", "));
}

std::string literal(const Type& type, std::span<const std::byte> bytes) {
  if (type.is(Type::Kind::scalar)) return scalar_literal(type, bytes);
  if (std::ranges::all_of(bytes.first(type.schema->size()), [](std::byte byte) { return byte == std::byte{}; })) {
    return GlslTypes::zero(*type.schema);
  }
  std::vector<std::string> parts;
  parts.reserve(type.members.size() + type.count());
  for (const Type::Member& member : type.members) parts.push_back(literal(*member.type, bytes.subspan(member.offset)));
  if (!parts.empty()) return construct(type, parts);
  for (std::size_t i = 0; i < type.count(); ++i) {
    parts.push_back(literal(*type.element, bytes.subspan(i * type.element->schema->size())));
  }
  return fmt::format("{}({})", type.glsl, fmt::join(parts, ", "));
}

}  // namespace throng::detail::kernel
