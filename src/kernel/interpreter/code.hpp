#pragma once

#include <array>
#include <string>
#include <vector>

#include "throng/core/function_ref.hpp"

#include "kernel/interpreter/operation.hpp"
#include "kernel/ir/form.hpp"

namespace throng::detail::kernel {

class Machine;

/// One instruction of the interpreter. It names registers by their offsets in a `Machine`'s memory.
struct Step {
  using Run = void (*)(Machine& machine, const Step& step);

  Run run = nullptr;
  std::uint32_t result = 0;
  std::array<std::uint32_t, 3> operands{};
  std::uint64_t number = 0;
  std::uint32_t nested = 0;  ///< How many of the steps after it are inside it.
};

/// What a step needs beside its registers, if it is a check, a `print` or an operation of a parameter.
struct CallSite {
  std::string where{};  ///< " (FILE:LINE)", which ends its errors, or nothing.
  std::string check{};  ///< Or the format of a `print`.
  std::vector<ir::Type> printed{};
  Operation operation{};
  std::uint32_t parameter = 0;
  std::vector<std::uint32_t> arguments{};
  std::uint32_t result_bytes = 0;
  std::uint32_t states = 0;
};

/// A kernel's flat form, translated to steps on registers.
struct Code {
  /// Gives the operation of an `invoke`, or for a `parameter` the one that finds its value.
  using FindOperation = FunctionRef<Operation(const ir::Instruction&)>;

  /// With `serial`, each row ends before the next begins.
  [[nodiscard]] static Code translate(const ir::Module& flat, FindOperation find, bool serial);

  std::vector<Step> setup;  ///< Fills the registers that never change.
  std::vector<Step> steps;  ///< Runs one group of rows.
  std::vector<CallSite> sites;
  std::vector<ir::Table> tables;
  std::size_t memory_bytes = 0;
  std::uint32_t width = lane_count;  ///< The most rows in a group.
};

/// The step for an arithmetic instruction of the function, all but its registers.
[[nodiscard]] Step arithmetic_step(const ir::Function& function, const ir::Instruction& instruction);

}  // namespace throng::detail::kernel
