#pragma once

#include <span>
#include <string>
#include <string_view>

#include "kernel/ir/form.hpp"

// The text of `print` instructions.
namespace throng::detail::ir {

/// What one argument of a user's `print` is made of.
struct PrintShape {
  std::uint32_t count = 1;  ///< Of numbers.
  bool is_handle = false;
};

/// One number of a line.
struct PrintedNumber {
  Type type = Type::none;
  std::uint64_t bits = 0;
};

[[nodiscard]] bool prints(const Function& function) noexcept;

/// A user's format, with each field repeated for each number of its argument. Throws unless there is one for each.
[[nodiscard]] std::string expand_format(std::string_view format, std::span<const PrintShape> arguments);

/// Without a line break. Throws if a field does not suit its number.
[[nodiscard]] std::string format_line(std::string_view expanded, std::span<const PrintedNumber> numbers);

/// Writes one line of a kernel's to the standard output.
void write_printed_line(std::string_view line);

}  // namespace throng::detail::ir
