#pragma once

#include <memory>
#include <string>
#include <vector>

#include "throng/kernel/detail/launch.hpp"

#include "kernel/glsl/shader_writer.hpp"

namespace throng::detail::kernel {

/// A kernel's parameters in one world.
struct Inputs {
  Inputs(ecs::WorldState& world, const AnyKernel& kernel);

  Needs needs;
  std::vector<std::unique_ptr<Input>> by_parameter;  ///< Null for a filter.
  std::vector<Input*> present;
};

/// A kernel compiled for one world. All of its systems there share it.
struct Program {
  /// `files` are the text of a single-source kernel: as embedded, or newer.
  [[nodiscard]] static Program compile(ecs::WorldState& world, Context& context, const AnyKernel& kernel,
                                       std::span<const SourceFile> files);

  Pipeline pipeline;
  std::vector<ecs::ComponentState*> record_types;
  /// The most words of commands and events that one row can put out, if that is known.
  std::optional<std::uint64_t> output_bound;
  std::vector<ColumnUse> columns;
  std::vector<FaultSite> faults;
  bool reports_entities = false;
  bool uses_slots = false;
  bool constants_fit_push = true;
  bool pages_fit_push = false;
};

[[nodiscard]] std::string_view name_of(const AnyKernel& kernel) noexcept;

}  // namespace throng::detail::kernel
