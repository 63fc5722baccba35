#include "mirror/transfers.hpp"

#include "core/containers.hpp"
#include "core/fail.hpp"
#include "mirror/mirror.hpp"

namespace throng::detail {

Transfers& Transfers::of(Gpu& gpu) {
  if (!gpu.client) gpu.client = std::make_unique<Transfers>(gpu);
  return static_cast<Transfers&>(*gpu.client);
}

Transfers::Transfers(Gpu& owner)
    : gpu(owner),
      scatter(gpu),
      byte_scatter(gpu),
      gather(gpu),
      uploader(gpu, scatter, byte_scatter),
      mover(gpu, scatter, byte_scatter),
      readback(gpu, gather),
      download_(gpu, gather) {}

void Transfers::add_mirror(Mirror& mirror) {
  reserve_more(waiting_, mirrors_.size() + 1);
  reserve_more(flushing_, mirrors_.size() + 1);
  reserve_more(uses_, mirrors_.size() + 1);
  mirrors_.emplace(&mirror.resource_, &mirror);
}

void Transfers::remove_mirror(Mirror& mirror) noexcept {
  if (mirror.resource_.needs_flush) std::erase(waiting_, &mirror);
  mirrors_.erase(&mirror.resource_);
}

Mirror* Transfers::two_sided_mirror_of(const Use& use) const noexcept {
  const auto found = mirrors_.find(use.resource);
  return found != mirrors_.end() && found->second->options_.cpu_copy ? found->second : nullptr;
}

void Transfers::deliver() noexcept {
  readback.deliver();
  for (Recipient* recipient : recipients) recipient->receive();
}

void Transfers::flush(std::span<const Use> uses) {
  flush_where([uses](const Mirror& mirror) { return std::ranges::count(uses, &mirror.resource_, &Use::resource) > 0; });
}

void Transfers::flush_all() {
  flush_where([](const Mirror& mirror) { return mirror.options_.flush_every_frame; });
}

void Transfers::flush_where(FunctionRef<bool(const Mirror&)> wanted) {
  mover.replay();
  flushing_.clear();
  uses_.clear();
  for (Mirror* mirror : waiting_) {
    if (!wanted(*mirror)) continue;
    mirror->remove_vacant_pages();
    flushing_.push_back(mirror);
    uses_.push_back(mirror->use(Access::write));
  }
  if (flushing_.empty()) return;
  TraceSpan span(gpu.tracer, TraceKind::transfer, "upload");
  const std::uint64_t before = gpu.statistics.bytes_uploaded;

  // Marks are cleared only when all has been recorded. After a failure the next flush sends the same words again,
  // which is harmless, since no command can have used these mirrors in between.
  uploader.begin(uses_);
  for (Mirror* mirror : flushing_) mirror->upload(uploader);
  uploader.finish();
  span.set_bytes(gpu.statistics.bytes_uploaded - before);
  for (Mirror* mirror : flushing_) mirror->clear_changes();
  std::erase_if(waiting_, [](const Mirror* mirror) { return !mirror->resource_.needs_flush; });
}

Download& Transfers::start_download() noexcept {
  download_.clear();
  return download_;
}

void Transfers::finish_download(std::string_view source) {
  TraceSpan span(gpu.tracer, TraceKind::transfer, "read back");
  span.set_bytes(download_.size());
  download_.record();
  gpu.wait_for_values(download_.ticket());
  if (download_.arrived()) return;
  download_.abandon();
  fail(ErrorCode::device_lost, "cannot read {}: the device finished without writing the answer", source);
}

RowSource::RowSource(Gpu& gpu, std::uint32_t row_bytes)
    : readback_(Transfers::of(gpu).readback), row_bytes_(row_bytes) {}

RowSource::~RowSource() { readback_.drop_requests_to(*this); }

}  // namespace throng::detail
