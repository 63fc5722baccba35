#include "kernel/runtime.hpp"

#include "throng/kernel/reload.hpp"

#include "core/fail.hpp"
#include "gpu/gpu.hpp"
#include "kernel/launch.hpp"

namespace throng::detail::kernel {

Runtime& Runtime::of(ecs::WorldAccess& world, ecs::Library& library) {
  for (const auto& extension : world.extensions()) {
    if (extension.library() == &library) return *static_cast<Runtime*>(extension.object());
  }
  auto* runtime = new Runtime(world);
  world.add_extension(
      {runtime, nullptr, [](void* object) noexcept { delete static_cast<Runtime*>(object); }, &library});
  return *runtime;
}

Runtime::Runtime(ecs::WorldAccess& owner) : world(owner) {}

Runtime::~Runtime() = default;

Context& Runtime::context() const {
  if (!world.coherence)
    fail(ErrorCode::invalid_state, "it is to run on the GPU, and its world has no context; make it with World{{gpu}}");
  return world.coherence->context();
}

KnownKernel& Runtime::know(const AnyKernel& kernel) {
  const std::pair key(kernel.glsl ? static_cast<const void*>(kernel.glsl.get()) : kernel.definition.module,
                      kernel.definition.name);
  if (const auto known = kernels_.find(key); known != kernels_.end()) return known->second;
  // GLSL that nothing else holds can never run again.
  if (world.activity.running == 0)
    std::erase_if(kernels_, [](const auto& entry) { return entry.second.kernel.glsl.use_count() == 1; });
  return kernels_.try_emplace(key, KnownKernel{kernel}).first->second;
}

Program& Runtime::program_of(KnownKernel& known) {
  if (known.program) return *known.program;
  gpu_of(context()).queue.throw_if_lost();
  std::span<const SourceFile> files;
  if (const Module* module = known.kernel.definition.module) {
    const auto newer = reloaded_.find(module);
    files = newer != reloaded_.end() ? newer->second.files() : module->files;
  }
  return known.program.emplace(Program::compile(world, context(), known.kernel, files));
}

std::uint32_t Runtime::reload() {
  const auto same = [](const SourceFile& a, const SourceFile& b) { return a.path == b.path && a.text == b.text; };
  std::map<const Module*, Sources> fresh;
  std::vector<std::pair<KnownKernel*, Program>> compiled;
  for (auto& [key, known] : kernels_) {
    if (!known.program || known.kernel.glsl) continue;
    const Module* module = known.kernel.definition.module;
    const auto older = reloaded_.find(module);
    const std::span<const SourceFile> files = fresh.try_emplace(module, *module).first->second.files();
    if (std::ranges::equal(files, older != reloaded_.end() ? older->second.files() : module->files, same)) continue;
    compiled.emplace_back(&known, Program::compile(world, context(), known.kernel, files));
  }
  for (auto& [known, program] : compiled) known->program = std::move(program);
  fresh.merge(reloaded_);
  reloaded_.swap(fresh);
  return static_cast<std::uint32_t>(compiled.size());
}

}  // namespace throng::detail::kernel

namespace throng {

std::uint32_t reload_kernels(AnyWorld& world) {
  detail::ecs::WorldAccess& state = detail::ecs::access_of(world);
  state.activity.require_idle("reload kernels");
  std::uint32_t count = 0;
  for (const auto& extension : state.extensions())
    count += static_cast<detail::kernel::Runtime*>(extension.object())->reload();
  return count;
}

Result<std::uint32_t> try_reload_kernels(AnyWorld& world) {
  return detail::attempt([&] { return reload_kernels(world); });
}

}  // namespace throng
