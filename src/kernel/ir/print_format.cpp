#include "kernel/ir/print_format.hpp"

#include <algorithm>
#include <cstdio>

#include <fmt/args.h>
#include <fmt/format.h>

#include "core/fail.hpp"
#include "kernel/ir/arithmetic.hpp"

namespace throng::detail::ir {

bool prints(const Function& function) noexcept {
  return std::ranges::count(function.instructions, Op::print, &Instruction::op) != 0;
}

std::string expand_format(std::string_view format, std::span<const PrintShape> arguments) {
  std::string expanded;
  std::size_t fields = 0;
  for (std::string_view rest = format; !rest.empty();) {
    const bool is_field = rest.starts_with('{') && !rest.starts_with("{{");
    const std::string_view piece = rest.substr(0, is_field                 ? std::min(rest.find('}'), rest.size()) + 1
                                                  : rest.starts_with("{{") ? 2
                                                                           : 1);
    rest.remove_prefix(piece.size());
    if (is_field && !piece.starts_with("{}") && !piece.starts_with("{:"))
      fail(ErrorCode::invalid_argument, "print's field {} is not {{}} or like {{:.2f}}; write {{{{ for a brace", piece);
    const PrintShape shape = is_field && fields++ < arguments.size() ? arguments[fields - 1] : PrintShape{};
    const std::string all = fmt::format("{}", fmt::join(std::vector(shape.count, piece), shape.is_handle ? ":" : ", "));
    expanded += shape.count > 1 && !shape.is_handle ? "(" + all + ")" : all;
  }
  if (fields != arguments.size())
    fail(ErrorCode::invalid_argument, "print has {} fields and {} arguments; write {{}} for each", fields,
         arguments.size());
  return expanded;
}

std::string format_line(std::string_view expanded, std::span<const PrintedNumber> numbers) {
  fmt::dynamic_format_arg_store<fmt::format_context> arguments;
  for (const PrintedNumber& number : numbers)
    with_type(number.type, [&]<class T>(T) { arguments.push_back(from_bits<T>(number.bits)); });
  try {
    return fmt::vformat(expanded, arguments);
  } catch (const fmt::format_error& error) {
    fail(ErrorCode::invalid_argument, "print cannot use \"{}\" for these arguments: {}", expanded, error.what());
  }
}

void write_printed_line(std::string_view line) {
  fmt::print("{}\n", line);
  std::fflush(stdout);
}

}  // namespace throng::detail::ir
