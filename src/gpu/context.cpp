#include "throng/gpu/context.hpp"

#include "gpu/gpu.hpp"

namespace throng {

detail::Gpu& detail::gpu_of(Context& context) noexcept { return *context.gpu_; }

Context::Context(const ContextOptions& options) : gpu_(std::make_unique<detail::Gpu>(options)) {}

Result<std::unique_ptr<Context>> Context::try_create(const ContextOptions& options) {
  return detail::attempt([&] { return std::make_unique<Context>(options); });
}

Context::~Context() = default;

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
