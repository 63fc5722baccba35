#include "gpu/spirv/hidden_uniforms.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "gpu/spirv/editor.hpp"

namespace throng::detail {
namespace {

/// Carries out `hide_uniforms`: its constructor writes the new module to the editor.
class UniformHider {
 public:
  explicit UniformHider(spirv::Editor& editor) : editor_(editor), bool_(editor.unique_type(Op::type_bool, {})) {
    for (const spirv::Instruction& instruction : editor.old_globals()) note_global(instruction);
    write_head();
    for (const spirv::Instruction& instruction : editor.old_code()) write_code(instruction);
  }

 private:
  using Id = std::uint32_t;
  using Op = spirv::Op;

  void note_global(const spirv::Instruction& instruction) {
    const auto& [op, operands] = instruction;
    if (operands.size() < 2) return;
    if (op >= Op::type_void && op <= Op::type_pointer) definitions_.emplace(operands[0], instruction);
    if (op == Op::constant || op == Op::variable) definitions_.emplace(operands[1], instruction);
    if (op == Op::variable && (operands[2] == spirv::uniform_class || operands[2] == spirv::push_constant_class)) {
      uniforms_.insert(operands[1]);
    }
  }

  /// Declares `gl_NumWorkGroups` unless the shader has, and makes sure that the entry point lists it.
  void write_head() {
    const auto head = editor_.old_head();
    const auto declared = std::ranges::find_if(head, [](const spirv::Instruction& instruction) {
      return instruction.op == Op::decorate && instruction.operands.size() == 3 &&
             instruction.operands[1] == spirv::built_in_decoration &&
             instruction.operands[2] == spirv::group_count_built_in;
    });
    if (declared != head.end()) {
      group_count_ = declared->operands[0];
      vector_ = definitions_.at(definitions_.at(group_count_).operands[0]).operands[2];
      integer_ = definitions_.at(vector_).operands[1];
    } else {
      integer_ = editor_.unique_type(Op::type_int, {32, 0});
      vector_ = editor_.unique_type(Op::type_vector, {integer_, 3});
      const Id pointer = editor_.new_type(Op::type_pointer, {spirv::input_class, vector_});
      group_count_ = editor_.new_global(Op::variable, pointer, {spirv::input_class});
    }

    for (const spirv::Instruction& instruction : head) {
      spirv::Words operands(instruction.operands.begin(), instruction.operands.end());
      constexpr std::size_t first_listed = 4;  // After the model, the function and "main".
      if (spirv::is_compute_main(instruction) &&
          std::ranges::count(instruction.operands.subspan(first_listed), group_count_) == 0) {
        operands.push_back(group_count_);
      }
      editor_.head.add(instruction.op, operands);
    }
    if (declared == head.end()) {
      editor_.head.add(Op::decorate, {group_count_, spirv::built_in_decoration, spirv::group_count_built_in});
    }
  }

  void write_code(const spirv::Instruction& instruction) {
    const auto& [op, operands] = instruction;
    const bool from_uniform = operands.size() >= 3 && uniforms_.contains(operands[2]);
    if (from_uniform && (op == Op::access_chain || op == Op::in_bounds_access_chain || op == Op::copy_object)) {
      uniforms_.insert(operands[1]);
    }
    if (!from_uniform || op != Op::load) return editor_.code.add(instruction);

    const Id type = operands[0];
    const Id counts = editor_.new_value(Op::load, vector_, {group_count_});
    const Id across = editor_.new_value(Op::composite_extract, integer_, {counts, 0});
    const Id always = editor_.new_value(Op::not_equal, bool_, {across, zero(integer_)});
    const Id loaded = editor_.new_value(Op::load, type, {operands[2]});
    editor_.code.add(Op::copy_object, {type, operands[1], hidden(type, loaded, always)});
  }

  /// Addresses and other values that are not 32-bit numbers are never built in, and stay as they are.
  Id hidden(Id type, Id value, Id always) {
    const auto found = definitions_.find(type);
    if (found == definitions_.end()) return value;
    const auto& [op, operands] = found->second;
    if ((op == Op::type_int || op == Op::type_float) && operands[1] == 32) {
      return editor_.new_value(Op::select, type, {always, value, zero(type)});
    }
    const std::uint32_t parts = part_count(found->second);
    for (std::uint32_t index = 0; index < parts; ++index) {
      const Id part_type = operands[op == Op::type_struct ? 1 + index : 1];
      const Id part = editor_.new_value(Op::composite_extract, part_type, {value, index});
      value = editor_.new_value(Op::composite_insert, type, {hidden(part_type, part, always), value, index});
    }
    return value;
  }

  [[nodiscard]] std::uint32_t part_count(const spirv::Instruction& type) const {
    if (type.op == Op::type_struct) return static_cast<std::uint32_t>(type.operands.size() - 1);
    if (type.op == Op::type_vector || type.op == Op::type_matrix) return type.operands[2];
    if (type.op != Op::type_array) return 0;
    const auto length = definitions_.find(type.operands[2]);
    return length != definitions_.end() ? length->second.operands[2] : 0;
  }

  Id zero(Id type) {
    const auto [found, is_new] = zeros_.try_emplace(type);
    if (is_new) found->second = editor_.new_global(Op::constant_null, type, {});
    return found->second;
  }

  spirv::Editor& editor_;
  std::unordered_map<Id, spirv::Instruction> definitions_;  // Of types, constants and variables.
  std::unordered_set<Id> uniforms_;                         // Pointers into push constants and uniform buffers.
  std::unordered_map<Id, Id> zeros_;                        // By type.
  Id bool_;
  Id integer_ = 0;
  Id vector_ = 0;
  Id group_count_ = 0;
};

}  // namespace

std::vector<std::uint32_t> hide_uniforms(std::span<const std::uint32_t> words,
                                         std::span<const spirv::Instruction> instructions) {
  spirv::Editor editor(words, instructions);
  const UniformHider written(editor);
  return editor.module();
}

}  // namespace throng::detail
