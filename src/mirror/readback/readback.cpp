#include "mirror/readback/readback.hpp"

namespace throng::detail {

Readback::Readback(Gpu& gpu, Gather& gather) : gpu_(gpu) {
  // Besides those in flight: a frame's refused batch, the one that the frame before refused, and the open one.
  const std::size_t count = gpu.options.batches_in_flight + 3;
  for (auto* place : {&in_flight_, &refused_, &settled_, &spare_}) place->reserve(count);
  for (std::size_t i = 0; i < count; ++i)
    spare_.push_back(batches_.emplace_back(std::make_unique<Batch>(gpu, gather)).get());
  open_next();
}

void Readback::open_next() noexcept {
  open_ = spare_.back();
  spare_.pop_back();
  open_->open(++serial_);
}

Batch* Readback::find(std::uint64_t serial) const noexcept {
  const auto found = std::ranges::find(batches_, serial, &Batch::serial);
  return serial != 0 && found != batches_.end() ? found->get() : nullptr;
}

void Readback::close_frame() {
  // With no spare, a failed `end_frame` has already closed a batch; these requests go with the next frame.
  if (open_->empty() || spare_.empty()) return;
  Batch& batch = *open_;
  bool sent = false;
  if (in_flight_.size() < gpu_.options.batches_in_flight) {
    sent = static_cast<bool>(attempt([&] { batch.send(); }));
    // Which batch serves a frame depends on how far the device lags, so all get the room that one has needed.
    (void)attempt([&] {
      for (const auto& other : batches_) other->reserve_like(batch);
    });
  }
  (sent ? in_flight_ : refused_).push_back(&batch);
  open_next();
}

void Readback::deliver() noexcept {
  for (Batch* batch : settled_) {
    batch->open(0);
    spare_.push_back(batch);
  }
  settled_.clear();

  // Oldest first: a newer value must not be overwritten by an older one.
  auto next = in_flight_.begin();
  for (; next != in_flight_.end() && gpu_.faults.finished_cleanly((*next)->ticket()); ++next) {
    const TraceSpan span(gpu_.tracer, TraceKind::transfer, "deliver");
    (*next)->deliver();
    settled_.push_back(*next);
  }
  in_flight_.erase(in_flight_.begin(), next);

  if (gpu_.queue.lost()) {
    refused_.insert(refused_.end(), in_flight_.begin(), in_flight_.end());
    in_flight_.clear();
    if (!open_->empty() && !spare_.empty()) {
      refused_.push_back(open_);
      open_next();
    }
  }
  for (Batch* batch : refused_) {
    batch->stall();
    settled_.push_back(batch);
  }
  refused_.clear();
}

std::uint64_t Readback::pending_rows_of(const Reader& reader) const noexcept {
  std::uint64_t rows = 0;
  for (const auto& batch : batches_) rows += batch->pending_rows_of(reader);
  return rows;
}

std::uint64_t Readback::rows_in_flight_of(const Reader& reader) const noexcept {
  std::uint64_t rows = 0;
  for (const Batch* batch : in_flight_) rows += batch->pending_rows_of(reader);
  return rows;
}

void Readback::cancel_requests_of(const Reader& reader) noexcept {
  for (const auto& batch : batches_) batch->cancel_requests_of(reader);
}

void Readback::drop_requests_to(const RowSource& source) noexcept {
  for (const auto& batch : batches_) batch->drop_requests_to(source);
}

}  // namespace throng::detail
