#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "kernel/device/run_backup.hpp"
#include "kernel/glsl/program.hpp"
#include "kernel/language/text/sources.hpp"

namespace throng::detail::kernel {

class Launch;

/// All that one world keeps of one kernel.
struct KnownKernel {
  AnyKernel kernel;
  std::optional<Program> program;  ///< From its first use on the GPU.
  std::unique_ptr<Launch> direct;  ///< The system that `World::run` uses.
};

/// The kernels that one program or plugin has used in one world, with their shaders and shared scratch memory. It is
/// destroyed with the world, or when that code is unloaded.
class Runtime {
 public:
  [[nodiscard]] static Runtime& of(ecs::WorldAccess& world, ecs::Library& library);
  explicit Runtime(ecs::WorldAccess& owner);
  ~Runtime();

  /// Throws if the world has none.
  [[nodiscard]] Context& context() const;

  [[nodiscard]] KnownKernel& know(const AnyKernel& kernel);
  /// Compiled if need be.
  Program& program_of(KnownKernel& known);
  /// Compiles the kernels whose files have changed, and returns how many. If one fails, none is replaced.
  std::uint32_t reload();

  ecs::WorldAccess& world;
  RunBackup backup;

 private:
  // By module and name, or by GLSL text. The caller's `Kernel` may be a copy that is soon gone.
  std::map<std::pair<const void*, std::string_view>, KnownKernel> kernels_;
  std::map<const Module*, Sources> reloaded_;
};

}  // namespace throng::detail::kernel
