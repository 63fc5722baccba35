#include "throng/core/error.hpp"

#include <new>

#include "throng/core/result.hpp"

#include "core/fail.hpp"

namespace throng::detail {

void raise(const Error& error) { throw Error(error); }

void raise_formatted(ErrorCode code, fmt::string_view format, fmt::format_args arguments) {
  throw Error(code, fmt::vformat(format, arguments));
}

Result<> catch_errors(FunctionRef<void()> call) {
  try {
    call();
    return {};
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return Error(ErrorCode::out_of_memory, "the host is out of memory");
  }
}

}  // namespace throng::detail
