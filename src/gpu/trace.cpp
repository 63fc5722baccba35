#include "throng/gpu/trace.hpp"

#include <utility>

#include "gpu/gpu.hpp"

namespace throng {

detail::Tracer& detail::tracer_of(Context& context, TracerTag /*tag*/) noexcept { return gpu_of(context).tracer; }

void Trace::start(const std::filesystem::path& file) {
  if (detail::Gpu* gpu = tracer_->gpu()) {
    context_ = detail::share(gpu->context);
    // A submission to an idle device starts at once, which is what ties the two clocks together.
    gpu->commands.wait(gpu->queue.submitted());
    if (gpu->device.adapter.timestamp_bits > 0) gpu->commands.make_timer();
  }
  tracer_->start(file);
}

Trace::~Trace() {
  (void)detail::attempt([this] { finish(); });
}

void Trace::finish() {
  if (tracer_ == nullptr) return;
  // After device loss the file is still worth having.
  if (detail::Gpu* gpu = tracer_->gpu()) (void)detail::attempt([gpu] { gpu->commands.wait(gpu->queue.submitted()); });
  std::exchange(tracer_, nullptr)->stop();
}

}  // namespace throng
