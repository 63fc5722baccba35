#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "throng/kernel/detail/captured.hpp"

#include "core/schema/glsl_types.hpp"

namespace throng::detail::kernel {

/// A type in kernel code. An enum is its integer type under another name.
struct Type {
  enum class Kind {
    unknown,  ///< Outside names while a header is surveyed, and what most methods of library types return.
    nothing,
    scalar,
    vector,
    matrix,
    quaternion,
    handle,
    array,
    structure,
    tag,
    list,
    library,  ///< A kernel's parameter that another part of Throng defines in GLSL.
    filter,
  };
  struct Member {
    std::string name;
    const Type* type = nullptr;
    std::uint32_t offset = 0;
    std::string initial;  ///< In GLSL, for the structs of kernel headers.
  };

  Kind kind = Kind::unknown;
  std::string name;  ///< As declared in C++.
  std::string glsl;
  std::optional<Schema> schema;
  const Type* element = nullptr;
  std::vector<Member> members;
  std::vector<const Type*> arguments;  ///< A library template's types, or a list's parts.
  std::string family;                  ///< A library type's name without its arguments.
  std::vector<std::byte> initial;      ///< The default value of a struct that the C++ compiler described.
  const ecs::ComponentType* component = nullptr;
  std::uint32_t depth = 0;
  bool has_constructors = false;
  bool is_std_array = false;
  bool is_inout = false;  ///< `Optional<T&>`, which holds on the GPU what it points to in C++.

  [[nodiscard]] bool is(Kind other) const noexcept { return kind == other; }
  [[nodiscard]] bool is_known() const noexcept { return kind != Kind::unknown; }
  [[nodiscard]] Scalar scalar() const { return schema->scalar_type(); }
  [[nodiscard]] std::uint32_t count() const { return schema->count(); }
  [[nodiscard]] bool is_scalar(Scalar type) const { return kind == Kind::scalar && scalar() == type; }
  [[nodiscard]] const Member* member(std::string_view member_name) const;
};

/// Owns the types of one translation, and declares them in GLSL.
class TypeTable {
 public:
  explicit TypeTable(GlslTypes& glsl) : glsl_(glsl) {}

  [[nodiscard]] const Type& unknown() const noexcept { return unknown_; }
  [[nodiscard]] const Type& nothing() const noexcept { return nothing_; }
  const Type& scalar(Scalar type) { return plain(Schema::scalar(type)); }
  /// A scalar if `size` is 1.
  const Type& vector(Scalar type, std::uint32_t size);
  /// A number, vector, matrix, quaternion or handle.
  const Type& plain(const Schema& schema);
  /// Null unless Throng, glm or C++ has a type of this name that kernels can use.
  const Type* built_in(std::string_view name);
  const Type& library(std::string_view name);
  const Type& array(const Type& element, std::uint32_t count, bool is_std_array);
  const Type& structure(std::string name, std::vector<Type::Member> members);
  const Type& captured(const Captured& from, std::string_view name);
  const Type& add(Type type) { return types_.emplace_back(std::move(type)); }

  [[nodiscard]] std::vector<const Type*> components() const;
  /// The structs of tags, which have no schema.
  [[nodiscard]] std::string tags_text() const;

 private:
  Type described(const Schema& schema);

  GlslTypes& glsl_;
  Type unknown_;
  Type nothing_{.kind = Type::Kind::nothing, .name = "void", .glsl = "void"};
  std::deque<Type> types_;
  std::map<std::string, const Type*, std::less<>> plain_;
};

/// A struct's constructor, given an expression for each member.
[[nodiscard]] std::string construct(const Type& structure, std::span<const std::string> members);
/// The value whose bytes start `bytes`.
[[nodiscard]] std::string literal(const Type& type, std::span<const std::byte> bytes);
[[nodiscard]] std::string integer_literal(Scalar type, std::int64_t value);
[[nodiscard]] std::string float_literal(float value);
/// `bits` as a value of an integer type; nothing for the other types.
[[nodiscard]] std::optional<std::int64_t> wrapped(std::uint64_t bits, Scalar type);
/// The integer or boolean in `bytes`; nothing for other types.
[[nodiscard]] std::optional<std::int64_t> integer_in(const Type& type, std::span<const std::byte> bytes);

}  // namespace throng::detail::kernel
