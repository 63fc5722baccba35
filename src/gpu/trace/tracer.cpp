#include "gpu/trace/tracer.hpp"

#include "core/fail.hpp"
#include "gpu/trace/trace_file.hpp"

namespace throng::detail {

Tracer::Tracer(Gpu* owner) noexcept : gpu_(owner) {}
Tracer::~Tracer() = default;

void Tracer::start(const std::filesystem::path& file) {
  const std::scoped_lock lock(mutex_);
  if (file_) {
    fail(ErrorCode::invalid_state, "cannot trace to {}: {} is still being written; finish that trace first",
         file.string(), file_->path());
  }
  file_ = std::make_unique<TraceFile>(file);
  on_ = true;
}

void Tracer::stop() {
  const std::scoped_lock lock(mutex_);
  on_ = false;
  if (const std::unique_ptr<TraceFile> file = std::move(file_)) file->close();
}

void Tracer::report(const TraceEvent& event) noexcept {
  const std::scoped_lock lock(mutex_);
  if (file_) file_->write(event);
}

void Tracer::plot(std::string_view name, std::uint64_t value) noexcept {
  const std::scoped_lock lock(mutex_);
  if (file_) file_->plot(name, value);
}

}  // namespace throng::detail
