#pragma once

#include <optional>
#include <type_traits>
#include <utility>

#include "throng/core/error.hpp"
#include "throng/core/function_ref.hpp"

namespace throng {

template <class T = void>
class Result;

/// What the `try_` form of a call with no result returns: success, or the error that the plain form would have thrown.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const noexcept { return !error_; }

  /// Throws the error, if there is one.
  void value() const {
    if (error_) detail::raise(*error_);
  }

  /// Only for a result that is false.
  [[nodiscard]] const Error& error() const noexcept { return *error_; }

 private:
  std::optional<Error> error_;
};

/// What the `try_` form of a call returns: its value, or the error that the plain form would have thrown.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : outcome_(std::move(error)) {}

  explicit operator bool() const noexcept { return value_.has_value(); }

  /// Throws the error when there is no value.
  T& value() & {
    outcome_.value();
    return *value_;
  }
  const T& value() const& {
    outcome_.value();
    return *value_;
  }
  T value() && { return std::move(value()); }

  /// Only for a result that is false.
  [[nodiscard]] const Error& error() const noexcept { return outcome_.error(); }

 private:
  std::optional<T> value_;
  Result<> outcome_;
};

namespace detail {

Result<> catch_errors(FunctionRef<void()> call);

/// The `try_` form of `call`: returns the `Error` that it throws, and `std::bad_alloc` as `out_of_memory`.
template <class Call>
Result<std::invoke_result_t<Call>> attempt(Call&& call) {
  using Value = std::invoke_result_t<Call>;
  if constexpr (std::is_void_v<Value>) {
    return catch_errors(call);
  } else {
    std::optional<Value> value;
    if (const Result<> outcome = catch_errors([&] { value.emplace(call()); }); !outcome) return outcome.error();
    return std::move(*value);
  }
}

}  // namespace detail
}  // namespace throng
