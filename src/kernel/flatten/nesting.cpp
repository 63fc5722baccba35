#include "kernel/flatten/tidy.hpp"
#include "kernel/ir/emitter.hpp"

namespace throng::detail::ir::flat {
namespace {

/// Lavapipe silently miscompiles branches that are nested 80 deep, and parameters and math functions add their own.
constexpr int most_nested_branches = 24;

void limit_depth(Emitter& out, Region& region, int depth);

/// Emits the region as a row of branches on `runs`, each of which holds no other.
void emit_in_a_row(Emitter& out, const Region& region, Value runs) {
  Region pending;
  const auto emit_pending = [&] {
    if (!pending.empty()) out.emit({.op = Op::branch, .operands = {runs}, .regions = {std::exchange(pending, {}), {}}});
  };
  for (const Value at : region) {
    Instruction& instruction = out.function[at];
    if (instruction.op != Op::branch) {
      for (Region& inner : instruction.regions) limit_depth(out, inner, most_nested_branches);
      pending.push_back(at);
      continue;
    }
    const Value condition = instruction.operands[0];
    const Value taken[] = {out.make({Op::variable, Type::boolean}), out.make({Op::variable, Type::boolean})};
    for (const Value side : taken) out.emit(Op::assign, Type::none, {side, out.constant(Type::boolean, 0)});
    out.within(pending, [&] {
      out.emit(Op::assign, Type::none, {taken[0], condition});
      out.emit(Op::assign, Type::none, {taken[1], out.emit(Op::complement, Type::boolean, {condition})});
    });
    emit_pending();
    for (std::size_t side = 0; side < 2; ++side) emit_in_a_row(out, instruction.regions[side], taken[side]);
  }
  emit_pending();
}

void limit_depth(Emitter& out, Region& region, int depth) {
  if (depth == most_nested_branches) {
    out.within(region, [&] { emit_in_a_row(out, std::exchange(region, {}), out.constant(Type::boolean, 1)); });
    return;
  }
  for (const Value at : region) {
    for (Region& inner : out.function[at].regions) limit_depth(out, inner, depth + 1);
  }
}

}  // namespace

void limit_nesting(Function& function) {
  Emitter out(function);
  limit_depth(out, function.body, 0);
}

}  // namespace throng::detail::ir::flat
