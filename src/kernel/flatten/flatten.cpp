#include "kernel/flatten/flatten.hpp"

#include <map>

#include "core/fail.hpp"
#include "kernel/flatten/evaluator.hpp"
#include "kernel/flatten/tidy.hpp"

namespace throng::detail::ir {
namespace {

/// Copies into `kept` the items of `all` that are asked for, and gives their new numbers.
template <class Item>
class Selection {
 public:
  Selection(const std::vector<Item>& all, std::vector<Item>& kept) noexcept : all_(all), kept_(kept) {}

  std::uint32_t operator()(std::uint64_t number) {
    const auto [known, is_new] = numbers_.try_emplace(number, static_cast<std::uint32_t>(kept_.size()));
    if (is_new) kept_.push_back(all_.at(number));
    return known->second;
  }

 private:
  const std::vector<Item>& all_;
  std::vector<Item>& kept_;
  std::map<std::uint64_t, std::uint32_t> numbers_;
};

/// With only what the function uses of `whole`, so that an edit to one kernel leaves the others' modules the same.
Module module_of(Function function, const Module& whole) {
  Module flat;
  Selection table(whole.tables, flat.tables);
  Selection file(whole.files, flat.files);
  Selection component(whole.components, flat.components);
  for (Instruction& instruction : function.instructions) {
    if (instruction.position.line != 0) instruction.position.file = file(instruction.position.file);
    if (instruction.op == Op::table) instruction.number = table(instruction.number);
    if (instruction.op == Op::invoke && instruction.text == "put") instruction.size = component(instruction.size);
  }
  flat.functions.push_back(std::move(function));
  return flat;
}

}  // namespace

Module flatten(const Module& module, std::uint32_t entry) {
  for (flat::Plan plan;;) {
    Function function{.name = module.functions.at(entry).name};
    plan.has_changed = false;
    // A cell that a loop changed in the last pass may be in memory now.
    for (auto& [loop, changed] : plan.rolled) changed.clear();
    const std::string errors = flat::Evaluator(module, plan, function).run_entry(entry);
    if (plan.has_changed) continue;
    if (!errors.empty()) fail(ErrorCode::compile_failed, "{}", errors);
    flat::tidy(function);
    return module_of(std::move(function), module);
  }
}

}  // namespace throng::detail::ir
