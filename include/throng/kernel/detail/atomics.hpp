#pragma once

#include <atomic>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "throng/core/detail/device_operation.hpp"

namespace throng::detail::kernel {

template <class T>
concept Integer = std::same_as<T, std::int32_t> || std::same_as<T, std::uint32_t>;

template <class Number, class Better>
void replace_while(Number& target, Number value, Better better) noexcept {
  const std::atomic_ref number(target);
  Number old = number.load(std::memory_order_relaxed);
  while (better(old) && !number.compare_exchange_weak(old, value, std::memory_order_relaxed)) {
  }
}

template <Integer Number>
THRONG_DETAIL_ON_DEVICE(atomic)
void atomic_add(Number& target, Number value) noexcept {
  std::atomic_ref(target).fetch_add(value, std::memory_order_relaxed);
}
template <Integer Number>
THRONG_DETAIL_ON_DEVICE(atomic)
void atomic_or(Number& target, Number value) noexcept {
  std::atomic_ref(target).fetch_or(value, std::memory_order_relaxed);
}
template <Integer Number>
THRONG_DETAIL_ON_DEVICE(atomic)
void atomic_and(Number& target, Number value) noexcept {
  std::atomic_ref(target).fetch_and(value, std::memory_order_relaxed);
}
template <Integer Number>
THRONG_DETAIL_ON_DEVICE(atomic)
void atomic_min(Number& target, Number value) noexcept {
  replace_while(target, value, [&](Number old) { return value < old; });
}
template <Integer Number>
THRONG_DETAIL_ON_DEVICE(atomic)
void atomic_max(Number& target, Number value) noexcept {
  replace_while(target, value, [&](Number old) { return old < value; });
}

/// The operations of `Array<T&>` and `Rows<T&>`. Each is `(key, value)` if `T` is a 32-bit integer, or `(key,
/// &T::field, value)` for such a field. None returns a value, which would depend on timing. So would the result of
/// different operations on one number in one run.
template <class View, class Key, class T>
class Atomics {
 public:
  template <class... Operands>
  void atomic_add(Key key, Operands... operands) const {
    update([](auto& target, auto value) { kernel::atomic_add(target, value); }, key, operands...);
  }
  template <class... Operands>
  void atomic_or(Key key, Operands... operands) const {
    update([](auto& target, auto value) { kernel::atomic_or(target, value); }, key, operands...);
  }
  template <class... Operands>
  void atomic_and(Key key, Operands... operands) const {
    update([](auto& target, auto value) { kernel::atomic_and(target, value); }, key, operands...);
  }
  template <class... Operands>
  void atomic_min(Key key, Operands... operands) const {
    update([](auto& target, auto value) { kernel::atomic_min(target, value); }, key, operands...);
  }
  template <class... Operands>
  void atomic_max(Key key, Operands... operands) const {
    update([](auto& target, auto value) { kernel::atomic_max(target, value); }, key, operands...);
  }

 private:
  template <class Operation, Integer Number = T>
  void update(Operation operation, Key key, std::type_identity_t<Number> value) const {
    operation(static_cast<const View*>(this)->element(key), value);
  }
  template <class Operation, Integer Number, std::same_as<T> Owner>
  void update(Operation operation, Key key, Number Owner::* field, std::type_identity_t<Number> value) const {
    operation(static_cast<const View*>(this)->element(key).*field, value);
  }

  friend View;
  Atomics() = default;
};

}  // namespace throng::detail::kernel
