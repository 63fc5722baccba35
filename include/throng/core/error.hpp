#pragma once

#include <stdexcept>
#include <string>

namespace throng {

/// The kind of a failure, for callers that react to it. The message is for people.
enum class ErrorCode {
  invalid_argument,  ///< A value that the call cannot accept.
  invalid_state,     ///< A call that is not allowed at this moment.
  out_of_range,      ///< An index, offset or size past the end of something.
  stale_handle,      ///< A handle that is null, or whose object is gone.
  not_found,         ///< Nothing has that name.
  limit_exceeded,    ///< More than Throng or the device can hold; the message names the limit.
  out_of_memory,     ///< Host memory, device memory or the budget ran out.
  io,                ///< A file could not be read or written.
  bad_file,          ///< A file's content is broken.
  unsupported,       ///< A device or a file needs something that is not there.
  compile_failed,    ///< A shader does not compile.
  device_lost,       ///< The device has failed for good. CPU copies stay readable.
  system_failed,     ///< A system, rule or finalizer threw an exception of its own, which is nested in this one.
};

/// What every failing call throws, and what its `try_` form returns.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  [[nodiscard]] ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

namespace detail {

/// Throws from compiled code, so that public headers build with exceptions switched off.
[[noreturn]] void raise(const Error& error);

}  // namespace detail
}  // namespace throng
