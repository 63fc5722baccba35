#include "kernel/glsl/command_sites.hpp"

#include <algorithm>

#include "core/bits.hpp"

namespace throng::detail::kernel {
namespace {

using ecs::CommandShape;

/// Stands for the count of what is given in a loop.
constexpr std::uint64_t countless = std::uint64_t{1} << 32;

class SiteFinder {
 public:
  SiteFinder(const Form& form, std::span<const BoundInput> inputs)
      : form_(form), function_(form.module.functions[0]), inputs_(inputs) {}

  CommandSites run() {
    visit(function_.body);
    close_command();
    ecs::CommandShapes& shapes = found_.shapes;
    for (std::uint32_t shape = 0; shape < shapes.all.size(); ++shape)
      shapes.all[shape].most_a_row = bound([&](std::uint32_t each) { return each == shape; });
    shapes.commands_a_row = bound([](std::uint32_t /*any*/) { return true; });
    shapes.spawns_a_row = bound([&](std::uint32_t each) { return shapes.all[each].verb == ecs::Verb::spawn; });
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool is_command(const ir::Instruction& instruction) const {
    return instruction.op == ir::Op::invoke && inputs_[instruction.number].input->role() == Input::Role::commands;
  }

  /// Whether the value is that word of the entity that a spawn returns.
  [[nodiscard]] bool is_of_spawn(ir::Value value) const {
    return function_[value].op == ir::Op::part && is_command(function_[function_[value].operands[0]]);
  }
  [[nodiscard]] bool is_of_own_entity(ir::Value value, std::uint64_t word) const {
    const ir::Instruction& load = function_[value];
    if (load.op != ir::Op::load || load.size != 4) return false;
    const ir::Instruction& address = function_[load.operands[0]];
    const ir::Instruction& offset = function_[load.operands[1]];
    return address.op == ir::Op::parameter && inputs_[address.number].input->role() == Input::Role::entity &&
           offset.op == ir::Op::constant && offset.number + load.number == word * 4;
  }

  [[nodiscard]] CommandShape::Target target_of(const ir::Instruction& verb) const {
    if (verb.text == "spawn") return CommandShape::Target::own_spawn;
    const ir::Value index = verb.operands[0];
    const ir::Value generation = verb.operands[1];
    if (is_of_own_entity(index, 0) && is_of_own_entity(generation, 1)) return CommandShape::Target::own_row;
    const bool is_spawned = is_of_spawn(index) && is_of_spawn(generation) && function_[index].number == 0 &&
                            function_[generation].number == 1;
    return is_spawned ? CommandShape::Target::own_spawn : CommandShape::Target::any;
  }

  void visit(const ir::Region& region) {
    for (const ir::Value value : region) {
      const ir::Instruction& instruction = function_[value];
      bool may_leak = true;
      if (is_command(instruction) && instruction.text == "put") {
        add_component(value, *form_.components[instruction.size]);
      } else if (is_command(instruction)) {
        close_command();
        open_ = {.verb = verb_named(instruction.text), .target = target_of(instruction)};
        invokes_ = {value};
        may_leak = open_.target == CommandShape::Target::any;
      }
      if (may_leak && std::ranges::any_of(instruction.operands, [this](ir::Value each) { return is_of_spawn(each); }))
        found_.shapes.spawns_escape = true;
      for (const ir::Region& inner : instruction.regions) visit(inner);
    }
  }

  void add_component(ir::Value put, ecs::ComponentState& component) {
    open_.components.push_back(&component);
    found_.by_invoke[put].first_word = std::exchange(open_.words, open_.words + open_.value_words(component));
    invokes_.push_back(put);
  }

  void close_command() {
    if (invokes_.empty()) return;
    open_.words = round_up(open_.words, 4u);
    std::vector<CommandShape>& all = found_.shapes.all;
    const auto is_same = [this](const CommandShape& shape) {
      return shape.verb == open_.verb && shape.target == open_.target && shape.components == open_.components;
    };
    const auto number = static_cast<std::uint32_t>(std::ranges::find_if(all, is_same) - all.begin());
    if (number == all.size()) all.push_back(open_);
    for (const ir::Value invoke : invokes_) found_.by_invoke[invoke].shape = number;
  }

  /// The most commands of the shapes that count which one pass through the region can give.
  template <class Counts>
  [[nodiscard]] std::uint64_t most_in(const ir::Region& region, const Counts& counts) const {
    std::uint64_t most = 0;
    for (const ir::Value value : region) {
      const ir::Instruction& instruction = function_[value];
      if (instruction.op == ir::Op::branch) {
        most += std::max(most_in(instruction.regions[0], counts), most_in(instruction.regions[1], counts));
      } else if (instruction.op == ir::Op::loop) {
        most += most_in(instruction.regions[0], counts) != 0 ? countless : 0;
      } else if (is_command(instruction) && instruction.text != "put" && counts(found_.by_invoke.at(value).shape)) {
        ++most;
      }
    }
    return std::min(most, countless);
  }
  template <class Counts>
  [[nodiscard]] std::optional<std::uint64_t> bound(const Counts& counts) const {
    const std::uint64_t most = most_in(function_.body, counts);
    return most < countless ? std::optional(most) : std::nullopt;
  }

  const Form& form_;
  const ir::Function& function_;
  std::span<const BoundInput> inputs_;
  CommandSites found_;
  CommandShape open_;
  std::vector<ir::Value> invokes_;  // Of the open command.
};

}  // namespace

ecs::Verb verb_named(std::string_view name) noexcept {
  using ecs::Verb;
  if (name == "spawn") return Verb::spawn;
  return name == "add" ? Verb::add : name == "set" ? Verb::set : name == "remove" ? Verb::remove : Verb::destroy;
}

CommandSites CommandSites::find(const Form& form, std::span<const BoundInput> inputs) {
  return SiteFinder(form, inputs).run();
}

}  // namespace throng::detail::kernel
