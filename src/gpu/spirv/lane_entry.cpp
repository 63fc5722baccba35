#include "gpu/spirv/lane_entry.hpp"

#include <algorithm>

#include "gpu/spirv/word_loads.hpp"

namespace throng::detail {
namespace {

/// Carries out `add_lanes`: it writes a new entry point, which fills the words that the old code now reads, and calls
/// the old one.
class LaneWriter {
 public:
  using Id = std::uint32_t;
  using Op = spirv::Op;
  using Instruction = spirv::Instruction;

  explicit LaneWriter(spirv::Editor& editor)
      : editor_(editor),
        words_(editor, word_count),
        uint_(words_.uint_type),
        uvec3_(editor.unique_type(Op::type_vector, {uint_, 3})),
        uvec4_(editor.unique_type(Op::type_vector, {uint_, 4})) {}

  /// `push` is the old block of push constants, if there is one.
  [[nodiscard]] bool write(const Instruction& main, const Instruction* push) {
    if (push != nullptr) words_.redirect(*push, 0);
    const Instruction* const global_id = find_built_in(global_id_built_in);
    if (global_id != nullptr) {
      words_.redirect(*global_id, global_id_word);
      local_id_ = built_in(local_id_built_in);
      group_size_ = find_group_size();
    }
    group_count_ = built_in(spirv::group_count_built_in, group_count_word);
    group_id_ = built_in(group_id_built_in, group_id_word);
    if (!is_possible_ || !words_.write_code()) return false;

    const Id block = editor_.new_type(Op::type_struct, {words_.uvec2_type});
    decorate_block(block);
    const Id pointer = editor_.new_type(Op::type_pointer, {spirv::push_constant_class, block});
    table_ = editor_.new_global(Op::variable, pointer, {spirv::push_constant_class});
    if (editor_.version() >= spirv::version_1_4) listed_.insert(listed_.end(), {table_, words_.array()});
    const Id entry = editor_.new_id();
    write_entry(main, entry);
    editor_.write_head_for(main, entry, listed_);
    for (const auto& [op, operands] : decorations_) editor_.head.add(op, operands);
    return true;
  }

 private:
  /// The types through which an address is read as an array.
  struct ArrayType {
    Id element = 0;
    std::uint32_t stride = 0;
    Id pointer = 0;
    Id element_pointer = 0;
  };

  // Enumerants of the SPIR-V specification.
  static constexpr std::uint32_t group_size_built_in = 25;
  static constexpr std::uint32_t group_id_built_in = 26;
  static constexpr std::uint32_t local_id_built_in = 27;
  static constexpr std::uint32_t global_id_built_in = 28;
  static constexpr std::uint32_t local_size_mode = 17;

  // The push constants are followed by these vectors.
  static constexpr std::uint32_t group_count_word = sizeof(LaneEntry::push) / 4;
  static constexpr std::uint32_t group_id_word = group_count_word + 3;
  static constexpr std::uint32_t global_id_word = group_id_word + 3;
  static constexpr std::uint32_t word_count = global_id_word + 3;

  [[nodiscard]] Id decorated_as(std::uint32_t which) const {
    for (const auto& [op, operands] : editor_.old_head()) {
      if (op == Op::decorate && operands[1] == spirv::built_in_decoration && operands[2] == which) return operands[0];
    }
    return 0;
  }

  [[nodiscard]] const Instruction* find_built_in(std::uint32_t which) const {
    const Id id = decorated_as(which);
    const auto globals = editor_.old_globals();
    const auto found = std::ranges::find_if(
        globals, [id](const Instruction& global) { return global.op == Op::variable && global.operands[1] == id; });
    return found != globals.end() ? &*found : nullptr;
  }

  /// The variable, which is declared if need be. With a `word`, the old code reads it from there.
  Id built_in(std::uint32_t which, std::uint32_t word = 0) {
    if (const Instruction* const known = find_built_in(which)) {
      if (word != 0) words_.redirect(*known, word);
      is_possible_ =
          is_possible_ && std::ranges::any_of(editor_.old_globals(), [&](const Instruction& type) {
            return type.op == Op::type_pointer && type.operands[0] == known->operands[0] && type.operands[2] == uvec3_;
          });
      return listed_.emplace_back(known->operands[1]);
    }
    const Id pointer = editor_.new_type(Op::type_pointer, {spirv::input_class, uvec3_});
    const Id variable = editor_.new_global(Op::variable, pointer, {spirv::input_class});
    decorations_.push_back({Op::decorate, {variable, spirv::built_in_decoration, which}});
    return listed_.emplace_back(variable);
  }

  Id find_group_size() {
    if (const Id size = decorated_as(group_size_built_in); size != 0) return size;
    for (const auto& [op, operands] : editor_.old_head()) {
      if (op != Op::execution_mode || operands[1] != local_size_mode) continue;
      return editor_.new_global(Op::constant_composite, uvec3_,
                                {constant(operands[2]), constant(operands[3]), constant(operands[4])});
    }
    is_possible_ = false;
    return 0;
  }

  void decorate_block(Id block) {
    decorations_.push_back({Op::decorate, {block, spirv::block_decoration}});
    decorations_.push_back({Op::member_decorate, {block, 0, spirv::offset_decoration, 0}});
  }

  ArrayType array_of(Id element, std::uint32_t stride) {
    const Id array = editor_.new_type(Op::type_runtime_array, {element});
    decorations_.push_back({Op::decorate, {array, spirv::array_stride_decoration, stride}});
    const Id block = editor_.new_type(Op::type_struct, {array});
    decorate_block(block);
    return {element, stride, editor_.new_type(Op::type_pointer, {spirv::address_class, block}),
            editor_.new_type(Op::type_pointer, {spirv::address_class, element})};
  }

  Id constant(std::uint32_t number) { return words_.constant(number); }
  Id calculate(Op op, Id a, Id b) { return editor_.new_value(op, uint_, {a, b}); }
  Id part(Id vector, std::uint32_t index) { return editor_.new_value(Op::composite_extract, uint_, {vector, index}); }

  Id load_element(const ArrayType& type, Id address, Id index) {
    const Id array = editor_.new_value(Op::bitcast, type.pointer, {address});
    const Id place = editor_.new_value(Op::access_chain, type.element_pointer, {array, constant(0), index});
    return editor_.new_value(Op::load, type.element, {place, spirv::aligned_access, type.stride});
  }

  /// Stores the entry's push constants, and returns the four words after them.
  Id load_entry(Id lane) {
    const ArrayType quads = array_of(uvec4_, 16);
    const Id pointer = editor_.new_type(Op::type_pointer, {spirv::push_constant_class, words_.uvec2_type});
    const Id table = editor_.new_value(Op::load, words_.uvec2_type,
                                       {editor_.new_value(Op::access_chain, pointer, {table_, constant(0)})});
    const Id first = calculate(Op::multiply, lane, constant(sizeof(LaneEntry) / 16));
    const auto quad = [&](std::uint32_t word) {
      return load_element(quads, table, calculate(Op::add, first, constant(word / 4)));
    };
    for (std::uint32_t word = 0; word < group_count_word; word += 4) {
      const Id loaded = quad(word);
      for (std::uint32_t i = 0; i < 4; ++i) words_.store(word + i, part(loaded, i));
    }
    return quad(offsetof(LaneEntry, groups_at) / 4);
  }

  void store_built_ins(Id group, const std::array<Id, 3>& counts) {
    const Id row = calculate(Op::u_divide, group, counts[0]);
    const std::array ids{calculate(Op::u_modulo, group, counts[0]), calculate(Op::u_modulo, row, counts[1]),
                         calculate(Op::u_divide, row, counts[1])};
    const Id local = local_id_ != 0 ? editor_.new_value(Op::load, uvec3_, {local_id_}) : 0;
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
      words_.store(group_count_word + axis, counts[axis]);
      words_.store(group_id_word + axis, ids[axis]);
      if (local == 0) continue;
      const Id first = calculate(Op::multiply, ids[axis], part(group_size_, axis));
      words_.store(global_id_word + axis, calculate(Op::add, first, part(local, axis)));
    }
  }

  /// Every address that it reads is valid, since lavapipe may make a load before it tests the condition round it.
  void write_entry(const Instruction& main, Id entry) {
    spirv::Section& code = editor_.code;
    const Id void_type = main.operands[0];
    const Id bool_type = editor_.unique_type(Op::type_bool, {});
    code.add(Op::function, {void_type, entry, 0, main.operands[3]});
    code.add(Op::label, {editor_.new_id()});
    const Id id = editor_.new_value(Op::load, uvec3_, {group_id_});
    const Id width = part(editor_.new_value(Op::load, uvec3_, {group_count_}), 0);
    const Id row_start = calculate(Op::multiply, part(id, 1), width);
    const Id group = calculate(Op::add, row_start, part(id, 0));

    const Id addresses = load_entry(part(id, 2));
    const ArrayType words = array_of(uint_, 4);
    const auto word_at = [&](std::uint32_t address, std::uint32_t index) {
      const Id halves = editor_.new_value(Op::composite_construct, words_.uvec2_type,
                                          {part(addresses, address * 2), part(addresses, address * 2 + 1)});
      return load_element(words, halves, constant(index));
    };
    const std::array counts{word_at(0, 0), word_at(0, 1), word_at(0, 2)};
    const Id total = calculate(Op::multiply, calculate(Op::multiply, counts[0], counts[1]), counts[2]);
    const Id runs = editor_.new_value(Op::logical_and, bool_type,
                                      {editor_.new_value(Op::less_than, bool_type, {group, total}),
                                       editor_.new_value(Op::equal, bool_type, {word_at(1, 0), constant(0)})});
    const Id body = editor_.new_id();
    const Id end = editor_.new_id();
    code.add(Op::selection_merge, {end, 0});
    code.add(Op::branch_conditional, {runs, body, end});

    code.add(Op::label, {body});
    store_built_ins(group, counts);
    editor_.new_value(Op::function_call, void_type, {main.operands[1]});
    code.add(Op::branch, {end});

    code.add(Op::label, {end});
    code.add({Op::return_void, {}});
    code.add({Op::function_end, {}});
  }

  spirv::Editor& editor_;
  spirv::WordLoads words_;
  Id uint_;
  Id uvec3_;
  Id uvec4_;
  Id group_count_ = 0;
  Id group_id_ = 0;
  Id local_id_ = 0;  // This and the next, only if the shader reads `gl_GlobalInvocationID`.
  Id group_size_ = 0;
  Id table_ = 0;
  spirv::Words listed_;  // The variables that the new entry point uses.
  std::vector<std::pair<Op, spirv::Words>> decorations_;
  bool is_possible_ = true;
};

}  // namespace

std::vector<std::uint32_t> add_lanes(std::span<const std::uint32_t> words,
                                     std::span<const spirv::Instruction> instructions) {
  const auto is_push = [](const spirv::Instruction& instruction) {
    return instruction.op == spirv::Op::variable && instruction.operands[2] == spirv::push_constant_class;
  };
  const spirv::Instruction* const main = spirv::find_main(instructions);
  if (main == nullptr || std::ranges::count(instructions, spirv::Op::entry_point, &spirv::Instruction::op) != 1 ||
      std::ranges::count_if(instructions, is_push) > 1) {
    return {};
  }
  const auto found = std::ranges::find_if(instructions, is_push);
  const spirv::Instruction* const push = found != instructions.end() ? &*found : nullptr;
  spirv::Editor editor(words, instructions, push != nullptr ? push->operands[1] : 0);
  return LaneWriter(editor).write(*main, push) ? editor.module() : std::vector<std::uint32_t>();
}

}  // namespace throng::detail
