#include "throng/gpu/context.hpp"

#include "gpu/gpu.hpp"

namespace throng {
namespace {

void destroy_gpu(detail::Gpu* gpu) noexcept {
  if (!detail::ExitWatch::process_is_exiting() || gpu->device.is_adopted()) {
    delete gpu;
    return;
  }
  // The driver may be gone, so the device is left to the operating system.
  gpu->queue.drain();
  gpu->drop_callbacks();
  gpu->options.executor.reset();
}

}  // namespace

detail::Gpu& detail::gpu_of(Context& context) noexcept { return *context.gpu_; }

std::shared_ptr<Context> detail::share(Context& context) noexcept {
  Gpu& gpu = gpu_of(context);
  return {gpu.weak_from_this().lock(), &gpu.context};
}

Context::Context(const ContextOptions& options) : gpu_(new detail::Gpu(options), destroy_gpu) {}

Context::Context(detail::Gpu& gpu, std::nullptr_t) noexcept : gpu_(std::shared_ptr<void>(), &gpu) {}

Result<std::unique_ptr<Context>> Context::try_create(const ContextOptions& options) {
  return detail::attempt([&] { return std::make_unique<Context>(options); });
}

Context::~Context() {
  if (gpu_.use_count() > 1) gpu_->outlive_context();
}

void Context::begin_frame() { gpu_->begin_frame(); }
void Context::end_frame() { gpu_->end_frame(); }
void Context::wait() { gpu_->wait(); }

Result<> Context::try_begin_frame() {
  return detail::attempt([this] { begin_frame(); });
}
Result<> Context::try_end_frame() {
  return detail::attempt([this] { end_frame(); });
}
Result<> Context::try_wait() {
  return detail::attempt([this] { wait(); });
}

const DeviceInfo& Context::device() const noexcept { return gpu_->device.adapter.info; }
const Statistics& Context::statistics() const noexcept { return gpu_->statistics; }
const Statistics& Context::frame_statistics() const noexcept { return gpu_->frame_statistics; }
MemoryUse Context::memory() const noexcept { return gpu_->allocator.use(); }

void Context::set_pass_timing(bool on) { gpu_->commands.set_pass_timing(on); }
std::span<const PassTime> Context::pass_times() const noexcept { return gpu_->commands.pass_times(); }

}  // namespace throng
