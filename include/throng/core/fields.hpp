#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <type_traits>

#include <glm/ext/quaternion_float.hpp>

#include "throng/core/detail/for_each.hpp"
#include "throng/core/handle.hpp"
#include "throng/core/schema.hpp"

/// Declares every field of a struct, which makes it usable on the GPU. Write it after the struct, in the struct's
/// namespace or the global one. `Type`, as written, is the name that Throng knows it by.
#define THRONG_FIELDS(Type, ...)                                                                                       \
  [[maybe_unused]] constexpr auto throng_declaration(::throng::detail::Tag<Type>) {                                    \
    using ThrongType = Type;                                                                                           \
    static_assert(std::is_trivially_copyable_v<ThrongType> && std::is_standard_layout_v<ThrongType>,                   \
                  #Type " must be trivially copyable and of standard layout: its bytes go to the GPU as they are");    \
    constexpr ::throng::detail::StructDeclaration declaration{                                                         \
        #Type, std::tuple{THRONG_DETAIL_EACH(THRONG_DETAIL_FIELD, Type, __VA_ARGS__)}};                                \
    static_assert(declaration.supported(), "a field of " #Type " has a type that the GPU cannot hold");                \
    constexpr auto takes_one_more = []<class T>(T*) {                                                                  \
      return std::is_aggregate_v<T> && requires { T{THRONG_DETAIL_EACH(THRONG_DETAIL_BRACES, Type, __VA_ARGS__){}}; }; \
    };                                                                                                                 \
    static_assert(!takes_one_more(static_cast<ThrongType*>(nullptr)) && declaration.template tiles<ThrongType>(),      \
                  "THRONG_FIELDS(" #Type ", ...) must name every field once: one is left out or repeated");            \
    return declaration;                                                                                                \
  }                                                                                                                    \
  static_assert(true)

/// Declares an enum and the values that shaders and tools know by name. Placed like `THRONG_FIELDS`.
#define THRONG_ENUM(Type, ...)                                                                                       \
  [[maybe_unused]] constexpr auto throng_declaration(::throng::detail::Tag<Type>) {                                  \
    static_assert(::throng::detail::IntegerEnum<Type>, #Type " must be an enum of an integer type other than bool"); \
    return ::throng::detail::EnumDeclaration{                                                                        \
        #Type, std::array{THRONG_DETAIL_EACH(THRONG_DETAIL_ENUMERATOR, Type, __VA_ARGS__)}};                         \
  }                                                                                                                  \
  static_assert(true)

#define THRONG_DETAIL_BRACES(Type, field) {},
#define THRONG_DETAIL_FIELD(Type, field) \
  ::throng::detail::FieldDeclaration<decltype(ThrongType::field)>{#field, offsetof(ThrongType, field)},
#define THRONG_DETAIL_ENUMERATOR(Type, value) \
  ::throng::detail::EnumeratorDeclaration{#value, static_cast<std::int64_t>(Type::value)},

/// Makes argument-dependent lookup search the global namespace for declarations.
struct ThrongGlobalScope {};

namespace throng {

/// A `bool` of four bytes, which hand-written GLSL sees as a plain `bool` member.
class Bool {
 public:
  constexpr Bool(bool value = false) noexcept : word_(value ? 1 : 0) {}
  constexpr operator bool() const noexcept { return word_ != 0; }

 private:
  std::uint32_t word_;
};

namespace detail {

/// The argument by which lookup finds the function that `THRONG_FIELDS` or `THRONG_ENUM` defined for `T`.
template <class T>
struct Tag : ThrongGlobalScope {};

/// Maps a C++ type to its schema. It is specialised, with `static Schema schema()`, for each type that the GPU can
/// hold.
template <class T>
struct Describe {};

}  // namespace detail

/// A type that has a schema.
template <class T>
concept Described = requires { &detail::Describe<T>::schema; };

template <Described T>
[[nodiscard]] Schema schema_of() {
  return detail::Describe<T>::schema();
}

namespace detail {

template <class F>
constexpr bool supported_field_type() {
  static_assert(Described<F>,
                "use bool, integers of up to 64 bits, float, double, glm vectors, quaternions and matrices, handles, "
                "arrays, or types declared earlier with THRONG_FIELDS or THRONG_ENUM");
  return Described<F>;
}

/// One field of type `F`, as `THRONG_FIELDS` records it.
template <class F>
struct FieldDeclaration {
  std::string_view name;
  std::size_t offset;
};

/// What `THRONG_FIELDS` records of a struct at compile time: its name, and a tuple of `FieldDeclaration`s.
template <class Fields>
struct StructDeclaration {
  std::string_view name;
  Fields fields;

  [[nodiscard]] constexpr bool supported() const {
    return std::apply([]<class... F>(const FieldDeclaration<F>&...) { return (supported_field_type<F>() && ...); },
                      fields);
  }

  /// Whether the fields cover `T`: none is named twice, and any gap between them is only padding. Gaps are not examined
  /// in an aggregate, whose fields the macro counts instead.
  template <class T>
  [[nodiscard]] constexpr bool tiles() const {
    const auto starting_at = [this](std::size_t offset) {
      return std::apply([&](const auto&... field) { return ((field.offset == offset ? 1 : 0) + ...); }, fields);
    };
    const auto follows_a_field = [this](std::size_t offset, std::size_t alignment) {
      const auto ends_near = [&]<class F>(const FieldDeclaration<F>& field) {
        return field.offset + sizeof(F) <= offset && field.offset + sizeof(F) + alignment > offset;
      };
      return std::is_aggregate_v<T> || offset == 0 ||
             std::apply([&](const auto&... field) { return (ends_near(field) || ...); }, fields);
    };
    const auto fits = [&]<class F>(const FieldDeclaration<F>& field) {
      return starting_at(field.offset) == 1 && follows_a_field(field.offset, alignof(F));
    };
    return follows_a_field(sizeof(T), alignof(T)) &&
           std::apply([&](const auto&... field) { return (fits(field) && ...); }, fields);
  }

  template <class T>
  [[nodiscard]] Schema schema() const {
    std::vector<Schema::Member> members;
    const auto add = [&]<class F>(const FieldDeclaration<F>& field) {
      members.push_back({std::string(field.name), schema_of<F>(), static_cast<std::uint32_t>(field.offset)});
    };
    std::apply([&](const auto&... field) { (add(field), ...); }, fields);
    return Schema::structure(std::string(name), std::move(members), sizeof(T), alignof(T));
  }
};

template <class Fields>
StructDeclaration(const char*, Fields) -> StructDeclaration<Fields>;

template <class T>
concept Number = std::is_same_v<T, float> || std::is_same_v<T, double> ||
                 (std::is_integral_v<T> && !std::is_const_v<T> && sizeof(T) <= 8);

template <class T>
concept IntegerEnum =
    std::is_enum_v<T> && Number<std::underlying_type_t<T>> && !std::is_same_v<std::underlying_type_t<T>, bool>;

constexpr Scalar integer_scalar(std::size_t size, bool is_signed) noexcept {
  if (size == 1) return is_signed ? Scalar::int8 : Scalar::uint8;
  if (size == 2) return is_signed ? Scalar::int16 : Scalar::uint16;
  if (size == 4) return is_signed ? Scalar::int32 : Scalar::uint32;
  return is_signed ? Scalar::int64 : Scalar::uint64;
}

template <Number T>
constexpr Scalar scalar_of = std::is_floating_point_v<T> ? (sizeof(T) == 4 ? Scalar::float32 : Scalar::float64)
                             : std::is_same_v<T, bool>   ? Scalar::bool8
                                                         : integer_scalar(sizeof(T), std::is_signed_v<T>);

struct EnumeratorDeclaration {
  std::string_view name;
  std::int64_t value;
};

/// What `THRONG_ENUM` records of an enum at compile time: its name, and an array of `EnumeratorDeclaration`s.
template <class Enumerators>
struct EnumDeclaration {
  std::string_view name;
  Enumerators enumerators;

  template <class T>
  [[nodiscard]] Schema schema() const {
    std::vector<Schema::Enumerator> values;
    values.reserve(enumerators.size());
    for (const EnumeratorDeclaration& item : enumerators) values.push_back({std::string(item.name), item.value});
    return Schema::enumeration(std::string(name), scalar_of<std::underlying_type_t<T>>, std::move(values));
  }
};

template <class Enumerators>
EnumDeclaration(const char*, Enumerators) -> EnumDeclaration<Enumerators>;

template <class T>
  requires requires { throng_declaration(Tag<T>{}); }
struct Describe<T> {
  static Schema schema() { return throng_declaration(Tag<T>{}).template schema<T>(); }
};

template <Number T>
struct Describe<T> {
  static Schema schema() { return Schema::scalar(scalar_of<T>); }
};

template <>
struct Describe<Bool> {
  static Schema schema() { return Schema::scalar(Scalar::boolean); }
};

template <class HandleTag>
struct Describe<Handle<HandleTag>> {
  static Schema schema() { return Schema::handle(std::string(HandleTag::name)); }
};

template <Described T, std::size_t N>
struct Describe<T[N]> {
  static Schema schema() { return Schema::array(schema_of<T>(), N); }
};

template <Described T, std::size_t N>
  requires(N > 0)
struct Describe<std::array<T, N>> : Describe<T[N]> {};

/// Refuses, at compile time, a glm type that has padding.
template <class Glm, class T, std::size_t Lanes>
struct PackedGlm {
  static_assert(sizeof(Glm) == Lanes * sizeof(T),
                "this glm type is padded, so its size is not the GPU's; use glm's packed types, and do not define "
                "GLM_FORCE_DEFAULT_ALIGNED_GENTYPES");
};

template <glm::length_t N, Number T, glm::qualifier Q>
  requires(N > 1)
struct Describe<glm::vec<N, T, Q>> : PackedGlm<glm::vec<N, T, Q>, T, N> {
  static Schema schema() { return Schema::vector(scalar_of<T>, N); }
};

template <glm::length_t Columns, glm::length_t Rows, std::floating_point T, glm::qualifier Q>
struct Describe<glm::mat<Columns, Rows, T, Q>> : PackedGlm<glm::mat<Columns, Rows, T, Q>, T, Columns * Rows> {
  static Schema schema() { return Schema::matrix(scalar_of<T>, Columns, Rows); }
};

template <std::floating_point T, glm::qualifier Q>
struct Describe<glm::qua<T, Q>> : PackedGlm<glm::qua<T, Q>, T, 4> {
  using Quaternion = glm::qua<T, Q>;
  static_assert(offsetof(Quaternion, x) == 0,
                "Throng stores quaternions as x, y, z, w; do not define GLM_FORCE_QUAT_DATA_WXYZ");
  static Schema schema() { return Schema::quaternion(scalar_of<T>); }
};

}  // namespace detail
}  // namespace throng
