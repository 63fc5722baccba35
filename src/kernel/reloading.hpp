#pragma once

#include "throng/kernel/detail/definition.hpp"

#include "kernel/ir/encoding.hpp"

// Compiles a kernel header again while the program runs.
namespace throng::detail::kernel {

/// Whether any of a header's files differs from what it was at the build, or at `latest` if that is given.
[[nodiscard]] bool has_changed(const Module& module, const ir::CompiledHeader* latest);

/// Runs `throng-embed`, from where it was at the build or else from `PATH`. Throws its errors.
[[nodiscard]] ir::CompiledHeader compile_again(const Module& module);

/// The kernel of that name. Throws if it is gone, or disagrees with the program about what they share.
[[nodiscard]] const ir::CompiledKernel& replacement_for(const ir::CompiledKernel& built,
                                                        const ir::CompiledHeader& reloaded, const Module& module);

}  // namespace throng::detail::kernel
