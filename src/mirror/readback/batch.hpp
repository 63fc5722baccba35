#pragma once

#include <bit>
#include <vector>

#include "throng/mirror/reader.hpp"

#include "mirror/readback/download.hpp"
#include "mirror/readback/row_source.hpp"
#include "mirror/upload/thresholds.hpp"

namespace throng::detail {

/// One frame's requests, from their making until their statuses expire.
class Batch {
 public:
  /// Requests for the same bytes of some rows, whose targets follow each other.
  struct Ask {
    const RowSource* source = nullptr;
    const Reader* reader = nullptr;
    std::byte* target = nullptr;
    ByteRange range;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint64_t removals = 0;    ///< The source's, when the batch was sent.
    std::byte* handles = nullptr;  ///< If set, where the rows' handles are delivered.
    bool split = false;            ///< It was sent to a `SplitSource`.
  };

  Batch(Gpu& gpu, Gather& gather) : statistics_(gpu.statistics), thresholds_(gpu), download_(gpu, gather) {}

  void open(std::uint64_t serial) noexcept;
  [[nodiscard]] std::uint64_t serial() const noexcept { return serial_; }
  [[nodiscard]] bool empty() const noexcept { return asks_.empty(); }

  /// Makes room for `ask.count` rows, whose handles the caller then writes to `rows_of` the result.
  Request add(const Ask& ask) {
    const auto first = static_cast<std::uint32_t>(size_);
    if (size_ + ask.count > rows_.size()) grow(size_ + ask.count);
    if (Ask* last = asks_.empty() ? nullptr : &asks_.back();
        last != nullptr && ask.handles == nullptr && continues(*last, ask.source, ask.reader, ask.range, ask.target)) {
      last->count += ask.count;
    } else {
      asks_.emplace_back(ask).first = first;
    }
    size_ += ask.count;
    return {.batch = serial_, .first = first, .count = ask.count};
  }
  /// The short way to add one row that continues the last ask, whose checks hold for it too.
  [[nodiscard]] bool can_continue(const RowSource* source, const Reader* reader, ByteRange range,
                                  const std::byte* target) const noexcept {
    return !asks_.empty() && size_ < rows_.size() && continues(asks_.back(), source, reader, range, target);
  }
  Request continue_with(Row row) noexcept {
    ++asks_.back().count;
    rows_[size_] = row;
    return {.batch = serial_, .first = static_cast<std::uint32_t>(size_++), .count = 1};
  }
  [[nodiscard]] Row* rows_of(Request request) noexcept { return rows_.data() + request.first; }

  /// Records the readback of the rows as they are now. If it fails, it has recorded nothing.
  void send();
  [[nodiscard]] Ticket ticket() const noexcept { return download_.ticket(); }
  /// Once the ticket has finished: writes the answers, or stalls if they did not arrive.
  void deliver() noexcept;
  void stall() noexcept;

  [[nodiscard]] RequestStatus status(Request request) const noexcept;
  [[nodiscard]] std::uint64_t pending_rows_of(const Reader& reader) const noexcept;
  void cancel(Request request) noexcept;
  void cancel_requests_of(const Reader& reader) noexcept;
  void drop_requests_to(const RowSource& source) noexcept;

  /// Makes as much room as `other` has.
  void reserve_like(const Batch& other);

 private:
  /// How far a delivery has come in the download, in `from_device_` and in `held_`.
  struct Cursor {
    std::uint64_t stream = 0;
    std::size_t row = 0;
    std::size_t held = 0;
  };

  // The range is compared whole. By halves, GCC stores one and loads both, and that stall is a third of a request.
  static bool continues(const Ask& last, const RowSource* source, const Reader* reader, ByteRange range,
                        const std::byte* target) noexcept {
    return last.source == source && last.reader == reader &&
           std::bit_cast<std::uint64_t>(last.range) == std::bit_cast<std::uint64_t>(range) &&
           last.target + std::size_t{last.count} * last.range.size == target && last.handles == nullptr;
  }

  void grow(std::size_t rows);
  void locate(const Ask& ask, std::uint32_t first, std::span<DeviceAddress> addresses) noexcept;
  void locate_all(const Ask& ask, FunctionRef<void(DeviceAddress)> visit);
  /// Returns how many of its rows come from the device.
  std::uint32_t send_split(const Ask& ask, const SplitSource& source);
  void deliver(const Ask& ask, std::uint64_t offset) noexcept;
  void deliver_split(const Ask& ask, Cursor& at) noexcept;
  void deliver_handles(const Ask& ask) noexcept;
  void settle(RequestStatus outcome) noexcept;
  void mark_rows(std::uint32_t first, std::uint32_t count, RequestStatus outcome) noexcept;

  Statistics& statistics_;
  Thresholds thresholds_;
  Download download_;
  std::uint64_t serial_ = 0;
  RequestStatus status_ = RequestStatus::expired;
  std::vector<Ask> asks_;
  std::vector<Row> rows_;             // Both are longer than `size_`.
  std::vector<RequestStatus> marks_;  // A row that is `pending` here shares the batch's outcome.
  std::vector<bool> from_device_;     // For each row of the split asks.
  std::vector<std::byte> held_;       // The answers for the others of those.
  std::size_t size_ = 0;
  std::size_t marked_ = 0;  // Rows with an outcome of their own. While there are none, marks are not looked at.
};

}  // namespace throng::detail
