#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <tuple>
#include <type_traits>
#include <vector>

#include "throng/ecs/component.hpp"
#include "throng/kernel/detail/captured.hpp"
#include "throng/kernel/detail/definition.hpp"

// Generated headers hand each outside name of a kernel header to these templates.
namespace throng::detail::kernel {

template <class T>
std::vector<std::byte> copy_of_bytes(const T& value) {
  const auto* first = reinterpret_cast<const std::byte*>(std::addressof(value));
  return {first, first + sizeof(T)};
}

/// The type that stands for `T` on the GPU. An enum that converts by itself computes as the integer that it becomes.
template <class T>
constexpr auto widened() {
  if constexpr (std::is_same_v<T, bool>) {
    return std::type_identity<Bool>{};
  } else if constexpr (!std::is_enum_v<T> || Described<T>) {
    return std::type_identity<T>{};
  } else if constexpr (std::is_convertible_v<T, int>) {
    return std::type_identity<decltype(+T{})>{};
  } else {
    return std::type_identity<decltype(+std::underlying_type_t<T>{})>{};
  }
}

template <class T>
using Widened = typename decltype(widened<std::remove_cv_t<T>>())::type;

template <class T>
THRONG_DETAIL_PER_LIBRARY Captured capture();

template <class T>
void capture_parts(Captured& whole, std::type_identity<T> /*type*/) {
  if constexpr (std::is_array_v<T>) {
    whole.parts.push_back(capture<std::remove_extent_t<T>>());
  } else if constexpr (requires { throng_declaration(Tag<T>{}).fields; }) {
    const auto add = [&]<class F>(const FieldDeclaration<F>& field) {
      whole.parts.push_back(capture<F>());
      whole.parts.back().offset = static_cast<std::uint32_t>(field.offset);
    };
    std::apply([&](const auto&... field) { (add(field), ...); }, throng_declaration(Tag<T>{}).fields);
    whole.has_constructors = !std::is_aggregate_v<T>;
    if constexpr (std::is_default_constructible_v<T>) whole.initial = copy_of_bytes(*std::make_unique<T>());
  }
}

template <class T, std::size_t N>
void capture_parts(Captured& whole, std::type_identity<std::array<T, N>> /*type*/) {
  whole.parts.push_back(capture<T>());
  whole.is_std_array = true;
}

template <class... Parts>
void capture_parts(Captured& whole, std::type_identity<Components<Parts...>> /*type*/) {
  (whole.parts.push_back(capture<Parts>()), ...);
}

template <class T>
constexpr bool is_component_list = false;
template <class... Parts>
constexpr bool is_component_list<Components<Parts...>> = true;

/// A type with a member type `throng_kernel_parameter` is defined in GLSL by the layer that offers it.
template <class T>
constexpr bool is_layer_type = requires { typename T::throng_kernel_parameter; };

template <class Written>
THRONG_DETAIL_PER_LIBRARY Captured capture() {
  using T = Widened<Written>;
  Captured result;
  if constexpr (is_layer_type<T>) {
    result.kind = Captured::Kind::parameter;
    return result;
  } else if constexpr (is_component_list<T>) {
    result.kind = Captured::Kind::list;
  } else if constexpr (Described<T>) {
    result.schema = schema_of<T>();
  } else if constexpr (Component<T> && ecs::is_tag<T>) {
    result.kind = Captured::Kind::tag;
    result.name = ecs::type_of<T>.name;
  } else {
    static_assert(Described<T>,
                  "a kernel uses this type, but the GPU does not know it: add THRONG_FIELDS after it, or "
                  "THRONG_COMPONENT if it is a tag");
  }
  if constexpr (Component<T>) result.component = &ecs::type_of<T>;
  capture_parts(result, std::type_identity<T>{});
  return result;
}

/// `Named` is `decltype((name))`.
template <class Named, class T = std::remove_cvref_t<Named>>
THRONG_DETAIL_PER_LIBRARY Captured capture_constant(const T& value) {
  static_assert(!std::is_reference_v<Named> || std::is_const_v<std::remove_reference_t<Named>>,
                "a kernel cannot use a global variable; make it constexpr, or pass it as a Param");
  static_assert(!std::is_same_v<T, double>, "this constant is a double; kernels compute in float");
  const auto captured = []<class Held>(const Held& held) {
    Captured result = capture<Held>();
    result.value = copy_of_bytes(held);
    return result;
  };
  if constexpr (std::is_same_v<T, bool> || (std::is_enum_v<T> && !std::is_convertible_v<T, int>)) {
    return captured(static_cast<Widened<T>>(value));
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return captured(+value);
  } else {
    return captured(value);
  }
}

/// A template's argument can be a number too, and its spelling does not tell.
template <auto Value>
THRONG_DETAIL_PER_LIBRARY Captured capture() {
  return capture_constant<decltype(Value)>(Value);
}

}  // namespace throng::detail::kernel
