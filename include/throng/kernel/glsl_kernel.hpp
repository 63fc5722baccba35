#pragma once

#include <memory>
#include <string>
#include <vector>

#include "throng/kernel/detail/launch.hpp"

namespace throng {

/// The text of a `GlslKernel`, and the names that it uses.
struct GlslKernelOptions {
  std::string name{};
  /// What the body calls the parameters, in their order. Filters have no name.
  std::vector<std::string> parameters{};
  /// What stands before the body: functions, constants, shared memory.
  std::string helpers{};
  /// Statements. Every invocation of a workgroup runs them, so they can use barriers. Where `throng_active` is false
  /// there is no row: its values are undefined, and what it writes or sends through the parameters is dropped.
  std::string body{};
  /// The components that its commands name.
  std::vector<ComponentId> components{};
};

/// Stands for a value that the caller gives, among the parameters of a `GlslKernel`.
template <class T>
using GlslParam = detail::kernel::Given<T>;

namespace detail::kernel {

/// The options under a name that launch.hpp can declare.
struct GlslText : GlslKernelOptions {};

/// What `World::run` and `World::add_system` see of a `GlslKernel`.
template <class... Ps>
struct GlslDefinition {
  using is_kernel = void;  // NOLINT(readability-identifier-naming)

  std::shared_ptr<const GlslText> text;
};

template <class... Ps, class... Arguments>
void launch_kernel(const GlslDefinition<Ps...>& which, AnyWorld& world, std::optional<std::string_view> name, Side side,
                   Arguments&&... arguments) {
  Launcher<Takes<Ps>...>::start(world, {.glsl = which.text}, name, side, std::forward<Arguments>(arguments)...);
}

}  // namespace detail::kernel

/// A kernel written in GLSL, for what needs shared memory or barriers. It runs only `on_gpu`. `Ps` are the parameters
/// of any other kernel, and docs/kernels.md gives their accessors. Copies share one shader.
template <class... Ps>
class GlslKernel : public detail::kernel::GlslDefinition<Ps...> {
 public:
  explicit GlslKernel(GlslKernelOptions options)
      : GlslKernel::GlslDefinition{
            std::make_shared<const detail::kernel::GlslText>(detail::kernel::GlslText{std::move(options)})} {}
};

}  // namespace throng
