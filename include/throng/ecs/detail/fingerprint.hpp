#pragma once

#include "throng/core/fields.hpp"
#include "throng/ecs/component_type.hpp"

namespace throng::detail::ecs {

/// A hash of all that a type's schema says, made at compile time. It lets a hot path know a type, and notice that a
/// reloaded library has changed it, without building the schema.
template <class T>
struct Fingerprint {
  static constexpr std::uint64_t value = [] {
    constexpr auto declaration = throng_declaration(Tag<T>{});
    std::uint64_t hash = mix(mix(sizeof(T), declaration.name), alignof(T));
    if constexpr (std::is_enum_v<T>) {
      hash = mix(hash, Fingerprint<std::underlying_type_t<T>>::value);
      for (const auto& item : declaration.enumerators) {
        hash = mix(mix(hash, item.name), static_cast<std::uint64_t>(item.value));
      }
    } else {
      const auto add = [&]<class F>(const FieldDeclaration<F>& field) {
        hash = mix(mix(mix(hash, field.name), field.offset), Fingerprint<F>::value);
      };
      std::apply([&](const auto&... field) { (add(field), ...); }, declaration.fields);
    }
    return hash;
  }();
};

template <std::uint64_t Hash>
using Print = std::integral_constant<std::uint64_t, Hash>;

template <Number T>
struct Fingerprint<T> : Print<mix(static_cast<std::uint64_t>(scalar_of<T>), "scalar")> {};

template <>
struct Fingerprint<Bool> : Print<mix(0, "bool")> {};

template <class HandleTag>
struct Fingerprint<Handle<HandleTag>> : Print<mix(0, HandleTag::name)> {};

template <class T, std::size_t N>
struct Fingerprint<T[N]> : Print<mix(Fingerprint<T>::value, N)> {};

template <class T, std::size_t N>
struct Fingerprint<std::array<T, N>> : Fingerprint<T[N]> {};

template <glm::length_t N, class T, glm::qualifier Q>
struct Fingerprint<glm::vec<N, T, Q>> : Print<mix(Fingerprint<T[std::size_t{N}]>::value, "vec")> {};

template <glm::length_t Columns, glm::length_t Rows, class T, glm::qualifier Q>
struct Fingerprint<glm::mat<Columns, Rows, T, Q>>
    : Print<mix(Fingerprint<T[std::size_t{Columns}][std::size_t{Rows}]>::value, "mat")> {};

template <class T, glm::qualifier Q>
struct Fingerprint<glm::qua<T, Q>> : Print<mix(Fingerprint<T>::value, "quat")> {};

}  // namespace throng::detail::ecs
