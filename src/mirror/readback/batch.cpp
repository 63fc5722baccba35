#include "mirror/readback/batch.hpp"

#include <cstring>

#include "core/fail.hpp"

namespace throng::detail {

void Batch::open(std::uint64_t serial) noexcept {
  if (decided_ > 0) std::fill_n(row_statuses_.begin(), size_, RequestStatus::pending);
  groups_.clear();
  leads_.clear();
  host_answers_.clear();
  size_ = decided_ = 0;
  serial_ = serial;
  status_ = RequestStatus::pending;
}

void Batch::grow(std::size_t rows) {
  constexpr std::size_t max_rows = std::size_t{1} << 31;
  if (rows > max_rows) fail(ErrorCode::limit_exceeded, "a frame asks for {} rows, and {} is the limit", rows, max_rows);
  rows = std::clamp(2 * rows_.size(), rows, max_rows);
  row_statuses_.resize(rows, RequestStatus::pending);
  rows_.resize(rows);
}

void Batch::reserve_like(const Batch& other) {
  groups_.reserve(other.groups_.capacity());
  rows_.reserve(other.rows_.size());
  row_statuses_.reserve(other.rows_.size());
  leads_.reserve(other.leads_.capacity());
  host_answers_.reserve(other.host_answers_.capacity());
  download_.reserve_like(other.download_);
}

/// Finds the device addresses of the group's rows, from its row `first` on, and marks the dead ones as dropped.
void Batch::locate(const Group& group, std::uint32_t first, std::span<DeviceAddress> addresses) noexcept {
  const std::span<const Row> rows(rows_.data() + group.first + first, addresses.size());
  if (group.source == nullptr) {
    std::ranges::fill(addresses, 0);
  } else if (!group.source->locate(rows, words_around(group.range).offset, addresses.data())) {
    for (std::uint32_t i = 0; i < addresses.size(); ++i) {
      if (addresses[i] == 0) set_status(group.first + first + i, 1, RequestStatus::dropped);
    }
  }
}

void Batch::locate_all(const Group& group, FunctionRef<void(DeviceAddress)> visit) {
  constexpr std::uint32_t stride = 256;
  DeviceAddress storage[stride];
  for (std::uint32_t done = 0; done < group.count; done += stride) {
    const std::span addresses(storage, std::min(stride, group.count - done));
    locate(group, done, addresses);
    std::ranges::for_each(addresses, visit);
  }
}

std::uint32_t Batch::send_split(const Group& group, const SplitSource& source) {
  source.flush();
  const std::uint32_t bytes = group.row_download_bytes;
  const bool copies = size_ < thresholds_.min_gather_rows || bytes > Gather::longest_row;
  const Row* row = rows_.data() + group.first;
  std::uint32_t fetched = 0;
  locate_all(group, [&](DeviceAddress address) {
    const bool from_device = address > SplitSource::on_host;
    const DeviceAddress first = address + group.range.offset % 4;
    leads_.push_back(from_device ? static_cast<std::uint8_t>(first % 4) : not_downloaded);
    if (address == 0) {
      host_answers_.resize(host_answers_.size() + group.range.size);
    } else if (address == SplitSource::on_host) {
      const std::byte* value = source.host_row(*row) + group.range.offset;
      host_answers_.insert(host_answers_.end(), value, value + group.range.size);
    } else if (copies) {
      download_.add(first / 4 * 4, bytes);
    } else {
      download_.add_rows(1, bytes).front() = first / 4 * 4;
    }
    fetched += from_device ? 1u : 0u;
    ++row;
  });
  source.count_read_back(std::uint64_t{fetched} * bytes);
  return fetched;
}

void Batch::send() {
  std::size_t rows = size_;
  for (Group& group : groups_) {
    const std::uint32_t bytes = words_around(group.range).size;
    if (group.source != nullptr) group.removals = group.source->removals();
    group.split = group.source != nullptr && group.source->split() != nullptr;
    if (group.split) {
      // In rows that are not whole words, the range may start at any byte of a word.
      group.row_download_bytes = group.source->row_bytes() % 4 == 0 ? bytes : words_around({3, group.range.size}).size;
      rows -= group.count - send_split(group, *group.source->split());
      continue;
    }
    if (size_ < thresholds_.min_gather_rows || bytes > Gather::longest_row) {
      locate_all(group, [&](DeviceAddress address) { download_.add(address, bytes); });
      continue;
    }
    for (std::uint32_t done = 0; done < group.count;) {
      const std::span<DeviceAddress> addresses = download_.add_rows(group.count - done, bytes);
      locate(group, done, addresses);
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
  for (const Group& group : groups_) {
    if (group.source != nullptr && group.source->removals() != group.removals) locate_all(group, [](DeviceAddress) {});
    if (group.handles != nullptr) deliver_handles(group);
    if (group.split) {
      deliver_split(group, at);
    } else {
      deliver(group, at.stream);
      at.stream += std::uint64_t{group.count} * words_around(group.range).size;
    }
  }
  settle(RequestStatus::delivered);
  download_.clear();
}

void Batch::deliver(const Group& group, std::uint64_t offset) noexcept {
  const std::size_t stride = words_around(group.range).size;
  const std::size_t size = group.range.size;
  const auto wanted = [&](std::uint32_t i) {
    return decided_ == 0 || row_statuses_[group.first + i] == RequestStatus::pending;
  };
  for (std::uint32_t i = 0; i < group.count;) {
    // Neighbours in the download are neighbours in the target too, unless the range is not whole words.
    std::uint32_t end = decided_ == 0 && stride == size ? group.count : i + 1;
    if (wanted(i)) {
      while (end < group.count && stride == size && wanted(end)) ++end;
      download_.read(offset + i * stride + group.range.offset % 4, group.target + i * size, (end - i) * size);
    }
    i = end;
  }
}

void Batch::deliver_split(const Group& group, Cursor& at) noexcept {
  const std::size_t size = group.range.size;
  for (std::uint32_t i = 0; i < group.count; ++i) {
    const bool wanted = row_statuses_[group.first + i] == RequestStatus::pending;
    if (const std::uint8_t lead = leads_[at.row++]; lead != not_downloaded) {
      if (wanted) download_.read(at.stream + lead, group.target + i * size, size);
      at.stream += group.row_download_bytes;
    } else {
      if (wanted) std::memcpy(group.target + i * size, &host_answers_[at.host_answer], size);
      at.host_answer += size;
    }
  }
}

void Batch::deliver_handles(const Group& group) noexcept {
  for (std::uint32_t i = 0; i < group.count; ++i) {
    const RequestStatus row_status = row_statuses_[group.first + i];
    const Row row = row_status == RequestStatus::pending ? rows_[group.first + i] : Row{};
    if (row_status != RequestStatus::cancelled) std::memcpy(group.handles + i * sizeof(Row), &row, sizeof(Row));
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
  const std::span statuses(row_statuses_.data(), decided_ > 0 ? size_ : 0);
  const auto dropped = static_cast<std::size_t>(std::ranges::count(statuses, RequestStatus::dropped));
  statistics_.requests_dropped += dropped;
  statistics_.requests_cancelled += decided_ - dropped;
  (outcome == RequestStatus::delivered ? statistics_.requests_delivered : statistics_.requests_stalled) +=
      size_ - decided_;
  status_ = outcome;
}

void Batch::set_status(std::uint32_t first, std::uint32_t count, RequestStatus outcome) noexcept {
  if (status_ != RequestStatus::pending) return;
  for (RequestStatus& row_status : std::span(row_statuses_).subspan(first, count)) {
    if (row_status == RequestStatus::pending) ++decided_;
    if (row_status != RequestStatus::cancelled) row_status = outcome;
  }
}

RequestStatus Batch::status(Request request) const noexcept {
  if (std::size_t{request.first} + request.count > size_) return RequestStatus::expired;
  if (decided_ == 0 || request.count == 0) return status_;
  RequestStatus result = RequestStatus::delivered;
  for (const RequestStatus row_status : std::span(row_statuses_).subspan(request.first, request.count)) {
    // Only a cancellation shows before the batch has settled, so that every other status changes in `begin_frame`.
    const bool own = row_status == RequestStatus::cancelled ||
                     (row_status == RequestStatus::dropped && status_ != RequestStatus::pending);
    const RequestStatus outcome = own ? row_status : status_;
    if (outcome == RequestStatus::pending) return outcome;
    if (result == RequestStatus::delivered) result = outcome;
  }
  return result;
}

std::uint64_t Batch::pending_rows_of(const Reader& reader) const noexcept {
  if (status_ != RequestStatus::pending) return 0;
  std::uint64_t rows = 0;
  for (const Group& group : groups_) {
    if (group.reader != &reader) continue;
    const std::span statuses = std::span(row_statuses_).subspan(group.first, decided_ > 0 ? group.count : 0);
    rows += group.count - static_cast<std::uint64_t>(std::ranges::count(statuses, RequestStatus::cancelled));
  }
  return rows;
}

void Batch::cancel(Request request) noexcept {
  if (std::size_t{request.first} + request.count <= size_)
    set_status(request.first, request.count, RequestStatus::cancelled);
}

void Batch::cancel_requests_of(const Reader& reader) noexcept {
  for (const Group& group : groups_) {
    if (group.reader == &reader) cancel({.first = group.first, .count = group.count});
  }
}

void Batch::drop_requests_to(const RowSource& source) noexcept {
  for (Group& group : groups_) {
    if (group.source != &source) continue;
    set_status(group.first, group.count, RequestStatus::dropped);
    group.source = nullptr;
  }
}

}  // namespace throng::detail
