#pragma once

#include <exception>
#include <string_view>

namespace throng::detail::ecs {

/// Keeps the first exception of work that goes on after a failure, such as a step or a sync point, to be thrown at its
/// end. Later ones are dropped, except that a `DeviceFault` is appended, since nothing would report it again.
class FirstFailure {
 public:
  /// Notes what the user's code called `label` threw, as an `Error` with the original nested in it.
  void blame(std::string_view label, const std::exception_ptr& thrown) noexcept;
  void note(const std::exception_ptr& thrown) noexcept;
  void note(const FirstFailure& later) noexcept {
    if (later) note(later.failure_);
  }
  explicit operator bool() const noexcept { return static_cast<bool>(failure_); }
  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::exception_ptr failure_;
};

/// Throws what the user's code called `label` threw, as an `Error` that names it and has the original nested in it.
[[noreturn]] void rethrow_blaming(std::string_view label, const std::exception_ptr& thrown);

}  // namespace throng::detail::ecs
