#include <algorithm>
#include <map>

#include "kernel/flatten/tidy.hpp"
#include "kernel/ir/emitter.hpp"

namespace throng::detail::ir::flat {
namespace {

/// Carries out `remove_jumps`, from the innermost regions outwards. What follows an early exit moves into the branch
/// that does not take it, if there is just one. Otherwise the exit sets a flag, which skips what follows.
class JumpRemover {
 public:
  explicit JumpRemover(Function& function) : function_(function), out_(function) {}

  /// Leaves no block in the region, and no exit that crosses a loop inside it.
  void run(Region& region) {
    Region done;
    for (const Value at : std::exchange(region, {})) {
      Instruction& instruction = function_[at];
      for (Region& inner : instruction.regions) run(inner);
      if (instruction.op == Op::block) {
        open_block(at, done);
      } else if (instruction.op == Op::loop) {
        close_loop(at, done);
      } else {
        if (instruction.op == Op::exit) append(done, std::exchange(instruction.regions, {}).at(0));
        done.push_back(at);
      }
    }
    region = std::move(done);
  }

 private:
  static void append(Region& to, const Region& from) { to.insert(to.end(), from.begin(), from.end()); }

  Value assignment(Value flag, bool value) {
    return out_.make({Op::assign, Type::none, {flag, out_.constant(Type::boolean, value ? 1 : 0)}});
  }
  Value branch_on(Value flag, Region when_set, Region otherwise) {
    return out_.make({.op = Op::branch, .operands = {flag}, .regions = {std::move(when_set), std::move(otherwise)}});
  }

  /// Each exit to somewhere further out becomes one from this loop, and is taken again after it.
  void close_loop(Value loop, Region& done) {
    std::map<Value, Value> flags;
    redirect(function_[loop].regions[0], loop, flags);
    for (const auto& [label, flag] : flags) done.push_back(assignment(flag, false));
    done.push_back(loop);
    for (const auto& [label, flag] : flags)
      done.push_back(branch_on(flag, {out_.make({Op::exit, Type::none, {label}})}, {}));
  }

  void redirect(Region& region, Value loop, std::map<Value, Value>& flags) {
    for (const Value at : region) {
      if (function_[at].op != Op::branch) continue;
      for (Region& arm : function_[at].regions) redirect(arm, loop, flags);
    }
    if (region.empty() || function_[region.back()].op != Op::exit) return;
    const Value label = std::exchange(function_[region.back()].operands[0], loop);
    if (label == loop) return;
    const auto [flag, is_new] = flags.try_emplace(label);
    if (is_new) flag->second = out_.make({Op::variable, Type::boolean});
    region.insert(region.end() - 1, assignment(flag->second, true));
  }

  void open_block(Value block, Region& done) {
    Region& inner = function_[block].regions[0];
    Value flag = no_value;
    remove_exits(inner, block, flag, false);
    if (flag != no_value) done.push_back(assignment(flag, false));
    append(done, std::exchange(inner, {}));
  }

  [[nodiscard]] bool exits_to(Value at, Value label) const {
    const Instruction& instruction = function_[at];
    if (instruction.op == Op::exit) return instruction.operands[0] == label;
    return instruction.op == Op::branch && std::ranges::any_of(instruction.regions, [&](const Region& arm) {
             return std::ranges::any_of(arm, [&](Value inner) { return exits_to(inner, label); });
           });
  }

  [[nodiscard]] bool always_exits(const Region& region) const {
    if (region.empty()) return false;
    const Instruction& last = function_[region.back()];
    return last.op == Op::exit ||
           (last.op == Op::branch && always_exits(last.regions[0]) && always_exits(last.regions[1]));
  }

  /// `more_follows` if there is something between the region's end and the block's.
  void remove_exits(Region& region, Value block, Value& flag, bool more_follows) {
    const auto first = std::ranges::find_if(region, [&](Value at) { return exits_to(at, block); });
    if (first == region.end()) return;
    Instruction& instruction = function_[*first];
    Region rest(first + 1, region.end());
    region.erase(first + 1, region.end());
    if (instruction.op == Op::exit) {
      region.pop_back();
      if (more_follows) region.push_back(assignment(flag, true));
      return;
    }
    for (std::size_t side = 0; side < 2 && !rest.empty(); ++side) {
      if (!always_exits(instruction.regions[side])) continue;
      if (!always_exits(instruction.regions[1 - side])) append(instruction.regions[1 - side], rest);
      rest.clear();
    }
    if (!rest.empty() && flag == no_value) flag = out_.make({Op::variable, Type::boolean});
    for (Region& arm : instruction.regions) remove_exits(arm, block, flag, more_follows || !rest.empty());
    if (rest.empty()) return;
    remove_exits(rest, block, flag, more_follows);
    region.push_back(branch_on(flag, {}, std::move(rest)));
  }

  Function& function_;
  Emitter out_;
};

}  // namespace

void remove_jumps(Function& function) { JumpRemover(function).run(function.body); }

}  // namespace throng::detail::ir::flat
