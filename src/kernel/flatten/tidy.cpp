#include "kernel/flatten/tidy.hpp"

#include <algorithm>
#include <map>

#include "kernel/ir/arithmetic.hpp"
#include "kernel/ir/emitter.hpp"
#include "kernel/ir/math_functions.hpp"

namespace throng::detail::ir::flat {
namespace {

/// Of both sides together.
constexpr std::size_t most_selected_instructions = 12;

bool has_effect(Op op) {
  return op == Op::loop || op == Op::exit || op == Op::check || op == Op::print || op == Op::store ||
         op == Op::atomic || op == Op::invoke || op == Op::result;
}

void keep_only(Function& function, Region& region, const std::vector<bool>& used) {
  std::erase_if(region, [&](Value at) { return !used[at]; });
  for (const Value at : region) {
    for (Region& inner : function[at].regions) keep_only(function, inner, used);
  }
}

/// Returns which instructions are left.
std::vector<bool> remove_unused(Function& function) {
  std::vector<Value> parents(function.instructions.size(), no_value);
  std::multimap<Value, Value> assignments;
  std::vector<Value> waiting;
  for_each_in(function, function.body, [&](Value at) {
    const Instruction& instruction = function[at];
    for (const Region& region : instruction.regions) {
      for (const Value inner : region) parents[inner] = at;
    }
    if (instruction.op == Op::assign) assignments.emplace(instruction.operands[0], at);
    if (has_effect(instruction.op)) waiting.push_back(at);
  });
  std::vector<bool> used(function.instructions.size());
  while (!waiting.empty()) {
    const Value at = waiting.back();
    waiting.pop_back();
    if (at == no_value || used[at]) continue;
    used[at] = true;
    waiting.push_back(parents[at]);
    waiting.insert(waiting.end(), function[at].operands.begin(), function[at].operands.end());
    for (auto [each, end] = assignments.equal_range(at); each != end; ++each) waiting.push_back(each->second);
  }
  keep_only(function, function.body, used);
  return used;
}

bool is_cheap(const Instruction& instruction) {
  if (instruction.op == Op::math) return find_math_function(instruction.text)->kind != MathFunction::Kind::library;
  return instruction.op == Op::assign ||
         (is_arithmetic(instruction.op) && instruction.op != Op::divide && instruction.op != Op::remainder);
}

/// Runs both sides of the branch, and chooses between what they assign.
void emit_as_selects(Emitter& out, const Instruction& branch) {
  std::map<Value, Value> assigned[2];
  std::map<Value, Value> chosen;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const Value at : branch.regions[side]) {
      Instruction& instruction = out.function[at];
      const bool is_assignment = instruction.op == Op::assign;
      for (Value& operand : std::span(instruction.operands).subspan(is_assignment ? 1 : 0)) {
        if (assigned[side].contains(operand)) operand = assigned[side][operand];
      }
      if (is_assignment) {
        chosen[instruction.operands[0]] = assigned[side][instruction.operands[0]] = instruction.operands[1];
      } else {
        out.region->push_back(at);
      }
    }
  }
  out.position = branch.position;
  for (auto& [variable, value] : chosen) {
    for (std::map<Value, Value>& side : assigned) side.try_emplace(variable, variable);
    value =
        out.emit(Op::select, out.type_of(variable), {branch.operands[0], assigned[0][variable], assigned[1][variable]});
  }
  for (const auto& [variable, value] : chosen) out.emit(Op::assign, Type::none, {variable, value});
}

void select_small_branches(Emitter& out, Region& region) {
  out.within(region, [&] {
    for (const Value at : std::exchange(region, {})) {
      Instruction& instruction = out.function[at];
      std::size_t size = 0;
      for (Region& inner : instruction.regions) {
        select_small_branches(out, inner);
        for (const Value each : inner) size += is_cheap(out.function[each]) ? 1 : most_selected_instructions + 1;
      }
      if (instruction.op == Op::branch && size <= most_selected_instructions) {
        emit_as_selects(out, instruction);
      } else {
        region.push_back(at);
      }
    }
  });
}

void renumber(Function& function, const std::vector<bool>& used) {
  std::vector<Value> numbers(used.size(), no_value);
  std::deque<Instruction> kept;
  for (Value at = 0; at < used.size(); ++at) {
    if (!used[at]) continue;
    numbers[at] = static_cast<Value>(kept.size());
    Instruction& instruction = kept.emplace_back(std::move(function[at]));
    if (instruction.op == Op::constant) instruction = {Op::constant, instruction.type, {}, instruction.number};
  }
  const auto update = [&](std::vector<Value>& values) {
    for (Value& value : values) value = numbers[value];
  };
  for (Instruction& instruction : kept) {
    update(instruction.operands);
    std::ranges::for_each(instruction.regions, update);
  }
  update(function.body);
  function.instructions = std::move(kept);
}

}  // namespace

void tidy(Function& function) {
  remove_jumps(function);
  remove_unused(function);
  Emitter out(function);
  select_small_branches(out, function.body);
  limit_nesting(function);
  renumber(function, remove_unused(function));
}

}  // namespace throng::detail::ir::flat
