#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "kernel/builder/draft.hpp"

// How a kernel that is being built takes its parameters, and uses their operations.
namespace throng::detail::kernel {

[[nodiscard]] KernelValue add_parameter(Draft& draft, const KernelParameter& parameter);

/// As `KernelValue::call`.
KernelValue call_operation(Draft& draft, const KernelValue& subject, std::string_view name,
                           std::span<const KernelValue> arguments);

/// A search of a grid, which a loop goes through.
class GridSearch {
 public:
  GridSearch(Draft& draft, const KernelValue& neighbours, const KernelValue& centre, const KernelValue& radius);

  /// Goes on to the next result, and gives whether there is one.
  [[nodiscard]] ir::Value next() const;
  [[nodiscard]] KernelValue current() const;

 private:
  Draft& draft_;
  Schema position_;
  std::vector<KernelType> carried_;
  ir::Value search_ = ir::no_value;
};

}  // namespace throng::detail::kernel
