#include "mirror/readback/batch.hpp"

#include <cstring>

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
  if (marked_ > 0) std::fill_n(marks_.begin(), size_, RequestStatus::pending);
  asks_.clear();
  from_device_.clear();
  held_.clear();
  size_ = marked_ = 0;
  serial_ = serial;
  status_ = RequestStatus::pending;
}

void Batch::grow(std::size_t rows) {
  constexpr std::size_t max_rows = std::size_t{1} << 31;
  if (rows > max_rows) fail(ErrorCode::limit_exceeded, "a frame asks for {} rows, and {} is the limit", rows, max_rows);
  rows = std::clamp(2 * rows_.size(), rows, max_rows);
  marks_.resize(rows, RequestStatus::pending);
  rows_.resize(rows);
}

void Batch::reserve_like(const Batch& other) {
  asks_.reserve(other.asks_.capacity());
  rows_.reserve(other.rows_.size());
  marks_.reserve(other.rows_.size());
  from_device_.reserve(other.from_device_.capacity());
  held_.reserve(other.held_.capacity());
  download_.reserve_like(other.download_);
}

/// Finds rows of the ask from its `first` on, and drops the dead ones.
void Batch::locate(const Ask& ask, std::uint32_t first, std::span<DeviceAddress> addresses) noexcept {
  const std::span<const Row> rows(rows_.data() + ask.first + first, addresses.size());
  if (ask.source == nullptr) {
    std::ranges::fill(addresses, 0);
  } else if (!ask.source->locate(rows, words_around(ask.range).offset, addresses.data())) {
    for (std::uint32_t i = 0; i < addresses.size(); ++i) {
      if (addresses[i] == 0) mark_rows(ask.first + first + i, 1, RequestStatus::dropped);
    }
  }
}

void Batch::locate_all(const Ask& ask, FunctionRef<void(DeviceAddress)> visit) {
  constexpr std::uint32_t stride = 256;
  DeviceAddress storage[stride];
  for (std::uint32_t done = 0; done < ask.count; done += stride) {
    const std::span addresses(storage, std::min(stride, ask.count - done));
    locate(ask, done, addresses);
    std::ranges::for_each(addresses, visit);
  }
}

std::uint32_t Batch::send_split(const Ask& ask, const SplitSource& source) {
  source.flush();
  const std::uint32_t bytes = words_around(ask.range).size;
  const bool copies = size_ < thresholds_.min_gather_rows || bytes > Gather::longest_row;
  const Row* row = rows_.data() + ask.first;
  std::uint32_t fetched = 0;
  locate_all(ask, [&](DeviceAddress address) {
    from_device_.push_back(address > SplitSource::on_host);
    if (address == 0) {
      held_.resize(held_.size() + ask.range.size);
    } else if (address == SplitSource::on_host) {
      const std::byte* value = source.host_row(*row) + ask.range.offset;
      held_.insert(held_.end(), value, value + ask.range.size);
    } else if (copies) {
      download_.add(address, bytes);
    } else {
      download_.add_rows(1, bytes).front() = address;
    }
    fetched += from_device_.back() ? 1u : 0u;
    ++row;
  });
  source.count_read_back(std::uint64_t{fetched} * bytes);
  return fetched;
}

void Batch::send() {
  std::size_t rows = size_;
  for (Ask& ask : asks_) {
    const std::uint32_t bytes = words_around(ask.range).size;
    if (ask.source != nullptr) ask.removals = ask.source->removals();
    ask.split = ask.source != nullptr && ask.source->split() != nullptr;
    if (ask.split) {
      rows -= ask.count - send_split(ask, *ask.source->split());
      continue;
    }
    if (size_ < thresholds_.min_gather_rows || bytes > Gather::longest_row) {
      locate_all(ask, [&](DeviceAddress address) { download_.add(address, bytes); });
      continue;
    }
    for (std::uint32_t done = 0; done < ask.count;) {
      const std::span<DeviceAddress> addresses = download_.add_rows(ask.count - done, bytes);
      locate(ask, done, addresses);
      done += static_cast<std::uint32_t>(addresses.size());
    }
  }
  download_.record();
  statistics_.rows_read_back += rows;
}

void Batch::deliver() noexcept {
  if (!download_.arrived()) {
    stall();
    return;
  }
  Cursor at;
  for (const Ask& ask : asks_) {
    if (ask.source != nullptr && ask.source->removals() != ask.removals) locate_all(ask, [](DeviceAddress) {});
    if (ask.handles != nullptr) deliver_handles(ask);
    if (ask.split) {
      deliver_split(ask, at);
    } else {
      deliver(ask, at.stream);
      at.stream += std::uint64_t{ask.count} * words_around(ask.range).size;
    }
  }
  settle(RequestStatus::delivered);
  download_.clear();
}

void Batch::deliver(const Ask& ask, std::uint64_t offset) noexcept {
  const std::size_t stride = words_around(ask.range).size;
  const std::size_t size = ask.range.size;
  const auto wanted = [&](std::uint32_t i) { return marked_ == 0 || marks_[ask.first + i] == RequestStatus::pending; };
  for (std::uint32_t i = 0; i < ask.count;) {
    // Neighbours in the download are neighbours in the target too, unless the range is not whole words.
    std::uint32_t end = marked_ == 0 && stride == size ? ask.count : i + 1;
    if (wanted(i)) {
      while (end < ask.count && stride == size && wanted(end)) ++end;
      download_.read(offset + i * stride + ask.range.offset % 4, ask.target + i * size, (end - i) * size);
    }
    i = end;
  }
}

void Batch::deliver_split(const Ask& ask, Cursor& at) noexcept {
  const std::size_t size = ask.range.size;
  for (std::uint32_t i = 0; i < ask.count; ++i) {
    const bool wanted = marks_[ask.first + i] == RequestStatus::pending;
    if (from_device_[at.row++]) {
      if (wanted) download_.read(at.stream + ask.range.offset % 4, ask.target + i * size, size);
      at.stream += words_around(ask.range).size;
    } else {
      if (wanted) std::memcpy(ask.target + i * size, &held_[at.held], size);
      at.held += size;
    }
  }
}

void Batch::deliver_handles(const Ask& ask) noexcept {
  for (std::uint32_t i = 0; i < ask.count; ++i) {
    const RequestStatus mark = marks_[ask.first + i];
    const Row row = mark == RequestStatus::pending ? rows_[ask.first + i] : Row{};
    if (mark != RequestStatus::cancelled) std::memcpy(ask.handles + i * sizeof(Row), &row, sizeof(Row));
  }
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
  const auto dropped = static_cast<std::size_t>(std::ranges::count(marks, RequestStatus::dropped));
  statistics_.requests_dropped += dropped;
  statistics_.requests_cancelled += marked_ - dropped;
  (outcome == RequestStatus::delivered ? statistics_.requests_delivered : statistics_.requests_stalled) +=
      size_ - marked_;
  status_ = outcome;
}

void Batch::mark_rows(std::uint32_t first, std::uint32_t count, RequestStatus outcome) noexcept {
  if (status_ != RequestStatus::pending) return;
  for (RequestStatus& mark : std::span(marks_).subspan(first, count)) {
    if (mark == RequestStatus::pending) ++marked_;
    if (mark != RequestStatus::cancelled) mark = outcome;
  }
}

RequestStatus Batch::status(Request request) const noexcept {
  if (std::size_t{request.first} + request.count > size_) return RequestStatus::expired;
  if (marked_ == 0 || request.count == 0) return status_;
  RequestStatus result = RequestStatus::delivered;
  for (const RequestStatus mark : std::span(marks_).subspan(request.first, request.count)) {
    // Only a cancellation shows before the batch has settled: answers land at one point.
    const bool own =
        mark == RequestStatus::cancelled || (mark == RequestStatus::dropped && status_ != RequestStatus::pending);
    const RequestStatus outcome = own ? mark : status_;
    if (outcome == RequestStatus::pending) return outcome;
    if (result == RequestStatus::delivered) result = outcome;
  }
  return result;
}

std::uint64_t Batch::pending_rows_of(const Reader& reader) const noexcept {
  if (status_ != RequestStatus::pending) return 0;
  std::uint64_t rows = 0;
  for (const Ask& ask : asks_) {
    if (ask.reader != &reader) continue;
    const std::span marks = std::span(marks_).subspan(ask.first, marked_ > 0 ? ask.count : 0);
    rows += ask.count - static_cast<std::uint64_t>(std::ranges::count(marks, RequestStatus::cancelled));
  }
  return rows;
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
