#pragma once

#include <memory>
#include <string>
#include <vector>

#include "throng/kernel/launch.hpp"

namespace throng {

struct GlslKernelOptions {
  std::string name;
  /// What the body calls the parameters, in their order. Filters have no name.
  std::vector<std::string> parameters;
  /// What stands before the body: functions, constants, shared memory.
  std::string declarations;
  /// Statements. Every invocation of a workgroup runs them, so they can use barriers. Where `throng_active` is false
  /// there is no row: its values are undefined, and what it writes or sends through the parameters is dropped.
  std::string body;
  /// The components that its commands name.
  std::vector<ComponentId> components;
};

/// Stands for a value that the caller gives, among the parameters of a `GlslKernel`.
template <class T>
using GlslParam = detail::kernel::Given<T>;

namespace detail::kernel {

struct GlslText : GlslKernelOptions {};

}  // namespace detail::kernel

/// A kernel written in GLSL, for what needs shared memory or barriers. It runs only `on_gpu`. `Ps` are the parameters
/// of any other kernel, and docs/kernels.md gives their accessors. Copies share one shader.
template <class... Ps>
class GlslKernel {
 public:
  using is_kernel = void;  // NOLINT(readability-identifier-naming)

  explicit GlslKernel(GlslKernelOptions options)
      : text_(std::make_shared<const detail::kernel::GlslText>(detail::kernel::GlslText{std::move(options)})) {}

  template <class... Arguments>
  friend void launch_kernel(const GlslKernel& which, AnyWorld& world, std::optional<std::string_view> name, Side side,
                            Arguments&&... arguments) {
    detail::kernel::Launcher<detail::kernel::Takes<Ps>...>::start(world, {.glsl = which.text_}, name, side,
                                                                  std::forward<Arguments>(arguments)...);
  }

 private:
  std::shared_ptr<const detail::kernel::GlslText> text_;
};

}  // namespace throng
