#include "throng/core/error.hpp"

#include <new>

#include "throng/core/result.hpp"

#include "core/fail.hpp"
#include "core/text.hpp"

namespace throng::detail {

void raise(const Error& error) { throw Error(error); }

void raise_formatted(ErrorCode code, fmt::string_view format, fmt::format_args arguments) {
  // Names come from users and from files. Only the ends of lines keep their meaning on a terminal.
  const std::string text = fmt::vformat(format, arguments);
  std::string message;
  for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
    end = text.find('\n', start);
    message.append(start > 0 ? "\n" : "").append(printable(std::string_view(text).substr(start, end - start)));
  }
  throw Error(code, message);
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
