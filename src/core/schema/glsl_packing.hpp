#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "throng/core/schema.hpp"

// How GLSL holds narrow numbers on a device that has no 8- or 16-bit types. A struct's members that GLSL cannot declare
// are *packed*: an array of `uint` stands in their place, and generated code takes each number out or puts it in.
namespace throng::detail {

/// Whether GLSL has a type with this one's layout: all but narrow numbers, vectors and arrays of them, and structs that
/// are not whole words.
[[nodiscard]] bool has_glsl_layout(const Schema& type);

[[nodiscard]] inline bool is_packed(const Schema::Member& member) {
  return member.offset % 4 != 0 || !has_glsl_layout(member.type);
}

/// A structure's members as GLSL names and declares them, less its padding.
[[nodiscard]] std::vector<Schema::Member> glsl_members(const Schema& structure);

/// A number, enum or vector inside a packed member, which is read and written as a whole.
struct PackedField {
  /// One of the arrays that it is in.
  struct Dimension {
    std::uint32_t count = 0;
    std::uint32_t stride = 0;  ///< In bytes.
  };

  /// The 32-bit type that GLSL computes with in its place.
  [[nodiscard]] Schema value_type() const;
  /// An expression for its value. `words` is an array of `uint`, and `at` an expression for the field's byte there.
  [[nodiscard]] std::string load(std::string_view words, std::string_view at) const;
  /// Statements that store the low bits of the variable `value`. If `shared`, other invocations may be writing other
  /// bytes of the same words.
  [[nodiscard]] std::string store(std::string_view words, std::string_view at, bool shared) const;

  std::string path;  ///< The names that lead to it, joined by `_`.
  Schema type;
  std::uint32_t offset = 0;             ///< Of the first, in the structure.
  std::vector<Dimension> dimensions{};  ///< Outermost first.
};

[[nodiscard]] std::vector<PackedField> packed_fields(const Schema::Member& member);

/// The 32-bit type that stands for a narrow one, and any other itself.
[[nodiscard]] Scalar glsl_scalar(Scalar type) noexcept;

}  // namespace throng::detail
