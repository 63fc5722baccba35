#pragma once

#include "throng/kernel/detail/takes.hpp"

namespace throng {

/// A `Lookup` of the values that a component had before this kernel began, so the kernel may write it too. It costs a
/// copy of all of them.
template <class T>
class Before : public Lookup<T> {
 public:
  using Lookup<T>::Lookup;
};

namespace detail::kernel {

MakeInput make_before_input;

template <class P, class T>
struct Takes<P, Before<T>> : ecs::Accessing<const T, ecs::Role::indexed, ecs::Role::indexed, ecs::any_pace> {
  static_assert(Described<T>, "Before copies values, so it needs a component with THRONG_FIELDS");
  using Argument = void;
  static constexpr Description description() { return {make_before_input, "Before", {component_of<T>}}; }

  explicit Takes(const Source& source) noexcept : addresses(static_cast<ecs::Addresses>(source.view)) {}
  Before<T> at(const ecs::Batch& batch, std::size_t /*row*/) const noexcept { return {*batch.locator, addresses}; }

  ecs::Addresses addresses;
};

}  // namespace detail::kernel
}  // namespace throng
