#pragma once

#include "shader/spirv/module.hpp"

namespace throng::detail::spirv_passes {

/// Does what `ShaderSource::check_indices` says. It takes glslang's own output, before any optimiser. False if the
/// shader lacks the function.
[[nodiscard]] bool check_indices(Module& module);

/// A search that goes on after a failed check, with zeros for what it could not read, may never end. This makes each
/// loop in the functions that follow the shader's `bool throng_has_failed()` end once that is true. It does nothing if
/// there is no such function, or one of those has a barrier. It takes glslang's own output.
void leave_loops_after_failure(Module& module);

/// glslang stores a struct that holds a `bool` member by member, and claims each member's offset as its alignment: zero
/// for the first, and too much for others. This claims only what scalar layout gives. It takes glslang's own output.
void correct_store_alignments(Module& module);

/// Push constants may be indexed only by a value that is the same in all invocations, and an optimiser that removes a
/// local copy breaks that rule for us. This turns each load by a run-time index into a choice among loads by constants.
void select_push_constants(Module& module);

/// glslang gives a local or shared array the type of a buffer's equal array, stride and all, which Vulkan forbids
/// (VUID-StandaloneSpirv-None-10684). This gives such variables types with no layout.
void remove_local_layouts(Module& module);

}  // namespace throng::detail::spirv_passes
