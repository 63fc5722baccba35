#pragma once

#include <bit>
#include <vector>

#include "throng/mirror/reader.hpp"

#include "mirror/readback/download.hpp"
#include "mirror/readback/row_source.hpp"
#include "mirror/upload/thresholds.hpp"

namespace throng::detail {

/// Holds one frame's readback requests: it sends them as one download, writes the answers to their targets, and keeps
/// their statuses until those expire. It is then opened again for a later frame.
class Batch {
 public:
  /// Consecutive requests that are handled as one: they are for the same bytes of rows of one source, and their targets
  /// follow each other in memory. `first` and `count` are its place in the batch's list of rows.
  struct Group {
    const RowSource* source = nullptr;
    const Reader* reader = nullptr;
    std::byte* target = nullptr;
    ByteRange range;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint64_t removals = 0;            ///< The source's counter, when the batch was sent.
    std::byte* handles = nullptr;          ///< If set, where the rows' handles are delivered.
    bool split = false;                    ///< It was sent to a `SplitSource`.
    std::uint32_t row_download_bytes = 0;  ///< If so, what each row that is on the device takes in the download.
  };

  Batch(Gpu& gpu, Gather& gather) : statistics_(gpu.statistics), thresholds_(gpu), download_(gpu, gather) {}

  void open(std::uint64_t serial) noexcept;
  [[nodiscard]] std::uint64_t serial() const noexcept { return serial_; }
  [[nodiscard]] bool empty() const noexcept { return groups_.empty(); }

  /// Adds `group.count` rows. The caller then writes their handles to `rows_of` the result.
  Request add(const Group& group) {
    const auto first = static_cast<std::uint32_t>(size_);
    if (size_ + group.count > rows_.size()) grow(size_ + group.count);
    if (Group* last = groups_.empty() ? nullptr : &groups_.back();
        last != nullptr && group.handles == nullptr &&
        continues(*last, group.source, group.reader, group.range, group.target)) {
      last->count += group.count;
    } else {
      groups_.emplace_back(group).first = first;
    }
    size_ += group.count;
    return {.batch = serial_, .first = first, .count = group.count};
  }
  /// The fast path for one row: whether it can join the last group, whose checks hold for it too, by `continue_with`.
  [[nodiscard]] bool can_continue(const RowSource* source, const Reader* reader, ByteRange range,
                                  const std::byte* target) const noexcept {
    return !groups_.empty() && size_ < rows_.size() && continues(groups_.back(), source, reader, range, target);
  }
  Request continue_with(Row row) noexcept {
    ++groups_.back().count;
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

  /// Reserves as much memory as `other` has.
  void reserve_like(const Batch& other);

 private:
  static constexpr std::uint8_t not_downloaded = 4;

  /// How far a delivery has come in the download, in `leads_` and in `host_answers_`.
  struct Cursor {
    std::uint64_t stream = 0;
    std::size_t row = 0;
    std::size_t host_answer = 0;
  };

  // The range is compared as one word. Compared by halves, GCC stores one half and loads both, and that
  // store-forwarding stall is a third of a request's time.
  static bool continues(const Group& last, const RowSource* source, const Reader* reader, ByteRange range,
                        const std::byte* target) noexcept {
    return last.source == source && last.reader == reader &&
           std::bit_cast<std::uint64_t>(last.range) == std::bit_cast<std::uint64_t>(range) &&
           last.target + std::size_t{last.count} * last.range.size == target && last.handles == nullptr;
  }

  void grow(std::size_t rows);
  void locate(const Group& group, std::uint32_t first, std::span<DeviceAddress> addresses) noexcept;
  void locate_all(const Group& group, FunctionRef<void(DeviceAddress)> visit);
  /// Sends a group of which the CPU can answer some rows itself. Returns how many of its rows come from the device.
  std::uint32_t send_split(const Group& group, const SplitSource& source);
  void deliver(const Group& group, std::uint64_t offset) noexcept;
  void deliver_split(const Group& group, Cursor& at) noexcept;
  void deliver_handles(const Group& group) noexcept;
  void settle(RequestStatus outcome) noexcept;
  void set_status(std::uint32_t first, std::uint32_t count, RequestStatus outcome) noexcept;

  Statistics& statistics_;
  Thresholds thresholds_;
  Download download_;
  std::uint64_t serial_ = 0;
  RequestStatus status_ = RequestStatus::expired;
  std::vector<Group> groups_;
  std::vector<Row> rows_;                    // This and the next are at least `size_` long.
  std::vector<RequestStatus> row_statuses_;  // A row that is `pending` here shares the batch's outcome.
  std::vector<std::uint8_t> leads_;          // For each row of a `SplitSource`: its answer's byte in its first word.
  std::vector<std::byte> host_answers_;      // The answers for those rows that are `not_downloaded`.
  std::size_t size_ = 0;
  std::size_t decided_ = 0;  // Rows that were dropped or cancelled. While there are none, `row_statuses_` is skipped.
};

}  // namespace throng::detail
