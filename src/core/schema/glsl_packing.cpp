#include "core/schema/glsl_packing.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/bits.hpp"
#include "core/schema/glsl_name.hpp"
#include "core/schema/scalar.hpp"

namespace throng::detail {
namespace {

/// One number of a packed field in GLSL: the word that holds it, and the last two arguments of a bit-field function.
struct BitField {
  std::string word;
  std::string bits;
};

BitField bit_field(const Schema& type, std::uint32_t lane, std::string_view words, std::string_view at) {
  const std::uint32_t size = size_of(type.scalar_type());
  const std::string byte = fmt::format("({} + {}u)", at, lane * size);
  return {fmt::format("{}[{} / 4u]", words, byte), fmt::format("int({} % 4u * 8u), {}", byte, size * 8)};
}

void list_packed_fields(PackedField outer, std::vector<PackedField>& fields) {
  const Schema type = outer.type;
  if (type.kind() == Schema::Kind::array) {
    outer.dimensions.push_back({type.count(), type.element().size()});
    outer.type = type.element();
    return list_packed_fields(std::move(outer), fields);
  }
  if (type.members().empty()) return fields.push_back(std::move(outer));
  for (const Schema::Member& member : type.members()) {
    list_packed_fields({outer.path + "_" + member.name, member.type, outer.offset + member.offset, outer.dimensions},
                       fields);
  }
}

}  // namespace

bool has_glsl_layout(const Schema& type) {
  if (type.kind() == Schema::Kind::array) return has_glsl_layout(type.element());
  return type.kind() == Schema::Kind::structure ? type.size() % 4 == 0 : !type.has_narrow_numbers();
}

std::vector<Schema::Member> glsl_members(const Schema& structure) {
  std::vector<Schema::Member> members;
  bool packing = false;
  for (const Schema::Member& member : structure.members()) {
    const bool follows_packed = std::exchange(packing, is_packed(member));
    if (!packing) {
      members.push_back({glsl_name(member.name), member.type, member.offset});
      continue;
    }
    const std::uint32_t start = follows_packed ? members.back().offset : member.offset / 4 * 4;
    const std::uint32_t words = words_for(member.offset + member.type.size() - start);
    if (follows_packed) members.pop_back();
    members.push_back(
        {fmt::format("throng_packed{}", start), Schema::array(Schema::scalar(Scalar::uint32), words), start});
  }
  return members;
}

Scalar glsl_scalar(Scalar type) noexcept {
  if (size_of(type) >= 4) return type;
  if (is_bool(type)) return Scalar::boolean;
  return is_signed_integer(type) ? Scalar::int32 : Scalar::uint32;
}

Schema PackedField::value_type() const {
  const Scalar scalar = glsl_scalar(type.scalar_type());
  return type.count() != 0 ? Schema::vector(scalar, type.count()) : Schema::scalar(scalar);
}

std::string PackedField::load(std::string_view words, std::string_view at) const {
  // Extracting from an `int` extends the sign.
  const char* const whole = is_signed_integer(type.scalar_type()) ? "int" : "uint";
  std::string lanes;
  for (std::uint32_t lane = 0; lane < std::max(type.count(), 1u); ++lane) {
    const BitField field = bit_field(type, lane, words, at);
    lanes += fmt::format("{}bitfieldExtract({}({}), {})", lane != 0 ? ", " : "", whole, field.word, field.bits);
  }
  return fmt::format("{}({})", value_type().name(), lanes);
}

std::string PackedField::store(std::string_view words, std::string_view at, bool shared) const {
  std::string text;
  for (std::uint32_t lane = 0; lane < std::max(type.count(), 1u); ++lane) {
    const BitField field = bit_field(type, lane, words, at);
    const std::string value = type.count() != 0 ? fmt::format("uint(value[{}])", lane) : "uint(value)";
    text += shared ? fmt::format(
                         "for (uint seen = {0}, old = ~seen; seen != old;) {{ old = seen; seen = atomicCompSwap({0}, "
                         "old, bitfieldInsert(old, {1}, {2})); }} ",
                         field.word, value, field.bits)
                   : fmt::format("{0} = bitfieldInsert({0}, {1}, {2}); ", field.word, value, field.bits);
  }
  return text;
}

std::vector<PackedField> packed_fields(const Schema::Member& member) {
  std::vector<PackedField> fields;
  list_packed_fields({member.name, member.type, member.offset}, fields);
  return fields;
}

}  // namespace throng::detail
