#pragma once

#include "shader/spirv/module.hpp"

// The rewrites that `post_process` applies to a compiled shader. Each has a source file of its own.
namespace throng::detail::spirv_passes {

/// Adds the bounds checks that `ShaderSource::check_indices` describes, to glslang's output before it is optimised.
/// False if the shader lacks `throng_checked_index`.
[[nodiscard]] bool check_indices(Module& module);

/// Makes loops end once a check has failed, since a search that goes on with zeros for what it could not read may never
/// end. It applies to the functions that follow the shader's `bool throng_has_failed()`, in glslang's output before it
/// is optimised. It does nothing if there is no such function, or if one of those has a barrier.
void leave_loops_after_failure(Module& module);

/// Decorates float arithmetic as `ShaderSource::precise_floats` describes, in glslang's output before it is optimised.
void make_floats_precise(Module& module);

/// Lowers the alignment of some stores to what scalar layout guarantees, in glslang's output before it is optimised.
/// glslang stores a struct that holds a `bool` member by member, and gives each member's offset as its alignment: zero
/// for the first, and too much for others.
void correct_store_alignments(Module& module);

/// Turns each load of a push constant by a run-time index into a choice among loads by constant indices. Vulkan
/// requires such an index to be the same in all invocations, and the optimiser breaks that rule when it removes a local
/// copy.
void select_push_constants(Module& module);

/// Gives local and shared variables types with no explicit layout. glslang gives such an array the type of an equal
/// array in a buffer, stride included, which Vulkan forbids (VUID-StandaloneSpirv-None-10684).
void remove_local_layouts(Module& module);

}  // namespace throng::detail::spirv_passes
