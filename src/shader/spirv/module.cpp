#include "shader/spirv/module.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include <spirv-tools/libspirv.h>

#include "core/fail.hpp"

namespace throng::detail::spirv_passes {
namespace {

using spirv::bound_word;
using spirv::header_words;

/// SPIRV-Tools knows which opcodes have a type or a result. Its callback must not throw, so the list is reserved first.
std::vector<spv_parsed_instruction_t> parse_instructions(std::span<const std::uint32_t> words) {
  using List = std::vector<spv_parsed_instruction_t>;
  List list;
  list.reserve(words.size());
  const std::unique_ptr<spv_context_t, void (*)(spv_context)> context(spvContextCreate(SPV_ENV_VULKAN_1_2),
                                                                      spvContextDestroy);
  const auto keep = [](void* target, const spv_parsed_instruction_t* instruction) {
    static_cast<List*>(target)->push_back(*instruction);
    return SPV_SUCCESS;
  };
  if (spvBinaryParse(context.get(), &list, words.data(), words.size(), nullptr, keep, nullptr) != SPV_SUCCESS) {
    fail(ErrorCode::compile_failed, "the shader compiler gave SPIR-V that cannot be read");
  }
  return list;
}

}  // namespace

Module::Module(std::span<const std::uint32_t> words) {
  const auto parsed = parse_instructions(words);
  header_.assign(words.begin(), words.begin() + header_words);
  bound_ = header_[bound_word];
  words = words.subspan(header_words);
  for (const spv_parsed_instruction_t& next : parsed) {
    const auto operands =
        words.first(next.num_words).subspan(1u + (next.type_id != 0 ? 1u : 0u) + (next.result_id != 0 ? 1u : 0u));
    Instruction instruction{Op{next.opcode}, next.type_id, next.result_id, {operands.begin(), operands.end()}};
    if (code_.empty() && instruction.op != Op::function) {
      declare(std::move(instruction));
    } else {
      emit(std::move(instruction));
    }
    words = words.subspan(next.num_words);
  }
}

std::vector<std::uint32_t> Module::words() const {
  std::vector<std::uint32_t> all = header_;
  all[bound_word] = bound_;
  for (const std::vector<Instruction>* list : {&globals_, &code_}) {
    for (const Instruction& instruction : *list) {
      const std::size_t start = all.size();
      all.push_back(static_cast<std::uint32_t>(instruction.op));
      if (instruction.type != 0) all.push_back(instruction.type);
      if (instruction.result != 0) all.push_back(instruction.result);
      all.insert(all.end(), instruction.operands.begin(), instruction.operands.end());
      all[start] |= static_cast<std::uint32_t>(all.size() - start) << 16;
    }
  }
  return all;
}

std::vector<Instruction> Module::take_globals() { return std::exchange(globals_, {}); }
std::vector<Instruction> Module::take_code() { return std::exchange(code_, {}); }

Id Module::declare(Instruction instruction) {
  if (instruction.result != 0) definitions_[instruction.result] = instruction;
  return globals_.emplace_back(std::move(instruction)).result;
}

Id Module::emit(Instruction instruction) {
  if (instruction.result != 0) definitions_[instruction.result] = instruction;
  return code_.emplace_back(std::move(instruction)).result;
}

Id Module::global(Op op, Id type, const std::vector<std::uint32_t>& operands) {
  const auto known = std::ranges::find_if(globals_, [&](const Instruction& other) {
    return other.op == op && other.type == type && other.operands == operands;
  });
  return known != globals_.end() ? known->result : declare({op, type, new_id(), operands});
}

Id Module::find_named(std::string_view name) const {
  for (const Instruction& each : globals_) {
    if (each.op == Op::name && spirv::text_of(std::span(each.operands).subspan(1)) == name) return each.operands[0];
  }
  return 0;
}

Id Module::to_uint(Id value) {
  const Id type = type_of(value);
  if (type == uint_type()) return value;
  return emit(definition(type).operands[0] == 32 ? Op::bitcast : Op::u_convert, uint_type(), {value});
}

Id Module::part_of(Id composite, Id index) const {
  const Instruction& type = definition(composite);
  return type.operands.at(type.op == Op::type_struct ? definition(index).operands.at(0) : 0);
}

std::optional<Id> Module::count_of(Id composite) {
  const Instruction& type = definition(composite);
  if (type.op == Op::type_array) return type.operands[1];
  if (type.op == Op::type_vector || type.op == Op::type_matrix) return uint_constant(type.operands[1]);
  return std::nullopt;
}

}  // namespace throng::detail::spirv_passes
