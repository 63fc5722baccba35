#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "kernel/ir/emitter.hpp"

namespace throng::detail::ir::flat {

/// The type that holds one in flat code.
[[nodiscard]] constexpr Type widened(Type type) noexcept {
  return is_integer(type) && size_of(type) < 4 ? (is_signed(type) ? Type::i32 : Type::u32) : type;
}

/// Writes flat code, and leaves out what it can: it folds constants, applies identities that hold for every value, and
/// reuses an equal instruction that is sure to have run.
class Code {
 public:
  explicit Code(Function& function) noexcept : out(function) {}

  [[nodiscard]] const Instruction& operator[](Value value) const { return out.function[value]; }
  [[nodiscard]] Type type_of(Value value) const { return out.type_of(value); }

  Value constant(Type type, std::uint64_t bits);
  Value word(std::uint32_t value) { return constant(Type::u32, value); }
  Value truth(bool value) { return constant(Type::boolean, value ? 1 : 0); }
  [[nodiscard]] std::optional<std::uint64_t> known(Value value) const;
  /// A zero that stands for what has been given no value.
  Value undefined(Type type);
  [[nodiscard]] bool is_undefined(Value value) const { return known(value) && (*this)[value].count != 0; }

  /// `negate`, `complement`, or one of the two that give a word.
  Value unary(Op op, Value a);
  Value binary(Op op, Value a, Value b);
  Value select(Value condition, Value a, Value b);
  /// To a narrow type, it gives the value that that would hold.
  Value convert(Value a, Type type);
  /// The same bits. Both types have 32 bits, or both have 64.
  Value reinterpret(Value a, Type type);
  Value join_words(Value low, Value high, Type type);
  Value math(std::string_view name, std::vector<Value> arguments);
  void check(Value condition, std::string text, std::vector<Value> words = {});
  /// For any other instruction whose result depends on its operands alone.
  Value reuse(Instruction instruction);

  /// Instructions from after a mark are no longer reused once it is forgotten.
  [[nodiscard]] std::size_t mark() const noexcept { return history_.size(); }
  void forget(std::size_t since);
  /// Calls `fill` for a region that may not run.
  template <class Fill>
  void within(Region& region, Fill&& fill) {
    const std::size_t before = mark();
    out.within(region, fill);
    forget(before);
  }

  Emitter out;
  std::uint64_t cost = 0;  ///< Roughly how many of a GPU's instructions have been written.

 private:
  using Key = std::tuple<Op, Type, std::vector<Value>, std::uint64_t, std::uint32_t, std::string>;

  /// A 64-bit number as the 32-bit one of that type from which it can be converted exactly, if there is one.
  std::optional<Value> narrowed(Value wide, Type type);
  std::optional<Value> narrowed_binary(Op op, Value a, Value b);
  std::optional<Value> narrowed_conversion(Value a, Type type);
  std::optional<Value> integer_identity(Op op, Value a, Value b);
  /// One operation in place of this one and the one that made `a`. `b` is a constant.
  std::optional<Value> merged_with_left(Op op, Value a, Value b);

  std::map<std::tuple<Type, std::uint64_t, bool>, Value> constants_;
  std::map<Key, Value> reusable_;
  std::vector<std::map<Key, Value>::iterator> history_;
};

}  // namespace throng::detail::ir::flat
