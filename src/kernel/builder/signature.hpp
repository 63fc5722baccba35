#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "throng/kernel/detail/takes.hpp"
#include "throng/kernel/signature.hpp"

#include "ecs/extension/world_access.hpp"

namespace throng::detail::kernel {

[[nodiscard]] std::string_view name_of(ParameterKind kind);
[[nodiscard]] bool is_filter(ParameterKind kind);
[[nodiscard]] bool takes_argument(ParameterKind kind);
/// Numbers, vectors and arrays are not, since they have no names of their own.
[[nodiscard]] bool can_be_component(const KernelType& type);

/// Why a kernel cannot take the parameter after the others. Empty if it can.
[[nodiscard]] std::string fault_in(const KernelParameter& parameter, const KernelSignature& others);

/// The type's component, registered if this is its first use.
[[nodiscard]] ecs::ComponentState& intern(ecs::WorldAccess& world, const KernelType& type);

/// A signature in one world: what the templates of launch.hpp make of a C++ kernel's parameters.
struct BoundSignature {
  /// The signature must outlive this.
  BoundSignature(ecs::WorldAccess& world, const KernelSignature& signature);

  std::vector<Description> descriptions;
  std::vector<ecs::Term> terms;
  bool once = true;
};

}  // namespace throng::detail::kernel
