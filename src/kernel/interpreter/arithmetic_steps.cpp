// The steps that compute. Each gives what ir/arithmetic.hpp defines, in a loop over lanes that compilers vectorise.

#include <bit>
#include <cmath>
#include <functional>
#include <utility>

#include "core/fail.hpp"
#include "kernel/interpreter/machine.hpp"
#include "kernel/ir/arithmetic.hpp"
#include "kernel/math/native.hpp"

namespace throng::detail::kernel {
namespace {

using std::uint32_t;
using std::uint64_t;

/// What is cheap is done for all lanes, since nobody reads the idle ones. The rest is done for the active ones.
enum class Cost { cheap, dear };

template <class... Operands, class Function, std::size_t... I>
void compute_all(std::byte* __restrict result, std::array<const std::byte*, 3> operands, Function function,
                 std::index_sequence<I...> /*indices*/) noexcept {
  for (std::size_t lane = 0; lane < lane_count; ++lane)
    set_lane(result, lane, function(get_lane<Operands>(operands[I], lane)...));
}

template <Cost Price, class... Operands, class Function>
void compute_lanes(const Machine& machine, const Step& step, Function function) noexcept {
  std::byte* const result = machine.at(step.result);
  const std::array<const std::byte*, 3> operands{machine.at(step.operands[0]), machine.at(step.operands[1]),
                                                 machine.at(step.operands[2])};
  if (Price == Cost::cheap || machine.active() == all_lanes)
    return compute_all<Operands...>(result, operands, function, std::index_sequence_for<Operands...>{});
  std::memset(result, 0, sizeof(function(Operands{}...)) * lane_count);
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    for_each_bit(machine.active(),
                 [&](uint32_t lane) { set_lane(result, lane, function(get_lane<Operands>(operands[I], lane)...)); });
  }(std::index_sequence_for<Operands...>{});
}

/// The step that applies a function with no state to operands of these types.
template <class... Operands, class Function>
Step cheap(Function /*function*/) noexcept {
  return {
      [](Machine& machine, const Step& step) { compute_lanes<Cost::cheap, Operands...>(machine, step, Function{}); }};
}

template <class... Operands, class Function>
Step dear(Function /*function*/) noexcept {
  return {
      [](Machine& machine, const Step& step) { compute_lanes<Cost::dear, Operands...>(machine, step, Function{}); }};
}

/// As `ir::with_type`, for the types of flat code.
template <class Visit>
Step with_flat_type(ir::Type type, Visit visit) {
  return ir::with_type(type, [&]<class T>(T sample) -> Step {
    if constexpr (sizeof(T) >= 4 || std::is_same_v<T, bool>) return visit(sample);
    fail(ErrorCode::invalid_argument, "its flat form has a number of {} bits", sizeof(T) * 8);
  });
}

template <class T>
Step comparison_step(ir::Op op) {
  if (op == ir::Op::equal) return cheap<T, T>(std::equal_to<T>{});
  if (op == ir::Op::not_equal) return cheap<T, T>(std::not_equal_to<T>{});
  return op == ir::Op::less ? cheap<T, T>(std::less<T>{}) : cheap<T, T>(std::less_equal<T>{});
}

template <class T>
Step float_step(const ir::Instruction& instruction) {
  switch (instruction.op) {
    case ir::Op::negate:
      return cheap<T>(std::negate<T>{});
    case ir::Op::add:
      return cheap<T, T>(std::plus<T>{});
    case ir::Op::subtract:
      return cheap<T, T>(std::minus<T>{});
    case ir::Op::multiply:
      return cheap<T, T>(std::multiplies<T>{});
    case ir::Op::divide:
      return cheap<T, T>(std::divides<T>{});
    default:
      if (instruction.number == 1) return cheap<T>([](T a) { return ir::flushed(a, true); });
      return cheap<T>([](T a) { return ir::flushed(a, false); });
  }
}

template <class T>
Step integer_step(ir::Op op) {
  using Bits = std::make_unsigned_t<T>;
  constexpr uint32_t width = sizeof(T) * 8;
  static constexpr auto would_trap = [](T b) { return b == 0 || (std::is_signed_v<T> && b == static_cast<T>(-1)); };
  switch (op) {
    case ir::Op::negate:
      return cheap<Bits>(std::negate<Bits>{});
    case ir::Op::complement:
      return cheap<Bits>(std::bit_not<Bits>{});
    case ir::Op::add:
      return cheap<Bits, Bits>(std::plus<Bits>{});
    case ir::Op::subtract:
      return cheap<Bits, Bits>(std::minus<Bits>{});
    case ir::Op::multiply:
      return cheap<Bits, Bits>(std::multiplies<Bits>{});
    case ir::Op::divide:
      return dear<T, T>([](T a, T b) {
        return would_trap(b) ? static_cast<Bits>(a) * static_cast<Bits>(b) : static_cast<Bits>(a / b);
      });
    case ir::Op::remainder:
      return dear<T, T>([](T a, T b) { return would_trap(b) ? T{0} : a % b; });
    case ir::Op::bit_and:
      return cheap<Bits, Bits>(std::bit_and<Bits>{});
    case ir::Op::bit_or:
      return cheap<Bits, Bits>(std::bit_or<Bits>{});
    case ir::Op::bit_xor:
      return cheap<Bits, Bits>(std::bit_xor<Bits>{});
    case ir::Op::shift_left:
      return cheap<Bits, uint32_t>([](Bits a, uint32_t count) { return a << count % width; });
    default:
      return cheap<T, uint32_t>([](T a, uint32_t count) { return a >> count % width; });
  }
}

/// Most processors can shift a vector only by one count.
template <class T, bool Left>
Step constant_shift_step(uint64_t count) {
  const auto shift = [](Machine& machine, const Step& step) {
    const auto bits = static_cast<int>(step.number % 32);
    compute_lanes<Cost::cheap, T>(machine, step, [bits](T a) { return Left ? a << bits : a >> bits; });
  };
  return {.run = shift, .number = count};
}

Step bits_step(std::string_view name) {
  if (name == "popcount") return dear<uint32_t>([](uint32_t a) { return std::popcount(a); });
  if (name == "clz") return dear<uint32_t>([](uint32_t a) { return std::countl_zero(a); });
  if (name == "ctz") return dear<uint32_t>([](uint32_t a) { return std::countr_zero(a); });
  return cheap<uint32_t, uint32_t>([](uint32_t a, uint32_t b) { return static_cast<uint32_t>(uint64_t{a} * b >> 32); });
}

/// The processor's division and square root are correctly rounded, as the library's are.
template <class T>
Step math_step(std::string_view name) {
  if (name == "fast_fma") return cheap<T, T, T>([](T a, T b, T c) { return a * b + c; });
  if (name.starts_with("fast_")) name.remove_prefix(name.find('_') + 1);
  if (name == "fabs") return cheap<T>([](T a) { return std::abs(a); });
  if (name == "floor") return dear<T>([](T a) { return std::floor(a); });
  if (name == "ceil") return dear<T>([](T a) { return std::ceil(a); });
  if (name == "trunc") return dear<T>([](T a) { return std::trunc(a); });
  if (name == "rint") return dear<T>([](T a) { return std::rint(a); });
  if (name == "divide") return cheap<T, T>(std::divides<T>{});
  if (name == "sqrt") return cheap<T>([](T a) { return std::sqrt(a); });
  if (name == "inversesqrt") return cheap<T>([](T a) { return 1 / std::sqrt(a); });
  const auto call = [](Machine& machine, const Step& step) {
    const auto function = reinterpret_cast<math::NativeFunction<T>>(static_cast<std::uintptr_t>(step.number));
    compute_lanes<Cost::dear, T, T, T>(machine, step, function);
  };
  return {.run = call, .number = reinterpret_cast<std::uintptr_t>(math::find_native<T>(name))};
}

template <class Bits>
Step select_step() {
  return cheap<std::int32_t, Bits, Bits>([](std::int32_t condition, Bits a, Bits b) {
    const auto mask = static_cast<Bits>(condition);
    return (a & mask) | (b & ~mask);
  });
}

}  // namespace

Step arithmetic_step(const ir::Function& function, const ir::Instruction& instruction) {
  const ir::Type from = function[instruction.operands.front()].type;
  if (const ir::Instruction& last = function[instruction.operands.back()];
      last.op == ir::Op::constant && ir::size_of(from) == 4) {
    if (instruction.op == ir::Op::shift_left) return constant_shift_step<uint32_t, true>(last.number);
    if (instruction.op == ir::Op::shift_right)
      return from == ir::Type::i32 ? constant_shift_step<std::int32_t, false>(last.number)
                                   : constant_shift_step<uint32_t, false>(last.number);
  }
  switch (instruction.op) {
    case ir::Op::select:
      return ir::size_of(instruction.type) == 8 ? select_step<uint64_t>() : select_step<uint32_t>();
    case ir::Op::convert:
      return with_flat_type(from, [&]<class From>(From) {
        return with_flat_type(instruction.type,
                              []<class To>(To) { return cheap<From>([](From a) { return ir::converted<To>(a); }); });
      });
    case ir::Op::low_word:
      return cheap<uint64_t>([](uint64_t a) { return static_cast<uint32_t>(a); });
    case ir::Op::high_word:
      return cheap<uint64_t>([](uint64_t a) { return static_cast<uint32_t>(a >> 32); });
    case ir::Op::join_words:
      return cheap<uint32_t, uint32_t>([](uint32_t low, uint32_t high) { return uint64_t{high} << 32 | low; });
    case ir::Op::math:
      if (from == ir::Type::u32) return bits_step(instruction.text);
      return from == ir::Type::f32 ? math_step<float>(instruction.text) : math_step<double>(instruction.text);
    default:
      // A `boolean` has all bits set or none, so it can be taken for a word.
      return with_flat_type(from, [&]<class T>(T) {
        using Number = std::conditional_t<std::is_same_v<T, bool>, uint32_t, T>;
        if (ir::is_comparison(instruction.op)) return comparison_step<Number>(instruction.op);
        if constexpr (std::is_floating_point_v<T>) {
          return float_step<T>(instruction);
        } else {
          return integer_step<Number>(instruction.op);
        }
      });
  }
}

}  // namespace throng::detail::kernel
