#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "kernel/interpreter/machine.hpp"

namespace throng::detail::kernel {

/// Runs a kernel's flat form on the CPU, in place of a compiled function. Any number of threads can use it at once.
class Interpreter {
 public:
  explicit Interpreter(Code code) noexcept : code_(std::move(code)) {}

  /// Runs the batch's rows. If a row fails, it sets `reached` to that row's position
  /// in the batch and throws.
  void run(const ecs::Batch& batch, std::span<const ParameterData> parameters, std::size_t& reached);

 private:
  [[nodiscard]] std::unique_ptr<Machine> take_machine();

  Code code_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Machine>> idle_;
};

}  // namespace throng::detail::kernel
