#include "kernel/ir/exact_floats.hpp"

#include <cmath>

#include "kernel/ir/arithmetic.hpp"
#include "kernel/ir/emitter.hpp"
#include "kernel/ir/math_functions.hpp"

namespace throng::detail::ir {
namespace {

/// Carries out `make_floats_exact`. A float is flushed where it is made, so that none in flight is subnormal.
class ExactFloats {
 public:
  explicit ExactFloats(Function& function) : out_(function) {}

  void run(Region& region) {
    out_.within(region, [&] {
      for (const Value at : std::exchange(region, {})) {
        for (Region& inner : out_.function[at].regions) run(inner);
        out_.position = out_.function[at].position;
        rewrite(out_.function[at]);
        region.push_back(at);
      }
    });
  }

 private:
  /// It emits what must come first. The instruction stays the last step, so that its users need no change.
  void rewrite(Instruction& instruction) {
    const Op op = instruction.op;
    if (op == Op::math && instruction.text.starts_with("fast_")) slow_down(instruction);
    const Type from = instruction.operands.empty() ? Type::none : out_.type_of(instruction.operands[0]);
    const bool shows_bits = op == Op::reinterpret || op == Op::low_word || op == Op::high_word;
    if (is_float(from) && shows_bits) {
      choose_for_nan(instruction);
    } else if (is_float(from) && op == Op::convert && is_integer(instruction.type)) {
      saturate(instruction);
    } else if (op == Op::math && instruction.text == "copysign") {
      const Value sign = instruction.operands[1];
      instruction.operands[1] = out_.emit(Op::select, from, {is_nan(sign), out_.real(from, 1), sign});
    } else if (is_float(instruction.type) && may_be_subnormal(instruction, from)) {
      // Processors differ on whether a result that rounds up to the least normal number is flushed.
      const bool is_rounded = op == Op::multiply || op == Op::convert;
      const Value result = out_.emit(instruction);
      instruction = {.op = Op::flush,
                     .type = instruction.type,
                     .operands = {result},
                     .number = is_rounded ? 1u : 0u,
                     .position = out_.position};
    }
  }

  static bool may_be_subnormal(const Instruction& instruction, Type from) {
    const Op op = instruction.op;
    if (op == Op::math) return find_math_function(instruction.text)->kind == MathFunction::Kind::library;
    return (op >= Op::add && op <= Op::divide) || op == Op::reinterpret || op == Op::join_words ||
           (op == Op::convert && from == Type::f64);
  }

  void slow_down(Instruction& instruction) {
    instruction.text.erase(0, std::string_view("fast_").size());
    if (instruction.text != "inversesqrt") return;
    instruction.text = "sqrt";
    instruction.operands = {out_.real(instruction.type, 1), out_.emit(instruction)};
    instruction.text = "divide";
  }

  Value is_nan(Value value) { return out_.binary(Op::not_equal, value, value); }

  void become_select(Instruction& instruction, Value condition, Value when_true, Value when_false) const {
    instruction = {.op = Op::select,
                   .type = instruction.type,
                   .operands = {condition, when_true, when_false},
                   .position = out_.position};
  }

  void choose_for_nan(Instruction& instruction) {
    const Value value = instruction.operands[0];
    const std::uint64_t nan = out_.type_of(value) == Type::f32 ? 0x7fc00000 : 0x7ff8000000000000;
    const Value bits = out_.emit(instruction);
    become_select(instruction, is_nan(value),
                  out_.constant(instruction.type, instruction.op == Op::high_word ? nan >> 32 : nan), bits);
  }

  void saturate(Instruction& instruction) {
    const Type type = instruction.type;
    const Value value = instruction.operands[0];
    const Type from = out_.type_of(value);
    const std::uint64_t most = is_signed(type) ? mask_of(type) / 2 : mask_of(type);
    const std::uint64_t least = is_signed(type) ? most + 1 : 0;
    const auto limit = [&](std::uint64_t bits) { return out_.constant(from, evaluate_conversion(from, type, bits)); };
    Value result = out_.emit(instruction);
    result = out_.emit(Op::select, type,
                       {out_.binary(Op::less_equal, limit(most), value), out_.constant(type, most), result});
    result = out_.emit(Op::select, type,
                       {out_.binary(Op::less_equal, value, limit(least)), out_.constant(type, least), result});
    become_select(instruction, is_nan(value), out_.constant(type, 0), result);
  }

  Emitter out_;
};

}  // namespace

void make_floats_exact(Function& function) {
  for (Instruction& instruction : function.instructions) {
    if (instruction.op != Op::constant || !is_float(instruction.type)) continue;
    instruction.number = instruction.type == Type::f32 ? bits_of(flushed(from_bits<float>(instruction.number), false))
                                                       : bits_of(flushed(from_bits<double>(instruction.number), false));
  }
  ExactFloats(function).run(function.body);
}

}  // namespace throng::detail::ir
