#include "mirror/batch.hpp"

#include "core/fail.hpp"

namespace throng::detail {
namespace {

/// The whole words that hold a range of bytes.
ByteRange words_around(ByteRange range) {
  const std::uint32_t first = range.offset / 4 * 4;
  return {first, round_up(range.offset + range.size, 4) - first};
}

}  // namespace

void Batch::open(std::uint64_t serial) noexcept {
  if (marked_ > 0) std::fill_n(marks_.begin(), size_, Mark{});
  asks_.clear();
  size_ = marked_ = 0;
  serial_ = serial;
  status_ = RequestStatus::pending;
}

void Batch::grow(std::size_t rows) {
  constexpr std::size_t max_rows = std::size_t{1} << 31;
  if (rows > max_rows) fail(ErrorCode::limit_exceeded, "a frame asks for {} rows, and {} is the limit", rows, max_rows);
  rows = std::clamp(2 * rows_.size(), rows, max_rows);
  marks_.resize(rows);
  rows_.resize(rows);
}

void Batch::reserve_like(const Batch& other) {
  asks_.reserve(other.asks_.capacity());
  rows_.reserve(other.rows_.size());
  marks_.reserve(other.rows_.size());
  download_.reserve(other.download_.capacity());
}

/// Calls `visit(index in the batch, address)` for each row of the ask, with zero for a dead one.
template <class Visit>
void Batch::locate(const Ask& ask, Visit&& visit) {
  constexpr std::uint32_t stride = 256;
  DeviceAddress addresses[stride];
  for (std::uint32_t done = 0; done < ask.count; done += stride) {
    const std::uint32_t first = ask.first + done;
    const std::uint32_t count = std::min(stride, ask.count - done);
    if (ask.source != nullptr) {
      ask.source->locate({rows_.data() + first, count}, addresses);
    } else {
      std::fill_n(addresses, count, 0);
    }
    for (std::uint32_t i = 0; i < count; ++i) visit(first + i, addresses[i]);
  }
}

void Batch::send() {
  for (Ask& ask : asks_) {
    const ByteRange words = words_around(ask.range);
    if (ask.source != nullptr) ask.removals = ask.source->removals();
    locate(ask, [&](std::uint32_t row, DeviceAddress address) {
      if (address != 0 && (marked_ == 0 || marks_[row].outcome == RequestStatus::pending)) {
        download_.add(address + words.offset, words.size);
      } else {
        mark_rows(row, 1, RequestStatus::dropped);
        marks_[row].absent = true;
      }
    });
  }
  download_.record();
  statistics_.rows_read_back += size_ - marked_;
}

void Batch::deliver() noexcept {
  if (!download_.arrived()) {
    stall();
    return;
  }
  std::uint64_t offset = 0;
  for (const Ask& ask : asks_) {
    if (ask.source != nullptr && ask.source->removals() != ask.removals) {
      locate(ask, [this](std::uint32_t row, DeviceAddress address) {
        if (address == 0) mark_rows(row, 1, RequestStatus::dropped);
      });
    }
    offset = deliver(ask, offset);
  }
  settle(RequestStatus::delivered);
  download_.clear();
}

std::uint64_t Batch::deliver(const Ask& ask, std::uint64_t offset) noexcept {
  const ByteRange words = words_around(ask.range);
  const std::size_t size = ask.range.size;
  const auto wanted = [&](std::uint32_t i) { return marks_[ask.first + i].outcome == RequestStatus::pending; };
  for (std::uint32_t i = 0; i < ask.count;) {
    // Neighbours in the download are neighbours in the target too, unless the range is not whole words.
    std::uint32_t end = marked_ == 0 && words.size == size ? ask.count : i + 1;
    if (marked_ == 0 || wanted(i)) {
      while (end < ask.count && words.size == size && wanted(end)) ++end;
      download_.read(offset + ask.range.offset % 4, ask.target + i * size, (end - i) * size);
    }
    if (marked_ == 0 || !marks_[ask.first + i].absent) offset += std::uint64_t{end - i} * words.size;
    i = end;
  }
  return offset;
}

void Batch::stall() noexcept {
  settle(RequestStatus::stalled);
  if (ticket() != 0) {
    download_.abandon();
  } else {
    download_.clear();
  }
}

void Batch::settle(RequestStatus outcome) noexcept {
  const std::span marks(marks_.data(), marked_ > 0 ? size_ : 0);
  const auto dropped = static_cast<std::size_t>(std::ranges::count(marks, RequestStatus::dropped, &Mark::outcome));
  statistics_.requests_dropped += dropped;
  statistics_.requests_cancelled += marked_ - dropped;
  (outcome == RequestStatus::delivered ? statistics_.requests_delivered : statistics_.requests_stalled) +=
      size_ - marked_;
  status_ = outcome;
}

void Batch::mark_rows(std::uint32_t first, std::uint32_t count, RequestStatus outcome) noexcept {
  if (status_ != RequestStatus::pending) return;
  for (Mark& mark : std::span(marks_).subspan(first, count)) {
    if (mark.outcome == RequestStatus::pending) ++marked_;
    if (mark.outcome != RequestStatus::cancelled) mark.outcome = outcome;
  }
}

RequestStatus Batch::status(Request request) const noexcept {
  if (std::size_t{request.first} + request.count > size_) return RequestStatus::expired;
  if (marked_ == 0 || request.count == 0) return status_;
  RequestStatus result = RequestStatus::delivered;
  for (const Mark mark : std::span(marks_).subspan(request.first, request.count)) {
    // Only a cancellation shows before the batch has settled: answers land at one point.
    const bool own = mark.outcome == RequestStatus::cancelled ||
                     (mark.outcome == RequestStatus::dropped && status_ != RequestStatus::pending);
    const RequestStatus outcome = own ? mark.outcome : status_;
    if (outcome == RequestStatus::pending) return outcome;
    if (result == RequestStatus::delivered) result = outcome;
  }
  return result;
}

void Batch::cancel(Request request) noexcept {
  if (std::size_t{request.first} + request.count <= size_)
    mark_rows(request.first, request.count, RequestStatus::cancelled);
}

void Batch::cancel_requests_of(const Reader& reader) noexcept {
  for (const Ask& ask : asks_) {
    if (ask.reader == &reader) cancel({.first = ask.first, .count = ask.count});
  }
}

void Batch::drop_requests_to(const RowSource& source) noexcept {
  for (Ask& ask : asks_) {
    if (ask.source != &source) continue;
    mark_rows(ask.first, ask.count, RequestStatus::dropped);
    ask.source = nullptr;
  }
}

}  // namespace throng::detail
