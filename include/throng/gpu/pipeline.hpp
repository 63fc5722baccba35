#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "throng/core/bytes.hpp"
#include "throng/gpu/use.hpp"

namespace throng {

class Context;

namespace detail {
struct PipelineState;
}

/// The shader that a `Pipeline` is made from.
struct PipelineOptions {
  std::string name = "pipeline";  ///< What errors and debuggers call it.
  /// A compute shader with no descriptors, whose entry point is `main`.
  std::span<const std::uint32_t> spirv{};
  /// Specialisation constants 0, 1, 2 and so on.
  std::span<const std::uint32_t> constants{};
};

/// One run of a `Pipeline`: its size, its push constants and the memory that it uses.
struct Dispatch {
  static constexpr std::size_t max_push_bytes = 128;

  /// The number of workgroups. More than 65,535 are laid out in two dimensions, and a few extra ones may then run. Such
  /// a shader takes its workgroup's number from `throng_group()`, in throng/gpu/gpu.glsl, and checks it against the
  /// count.
  std::uint32_t groups = 0;
  std::span<const std::byte> push{};
  /// Everything that the shader reaches by address.
  std::span<const Use> uses{};
  /// What errors, debuggers, `Context::pass_times` and traces call it. By default, the pipeline's name.
  std::string_view label{};
  /// If not null, the device reads the workgroups along x, y and z from three words here, which `uses` must cover.
  /// `groups` is then the most that they can come to.
  DeviceAddress groups_at = 0;
};

/// A compute shader, ready to run. Where the driver cuts a long loop short, as lavapipe does, the next wait throws.
class Pipeline {
 public:
  Pipeline(Context& context, const PipelineOptions& options);
  explicit Pipeline(std::unique_ptr<detail::PipelineState> state) noexcept;
  Pipeline(Pipeline&&) noexcept;
  Pipeline& operator=(Pipeline&&) noexcept;
  /// Dispatches that were issued still run.
  ~Pipeline();

  /// Records a dispatch that sees every write and dispatch issued before it, and none issued after.
  void dispatch(const Dispatch& dispatch) const;

 private:
  std::unique_ptr<detail::PipelineState> state_;
};

}  // namespace throng
