#include "throng/mirror/reader.hpp"

#include <cstring>

#include "core/fail.hpp"
#include "mirror/transfers.hpp"

namespace throng {
namespace {

using detail::fail;

void check_request(const detail::Readback& readback, const detail::RowSource& source, ByteRange range, std::size_t rows,
                   std::span<std::byte> target) {
  if (&source.readback() != &readback) {
    fail(ErrorCode::invalid_argument, "{} belongs to another context than the reader", source.label());
  }
  if (range.size == 0 || std::uint64_t{range.offset} + range.size > source.row_bytes()) {
    fail(ErrorCode::out_of_range, "{}: cannot read {} bytes at byte {} of a row of {}", source.label(), range.size,
         range.offset, source.row_bytes());
  }
  const std::size_t room = target.data() != nullptr ? target.size() : 0;
  if (rows > INT32_MAX || rows * range.size > room) {
    fail(ErrorCode::out_of_range, "{}: {} answers of {} bytes do not fit a target of {} bytes", source.label(), rows,
         range.size, room);
  }
}

void check_handles(const detail::RowSource& source, std::span<const std::byte> rows) {
  const detail::HandleTag tag = source.tag();
  const auto row_at = [rows](std::size_t i) {
    Row row;
    std::memcpy(&row, rows.data() + i * sizeof(Row), sizeof(Row));
    return row;
  };
  // The loop has no early exit, so that the compiler vectorises it.
  std::uint32_t foreign = 0;
  for (std::size_t i = 0; i < rows.size() / sizeof(Row); ++i) foreign |= tag.is_foreign(row_at(i)) ? 1u : 0u;
  if (foreign == 0) return;
  std::size_t first = 0;
  while (!tag.is_foreign(row_at(first))) ++first;
  fail(ErrorCode::stale_handle, "{}: the request names row {} of another table", source.label(), row_at(first).index);
}

}  // namespace

Reader::Reader(Context& context)
    : context_(detail::share(context)), readback_(detail::Transfers::of(detail::gpu_of(context)).readback) {}

Reader::~Reader() { cancel_all(); }

Request Reader::request_one(const Readable& table, Row row, ByteRange range, void* target) {
  auto* const bytes = static_cast<std::byte*>(target);
  detail::Batch& batch = readback_.open_batch();
  if (bytes != nullptr && batch.can_continue(&table.source(), this, range, bytes) &&
      !table.source().tag().is_foreign(row)) [[likely]]
    return batch.continue_with(row);
  return request_some(table, bytes_of(row), range, {bytes, range.size});
}

[[gnu::noinline]] Request Reader::request_some(const Readable& table, std::span<const std::byte> rows, ByteRange range,
                                               std::span<std::byte> target) {
  check_handles(table.source(), rows);
  const Request request = reserve(table, rows.size() / sizeof(Row), range, target, nullptr);
  std::ranges::copy(rows, reinterpret_cast<std::byte*>(readback_.open_batch().rows_of(request)));
  return request;
}

Request Reader::request_every(const Readable& table, ByteRange range, std::span<std::byte> target,
                              std::span<std::byte> rows) {
  const std::uint32_t count = table.source().live_rows();
  if (rows.data() != nullptr && rows.size() / sizeof(Row) < count) {
    fail(ErrorCode::out_of_range, "{}: {} handles do not fit a target of {}", table.source().label(), count,
         rows.size() / sizeof(Row));
  }
  const Request request = reserve(table, count, range, target, rows.data());
  table.source().list_rows(readback_.open_batch().rows_of(request));
  return request;
}

Request Reader::reserve(const Readable& table, std::size_t rows, ByteRange range, std::span<std::byte> target,
                        std::byte* handles) {
  check_request(readback_, table.source(), range, rows, target);
  return readback_.open_batch().add({.source = &table.source(),
                                     .reader = this,
                                     .target = target.data(),
                                     .range = range,
                                     .count = static_cast<std::uint32_t>(rows),
                                     .handles = handles});
}

RequestStatus Reader::status(Request request) const noexcept {
  const detail::Batch* batch = readback_.find(request.batch);
  return batch != nullptr ? batch->status(request) : RequestStatus::expired;
}

RequestStatus Reader::status(Request request, std::size_t row) const {
  if (row >= request.count) fail(ErrorCode::out_of_range, "a request for {} rows has no row {}", request.count, row);
  return status({.batch = request.batch, .first = request.first + static_cast<std::uint32_t>(row), .count = 1});
}

std::uint64_t Reader::pending() const noexcept { return readback_.pending_rows_of(*this); }
std::uint64_t Reader::in_flight() const noexcept { return readback_.rows_in_flight_of(*this); }

void Reader::cancel(Request request) noexcept {
  if (detail::Batch* batch = readback_.find(request.batch)) batch->cancel(request);
}

void Reader::cancel_all() noexcept { readback_.cancel_requests_of(*this); }

}  // namespace throng
