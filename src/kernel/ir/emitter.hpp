#pragma once

#include <span>
#include <string_view>
#include <utility>

#include "kernel/ir/form.hpp"

namespace throng::detail::ir {

/// One number or pointer inside an object.
struct Leaf {
  std::uint32_t offset = 0;
  Type type = Type::none;
};

/// Writes a function of the typed form: each call adds an instruction to the end of the current region.
class Emitter {
 public:
  explicit Emitter(Function& target) noexcept : function(target), region(&target.body) {}

  /// Adds the instruction to the function, at the current position, and to no region.
  Value make(Instruction instruction);
  Value emit(Instruction instruction);
  Value emit(Op op, Type type, std::vector<Value> operands) { return emit({op, type, std::move(operands)}); }

  [[nodiscard]] Type type_of(Value value) const { return function[value].type; }

  /// The low bits, for any type. A `pointer` can only be null.
  Value constant(Type type, std::uint64_t bits);
  Value word(std::uint32_t value) { return constant(Type::u32, value); }
  Value real(Type type, double value);
  /// Arithmetic or a comparison.
  Value binary(Op op, Value a, Value b);
  Value convert(Value value, Type type) { return type_of(value) == type ? value : emit(Op::convert, type, {value}); }

  Value local(std::uint32_t size, std::string_view name = {});
  Value field(Value pointer, std::uint32_t offset);
  Value load(Type type, Value pointer, std::uint32_t offset = 0) { return emit({Op::load, type, {pointer}, offset}); }
  void store(Value pointer, Value value, std::uint32_t offset = 0) {
    emit({Op::store, Type::none, {pointer, value}, offset});
  }

  /// Appends the `u32` words that hold a number: two for one of 64 bits.
  void append_words(Value value, std::vector<Value>& words);
  /// The same for an object of `size` bytes. Its padding is zero.
  void append_words(Value pointer, std::span<const Leaf> leaves, std::uint32_t size, std::vector<Value>& words);

  /// Calls `fill` with `inner` as the current region.
  template <class Fill>
  void within(Region& inner, Fill&& fill) {
    struct Restore {
      ~Restore() { place = before; }
      Region*& place;
      Region* before;
    } const restore{region, std::exchange(region, &inner)};
    fill();
  }
  template <class Then, class Else>
  void branch(Value condition, Then&& when_true, Else&& when_false) {
    const Value made = emit({.op = Op::branch, .operands = {condition}, .regions = {{}, {}}});
    within(function[made].regions[0], when_true);
    within(function[made].regions[1], when_false);
  }
  /// A `block` or a `loop`, whose region is made by `fill(label)`.
  template <class Fill>
  void nest(Op op, Fill&& fill) {
    const Value label = emit({.op = op, .regions = {Region{}}});
    within(function[label].regions[0], [&] { fill(label); });
  }
  void exit(Value label) { emit(Op::exit, Type::none, {label}); }
  /// A loop whose body is made by `fill(i)`, for each `u32` below `end`.
  template <class Fill>
  void count_up(Value end, Fill&& fill) {
    const Value counter = local(4);
    store(counter, word(0));
    nest(Op::loop, [&](Value label) {
      const Value i = load(Type::u32, counter);
      emit(Op::test, Type::none, {label, binary(Op::less, i, end)});
      fill(i);
      store(counter, binary(Op::add, i, word(1)));
    });
  }

  Function& function;
  Region* region;
  Position position;
};

}  // namespace throng::detail::ir
