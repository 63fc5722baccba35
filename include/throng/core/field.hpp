#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "throng/core/schema.hpp"

namespace throng {

/// Names a field of `Owner` at any depth, such as a member of a member or an element of an array. Make one with
/// `field`. It is accepted wherever a pointer to a member is.
template <class Owner, class Type>
struct Field {
  std::uint32_t offset = 0;
};

namespace detail {

[[noreturn]] void raise_bad_element(std::size_t index, std::size_t count);

/// Gives the owner, type and byte offset of a field, whether a pointer to a member or a `Field` names it.
template <class Selector>
struct Select {};

template <class O, class T>
struct Select<Field<O, T>> {
  using Owner = O;
  using Type = T;
  static std::uint32_t offset(Field<O, T> part) noexcept { return part.offset; }
};

template <class O, class T>
struct Select<T O::*> {
  using Owner = O;
  using Type = T;
  static std::uint32_t offset(T O::* member) noexcept {
    // Only addresses are taken, and compilers fold the whole function to a constant.
    union Probe {
      constexpr Probe() noexcept : start() {}
      std::byte start;
      O owner;
    };
    static const Probe probe;
    return static_cast<std::uint32_t>(reinterpret_cast<const std::byte*>(&(probe.owner.*member)) - &probe.start);
  }
};

}  // namespace detail

/// A pointer to a member of `Owner`, or a `Field` of it.
template <class Selector, class Owner>
concept FieldOf = std::is_same_v<typename detail::Select<Selector>::Owner, Owner>;

/// The type of the field that a pointer to a member, or a `Field`, names.
template <class Selector>
using FieldType = typename detail::Select<Selector>::Type;

namespace detail {

template <class Selector>
ByteRange range_of(Selector part) noexcept {
  return {Select<Selector>::offset(part), sizeof(FieldType<Selector>)};
}

}  // namespace detail

/// Names a nested field by its steps: members, and indices into arrays, vectors and matrices.
///
///     field(&Light::shape, &Shape::corners, 2)
template <class First>
[[nodiscard]] auto field(First first) {
  return Field<typename detail::Select<First>::Owner, FieldType<First>>{detail::Select<First>::offset(first)};
}

template <class First, class Step, class... Steps>
[[nodiscard]] auto field(First first, Step step, Steps... steps) {
  using Whole = typename detail::Select<First>::Owner;
  using Outer = FieldType<First>;
  const std::uint32_t offset = detail::Select<First>::offset(first);
  if constexpr (std::is_integral_v<Step>) {
    using Element = std::remove_reference_t<decltype(std::declval<Outer&>()[0])>;
    constexpr std::size_t element_size = sizeof(Element);
    const auto index = static_cast<std::size_t>(step);
    if (index >= sizeof(Outer) / element_size) detail::raise_bad_element(index, sizeof(Outer) / element_size);
    return field(Field<Whole, Element>{static_cast<std::uint32_t>(offset + index * element_size)}, steps...);
  } else {
    static_assert(FieldOf<Step, Outer>, "each step must be a member of the step before it");
    return field(Field<Whole, FieldType<Step>>{offset + detail::Select<Step>::offset(step)}, steps...);
  }
}

}  // namespace throng
