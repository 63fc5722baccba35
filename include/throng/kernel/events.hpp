#pragma once

#include <cstddef>
#include <vector>

#include "throng/core/bytes.hpp"
#include "throng/kernel/detail/takes.hpp"

namespace throng {

/// Sends values to the CPU, where `World::events<T>` has them.
template <Described T>
class THRONG_DETAIL_ON_DEVICE(parameter) Events {
 public:
  explicit Events(std::vector<std::byte>& sent) noexcept : sent_(&sent) {}

  THRONG_DETAIL_ON_DEVICE(ordered) void send(const T& value) const {
    const auto bytes = bytes_of(value);
    sent_->insert(sent_->end(), bytes.begin(), bytes.end());
  }

 private:
  std::vector<std::byte>* sent_;
};

namespace detail::kernel {

MakeInput make_events_input;

/// The base of a `Takes` for a `View` through which a kernel puts out `T`s.
template <class View, class State, class T>
struct TakesOutput : TakesView<View, State> {
  using TakesView<View, State>::TakesView;
  static constexpr auto terms() { return ecs::terms_for<ecs::Role::output, T>(); }
};

template <class P, class T>
struct Takes<P, Events<T>> : TakesOutput<Events<T>, std::vector<std::byte>, T> {
  using Takes::TakesOutput::TakesOutput;
  static constexpr Description description() { return {make_events_input, "Events", {component_of<T>}}; }
};

}  // namespace detail::kernel
}  // namespace throng
