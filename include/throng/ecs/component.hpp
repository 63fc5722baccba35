#pragma once

#include <array>
#include <concepts>
#include <memory>
#include <new>
#include <ranges>
#include <tuple>
#include <type_traits>

#include "throng/ecs/detail/fingerprint.hpp"
#include "throng/ecs/detail/scope.hpp"

/// Declares a component that has no `THRONG_FIELDS`: an empty struct, which is a tag, or any type that moves without
/// throwing, which stays on the CPU. Placed like `THRONG_FIELDS`; `Type`, as written, is the component's name.
///
/// For snapshots, give a CPU-only type `void save(SnapshotWriter&) const` and `static Type load(SnapshotReader&)`.
#define THRONG_COMPONENT(Type)                                                                     \
  [[maybe_unused]] constexpr std::string_view throng_component_name(::throng::detail::Tag<Type>) { \
    static_assert(std::is_nothrow_move_constructible_v<Type>,                                      \
                  #Type " must move without throwing: its entity changes rows");                   \
    return #Type;                                                                                  \
  }                                                                                                \
  static_assert(true)

namespace throng {

/// A type declared with `THRONG_FIELDS`, `THRONG_ENUM` or `THRONG_COMPONENT`.
template <class T>
concept Component =
    requires { throng_declaration(detail::Tag<T>{}); } || requires { throng_component_name(detail::Tag<T>{}); };

/// Components that go together. As a type it stands for them in `remove`, `has` and filters, and as a value in `spawn`,
/// `add` and `set`. Lists can hold lists.
///
///     using Body = Components<Position, Velocity>;
///     world.spawn(Body{{}, {.value = up}}, Enemy{});
template <class... Parts>
struct Components {
  Components() = default;
  Components(Parts... parts)
    requires(sizeof...(Parts) > 0)
      : values(std::move(parts)...) {}

  std::tuple<Parts...> values;
};

namespace detail::ecs {

template <class T>
constexpr bool is_tag = std::is_empty_v<T> && std::is_trivially_copyable_v<T>;

template <class T>
THRONG_DETAIL_PER_LIBRARY constexpr Hooks hooks_of() {
  Hooks hooks;
  if constexpr (!std::is_trivially_copyable_v<T>) {
    hooks.move = [](void* to, void* from) noexcept { new (to) T(std::move(*static_cast<T*>(from))); };
    hooks.destroy = [](void* value) noexcept { static_cast<T*>(value)->~T(); };
  }
  if constexpr (std::is_trivially_copyable_v<T> ? std::is_default_constructible_v<T>
                                                : std::is_nothrow_default_constructible_v<T>) {
    hooks.construct = [](void* to) { new (to) T(); };
  }
  if constexpr (requires(const T& value, SnapshotWriter& writer, SnapshotReader& reader) {
                  value.save(writer);
                  { T::load(reader) } -> std::same_as<T>;
                }) {
    hooks.save = [](const void* value, SnapshotWriter& writer) { static_cast<const T*>(value)->save(writer); };
    hooks.load = [](void* to, SnapshotReader& reader) { new (to) T(T::load(reader)); };
  }
  return hooks;
}

template <class T>
THRONG_DETAIL_PER_LIBRARY constexpr ComponentType describe_layout() {
  static_assert(Component<T>,
                "declare this type with THRONG_FIELDS, or with THRONG_COMPONENT if it is a tag or CPU-only");
  if constexpr (!Component<T>) {
    return {};
  } else if constexpr (Described<T>) {
    const auto schema = [] { return schema_of<T>(); };
    return {throng_declaration(Tag<T>{}).name, Fingerprint<T>::value, sizeof(T), alignof(T), schema, hooks_of<T>()};
  } else if constexpr (constexpr std::string_view name = throng_component_name(Tag<T>{}); is_tag<T>) {
    return {name, mix(0, name)};
  } else {
    const std::uint64_t print = mix(mix(mix(sizeof(T), name), alignof(T)), std::is_trivially_copyable_v<T>);
    return {name, print, sizeof(T), alignof(T), nullptr, hooks_of<T>(), &this_library};
  }
}

template <class T>
THRONG_DETAIL_PER_LIBRARY constexpr ComponentType describe_component() {
  ComponentType type = describe_layout<T>();
  type.scope = scope_in(spelling_of<T>());
  if (is_unnamed(type.scope)) {
    type.unit = THRONG_DETAIL_UNIT;
    type.library = &this_library;
  }
  type.fingerprint = mix(mix(type.fingerprint, type.scope), type.unit);
  return type;
}

template <class T>
THRONG_DETAIL_PER_LIBRARY inline constexpr ComponentType type_of = describe_component<T>();

template <class T, std::size_t... Sizes>
constexpr auto join(const std::array<T, Sizes>&... parts) {
  std::array<T, (Sizes + ... + 0)> all{};
  [[maybe_unused]] std::size_t next = 0;
  (
      [&](const auto& part) {
        for (const T& item : part) all[next++] = item;
      }(parts),
      ...);
  return all;
}

/// Sees a component, or a list of them at any depth, as a flat run of components.
template <class T>
struct Flat {
  static constexpr bool cpu_only = !Described<T> && !is_tag<T>;
  THRONG_DETAIL_PER_LIBRARY static constexpr std::array<const ComponentType*, 1> types() { return {&type_of<T>}; }
  static std::array<void*, 1> addresses(T& value) noexcept { return {std::addressof(value)}; }

  static std::array<ValueSource, 1> sources(const T& value) {
    const auto fill = [](void* to, const void* values, std::size_t /*first*/, std::size_t count) {
      // A local copy cannot alias the rows, so the loop keeps it in registers.
      using Held = std::conditional_t<std::is_trivially_copyable_v<T> && sizeof(T) <= 64, const T, const T&>;
      Held held = *static_cast<const T*>(values);
      for (T *row = static_cast<T*>(to), *end = row + count; row != end; ++row) {
        if constexpr (std::is_nothrow_copy_constructible_v<T>) {
          new (row) T(held);
        } else {
          return void(std::uninitialized_fill(row, end, held));
        }
      }
    };
    return {{{std::addressof(value), ValueSource::endless, fill}}};
  }
};

template <class... Parts>
struct Flat<Components<Parts...>> {
  static constexpr bool cpu_only = (Flat<Parts>::cpu_only || ...);
  THRONG_DETAIL_PER_LIBRARY static constexpr auto types() {
    return join<const ComponentType*>(Flat<Parts>::types()...);
  }
  static auto addresses(Components<Parts...>& list) noexcept {
    return std::apply([](Parts&... parts) { return join<void*>(Flat<Parts>::addresses(parts)...); }, list.values);
  }
  static auto sources(const Components<Parts...>& list) {
    return std::apply([](const Parts&... parts) { return join<ValueSource>(Flat<Parts>::sources(parts)...); },
                      list.values);
  }
};

/// A value for each entity of a bulk spawn.
template <std::ranges::contiguous_range Range>
  requires(!Component<Range>)
struct Flat<Range> : Flat<std::ranges::range_value_t<Range>> {
  static std::array<ValueSource, 1> sources(const Range& range) {
    using T = std::ranges::range_value_t<Range>;
    static_assert(Component<T>, "a range must hold one declared component");
    const auto fill = [](void* to, const void* values, std::size_t first, std::size_t count) {
      std::uninitialized_copy_n(static_cast<const T*>(values) + first, count, static_cast<T*>(to));
    };
    return {{{std::ranges::data(range), std::ranges::size(range), fill}}};
  }
};

template <class... Parts>
THRONG_DETAIL_PER_LIBRARY inline constexpr auto types_of = Flat<Components<Parts...>>::types();

template <class... Parts>
THRONG_DETAIL_PER_LIBRARY inline constexpr ComponentList list_of = [] {
  std::uint64_t hash = 1;
  for (const ComponentType* type : types_of<Parts...>) hash = mix(hash, type->fingerprint);
  return ComponentList{hash, types_of<Parts...>, {}, Flat<Components<Parts...>>::cpu_only ? &this_library : nullptr};
}();

template <class... Parts>
auto addresses_of(Parts&... parts) noexcept {
  return join<void*>(Flat<Parts>::addresses(parts)...);
}

}  // namespace detail::ecs
}  // namespace throng
