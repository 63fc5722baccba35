#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "kernel/builder/draft.hpp"

namespace throng::detail::kernel {

/// The operands as numbers of one type, each as many as the longest has. `what` names the operation in errors.
[[nodiscard]] std::vector<Numbers> matched_operands(Draft& draft, std::string_view what,
                                                    std::span<const KernelValue> operands);

// As `KernelBuilder`'s functions.

[[nodiscard]] KernelValue calculate_conversion(Draft& draft, const KernelValue& value, const Schema& type);
[[nodiscard]] KernelValue calculate_selection(Draft& draft, const KernelValue& condition, const KernelValue& if_true,
                                              const KernelValue& if_false);
[[nodiscard]] KernelValue calculate_math(Draft& draft, std::string_view name, std::span<const KernelValue> arguments);

}  // namespace throng::detail::kernel
