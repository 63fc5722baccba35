#pragma once

#include "kernel/dispatch/recording.hpp"
#include "kernel/runtime.hpp"

namespace throng::detail::kernel {

/// A kernel with its arguments: the body and the driver of one system.
class Launch final : public ecs::SystemDriver {
 public:
  Launch(Runtime& runtime, KnownKernel& known);

  /// For a system that is added.
  static void add(Runtime& runtime, KnownKernel& known, std::string_view name, Side side, const void* const* arguments,
                  const KernelOptions& options);
  /// For one that is not. Its own system is kept from run to run, and with it the order of its rows.
  void run(Side side, const void* const* arguments, const KernelOptions& options);

  void find_views(std::uint32_t task, void** views) const noexcept;

  void record(ecs::WorldState& world, ecs::System& system) override;
  void prepare(ecs::WorldState& world, ecs::System& system) override;
  void finish(ecs::WorldState& world, ecs::System& system) override;

 private:
  /// Checks and keeps what the caller gave, and compiles for the GPU.
  void take(Side side, const void* const* arguments, const KernelOptions& options);
  void check_aliases() const;
  [[nodiscard]] Pass pass_of(ecs::System& system) const noexcept;
  [[nodiscard]] ecs::Signature signature(Side side) noexcept;
  [[nodiscard]] ecs::Closure<ecs::Batch> body(ecs::Closure<ecs::Batch>::Release release) noexcept;

  Runtime& runtime_;
  KnownKernel& known_;
  std::shared_ptr<const GlslText> glsl_;  // Keeps `known_` from being forgotten.
  Inputs inputs_;
  Recording recording_;
  std::uint32_t latency_ = 0;
  ecs::System own_system_;
  std::optional<Filter> own_filter_;
};

}  // namespace throng::detail::kernel
