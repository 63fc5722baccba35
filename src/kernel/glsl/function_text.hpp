#pragma once

#include <set>

#include "kernel/glsl/shader_writer.hpp"

namespace throng::detail::kernel {

/// One parameter of a kernel, and what its `Input::write` returned. A filter has neither.
struct BoundInput {
  const Input* input = nullptr;
  std::string self;
};

/// The GLSL of one function of flat code while it is written, and the names of its values. Each value is a variable
/// that is declared at the top and starts as zero, since a row that has failed may use one that it never computed.
class FunctionText {
 public:
  /// `prefix` starts the names of its tables.
  FunctionText(const ir::Module& source, std::string prefix, std::span<const BoundInput> inputs, ShaderWriter& writer,
               bool lavapipe)
      : module(source),
        function(source.functions[0]),
        shader(writer),
        for_lavapipe(lavapipe),
        prefix_(std::move(prefix)),
        inputs_(inputs) {}

  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(statements_), format, std::forward<Arguments>(arguments)...);
    statements_ += '\n';
  }
  [[nodiscard]] std::string whole() const { return declarations_ + statements_; }

  /// An expression for a value.
  std::string name(ir::Value value);
  void assign(ir::Value variable, const std::string& value);
  /// The variable for one word of an `invoke`'s result.
  std::string word_of(ir::Value invoke, std::uint64_t word) {
    return declare("uint", fmt::format("v{}_{}", invoke, word), " = 0u");
  }
  /// Of a `parameter` or an `invoke`.
  [[nodiscard]] const BoundInput& input(const ir::Instruction& instruction) const {
    return inputs_[instruction.number];
  }

  /// The same number, in a form that no driver can see into. Drivers lose the sign of a zero that they can foresee, and
  /// NaNs with it, whatever the float controls say. The math library needs this only on lavapipe.
  [[nodiscard]] std::string hidden(ir::Type type, const std::string& value) const;

  const ir::Module& module;
  const ir::Function& function;
  ShaderWriter& shader;
  const bool for_lavapipe;

 private:
  std::string declare(std::string_view type, std::string variable, std::string_view rest);
  [[nodiscard]] std::string constant(ir::Type type, std::uint64_t bits) const;
  std::string table(std::uint64_t number);

  std::string prefix_;
  std::span<const BoundInput> inputs_;
  std::string declarations_;
  std::string statements_;
  std::set<std::string> declared_;
};

}  // namespace throng::detail::kernel
