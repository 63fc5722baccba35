#pragma once

#include <atomic>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace throng::detail::kernel {

template <class T>
concept Integer = std::same_as<T, std::int32_t> || std::same_as<T, std::uint32_t>;

/// The operations of `Array<T&>` and `Rows<T&>`. Each is `(key, value)` if `T` is a 32-bit integer, or `(key,
/// &T::field, value)` for such a field. None returns a value, which would depend on timing. So would the result of
/// different operations on one number in one run.
template <class View, class Key, class T>
class Atomics {
 public:
  template <class... Operands>
  void atomic_add(Key key, Operands... operands) const {
    update([](auto number, auto value) { number.fetch_add(value, std::memory_order_relaxed); }, key, operands...);
  }
  template <class... Operands>
  void atomic_or(Key key, Operands... operands) const {
    update([](auto number, auto value) { number.fetch_or(value, std::memory_order_relaxed); }, key, operands...);
  }
  template <class... Operands>
  void atomic_and(Key key, Operands... operands) const {
    update([](auto number, auto value) { number.fetch_and(value, std::memory_order_relaxed); }, key, operands...);
  }
  template <class... Operands>
  void atomic_min(Key key, Operands... operands) const {
    update([](auto number, auto value) { replace_while(number, value, [&](auto old) { return value < old; }); }, key,
           operands...);
  }
  template <class... Operands>
  void atomic_max(Key key, Operands... operands) const {
    update([](auto number, auto value) { replace_while(number, value, [&](auto old) { return old < value; }); }, key,
           operands...);
  }

 private:
  template <class Number, class Better>
  static void replace_while(std::atomic_ref<Number> number, Number value, Better better) noexcept {
    Number old = number.load(std::memory_order_relaxed);
    while (better(old) && !number.compare_exchange_weak(old, value, std::memory_order_relaxed)) {
    }
  }

  template <class Operation, Integer Number = T>
  void update(Operation operation, Key key, std::type_identity_t<Number> value) const {
    operation(std::atomic_ref(static_cast<const View*>(this)->element(key)), value);
  }
  template <class Operation, Integer Number, std::same_as<T> Owner>
  void update(Operation operation, Key key, Number Owner::* field, std::type_identity_t<Number> value) const {
    operation(std::atomic_ref(static_cast<const View*>(this)->element(key).*field), value);
  }

  friend View;
  Atomics() = default;
};

}  // namespace throng::detail::kernel
