#include "gpu/spirv/loop_probe.hpp"

#include <cstddef>

#include "gpu/spirv/editor.hpp"

namespace throng::detail {
namespace {

using spirv::Instruction;
using spirv::Op;

/// Carries out `add_loop_probe`: its constructor writes a new entry point, which calls the old one and then the probe.
class ProbeWriter {
 public:
  /// `main` is the shader's `OpFunction`.
  ProbeWriter(spirv::Editor& editor, const Instruction& main)
      : editor_(editor),
        old_entry_(main.operands[1]),
        entry_(editor.new_id()),
        uint_(editor.unique_type(Op::type_int, {32, 0})),
        uvec2_(editor.unique_type(Op::type_vector, {uint_, 2})),
        block_(editor.new_type(Op::type_struct, {uvec2_, uint_, uint_})),
        arguments_(editor.new_global(Op::variable, pointer_to(spirv::uniform_class, block_), {spirv::uniform_class})) {
    editor.write_head_for(main, entry_, {&arguments_, editor.version() >= spirv::version_1_4 ? 1u : 0u});
    decorate_arguments();
    for (const Instruction& instruction : editor.old_code()) editor.code.add(instruction);
    write_entry(main.operands[0], main.operands[3]);
  }

 private:
  // Enumerants of the SPIR-V specification.
  static constexpr std::uint32_t binding_decoration = 33;
  static constexpr std::uint32_t set_decoration = 34;

  void decorate_arguments() {
    using spirv::offset_decoration;
    spirv::Section& head = editor_.head;
    head.add(Op::decorate, {block_, spirv::block_decoration});
    head.add(Op::member_decorate, {block_, 0, offset_decoration, offsetof(LoopProbeArguments, report_to)});
    head.add(Op::member_decorate, {block_, 1, offset_decoration, offsetof(LoopProbeArguments, report)});
    head.add(Op::member_decorate, {block_, 2, offset_decoration, offsetof(LoopProbeArguments, trips)});
    head.add(Op::decorate, {arguments_, set_decoration, 0});
    head.add(Op::decorate, {arguments_, binding_decoration, 0});
  }

  std::uint32_t constant(std::uint32_t number) { return editor_.new_global(Op::constant, uint_, {number}); }
  std::uint32_t pointer_to(std::uint32_t storage, std::uint32_t type) {
    return editor_.new_type(Op::type_pointer, {storage, type});
  }

  std::uint32_t argument(std::uint32_t member, std::uint32_t type) {
    const std::uint32_t pointer = pointer_to(spirv::uniform_class, type);
    const std::uint32_t place = editor_.new_value(Op::access_chain, pointer, {arguments_, constant(member)});
    return editor_.new_value(Op::load, type, {place});
  }

  /// main(); uint done = 0; do ++done; while (done < trips); if (done != trips) *report_to = report;
  void write_entry(std::uint32_t void_type, std::uint32_t function_type) {
    spirv::Section& code = editor_.code;
    const std::uint32_t bool_type = editor_.unique_type(Op::type_bool, {});
    const std::uint32_t start = editor_.new_id();
    const std::uint32_t loop = editor_.new_id();
    const std::uint32_t after_loop = editor_.new_id();
    const std::uint32_t report = editor_.new_id();
    const std::uint32_t end = editor_.new_id();
    const std::uint32_t done = editor_.new_id();

    code.add(Op::function, {void_type, entry_, 0, function_type});
    code.add(Op::label, {start});
    editor_.new_value(Op::function_call, void_type, {old_entry_});
    const std::uint32_t trips = argument(2, uint_);
    code.add(Op::branch, {loop});

    code.add(Op::label, {loop});
    const std::uint32_t before = editor_.new_value(Op::phi, uint_, {constant(0), start, done, loop});
    code.add(Op::add, {uint_, done, before, constant(1)});
    const std::uint32_t goes_on = editor_.new_value(Op::less_than, bool_type, {done, trips});
    code.add(Op::loop_merge, {after_loop, loop, 0});
    code.add(Op::branch_conditional, {goes_on, loop, after_loop});

    code.add(Op::label, {after_loop});
    const std::uint32_t ran_short = editor_.new_value(Op::not_equal, bool_type, {done, trips});
    code.add(Op::selection_merge, {end, 0});
    code.add(Op::branch_conditional, {ran_short, report, end});

    code.add(Op::label, {report});
    const std::uint32_t pointer = pointer_to(spirv::address_class, uint_);
    const std::uint32_t target = editor_.new_value(Op::bitcast, pointer, {argument(0, uvec2_)});
    code.add(Op::store, {target, argument(1, uint_), spirv::aligned_access, 4});
    code.add(Op::branch, {end});

    code.add(Op::label, {end});
    code.add({Op::return_void, {}});
    code.add({Op::function_end, {}});
  }

  spirv::Editor& editor_;
  std::uint32_t old_entry_;
  std::uint32_t entry_;
  std::uint32_t uint_;
  std::uint32_t uvec2_;
  std::uint32_t block_;
  std::uint32_t arguments_;
};

}  // namespace

std::vector<std::uint32_t> add_loop_probe(std::span<const std::uint32_t> words,
                                          std::span<const spirv::Instruction> instructions) {
  const Instruction* const main = spirv::find_main(instructions);
  if (main == nullptr) return {};
  spirv::Editor editor(words, instructions);
  const ProbeWriter written(editor, *main);
  return editor.module();
}

}  // namespace throng::detail
