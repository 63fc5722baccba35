#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "throng/core/bytes.hpp"
#include "throng/core/field.hpp"
#include "throng/core/result.hpp"
#include "throng/mirror/row.hpp"

namespace throng {

class Context;

namespace detail {
class Readback;
class RowSource;
}  // namespace detail

enum class RequestStatus : std::uint8_t {
  pending,    ///< No answer yet.
  delivered,  ///< The answer is in the target.
  dropped,    ///< The row was dead at the frame's end, or died before delivery.
  stalled,    ///< The device had fallen behind, or failed.
  cancelled,
  expired,  ///< A `begin_frame` has passed since the one that settled the request's batch; or the request is null.
};

/// Names one request, for one row or several.
struct Request {
  std::uint64_t batch = 0;
  std::uint32_t first = 0;
  std::uint32_t count = 0;  ///< Rows.
};

/// What a `Reader` can ask: any table.
class Readable {
 protected:
  explicit Readable(detail::RowSource& source) noexcept : source_(&source) {}
  [[nodiscard]] detail::RowSource& source() const noexcept { return *source_; }

 private:
  friend class Reader;

  detail::RowSource* source_;
};

/// Asks for the device's values without waiting for them.
///
/// A frame's requests travel as one batch and show the rows as they are at that frame's end. A later `begin_frame`
/// writes the answers to their targets; no target changes at any other time, and only a delivered row's does. A target
/// must stay valid while its request is pending, so declare the reader after its targets: it cancels when it dies.
class Reader {
 public:
  explicit Reader(Context& context);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader();

  template <class Table>
  Request request(const Table& table, Row row, typename Table::value_type* target) {
    return request_one(table, row, {0, sizeof(*target)}, target);
  }

  template <class Table, FieldOf<typename Table::value_type> Part>
  Request request(const Table& table, Row row, Part part, FieldType<Part>* target) {
    return request_one(table, row, detail::range_of(part), target);
  }

  /// Answer `i` goes to `targets[i]`.
  template <class Table>
  Request request(const Table& table, std::span<const Row> rows, std::span<typename Table::value_type> targets) {
    return request_bytes(table, rows, {0, sizeof(targets[0])}, std::as_writable_bytes(targets));
  }

  template <class Table, FieldOf<typename Table::value_type> Part>
  Request request(const Table& table, std::span<const Row> rows, Part part, std::span<FieldType<Part>> targets) {
    return request_bytes(table, rows, detail::range_of(part), std::as_writable_bytes(targets));
  }

  /// Every row that is live now, in the order of `table.rows()`.
  template <class Table>
  Request request_all(const Table& table, std::span<typename Table::value_type> targets) {
    return request_all_bytes(table, {0, sizeof(targets[0])}, std::as_writable_bytes(targets));
  }

  template <class Table, FieldOf<typename Table::value_type> Part>
  Request request_all(const Table& table, Part part, std::span<FieldType<Part>> targets) {
    return request_all_bytes(table, detail::range_of(part), std::as_writable_bytes(targets));
  }

  /// Any bytes of each row, aligned or not. The answers follow each other in `target` with no gaps.
  Request request_bytes(const Readable& table, std::span<const Row> rows, ByteRange range, std::span<std::byte> target);
  Request request_bytes(const Readable& table, Row row, ByteRange range, std::span<std::byte> target) {
    return request_bytes(table, {&row, 1}, range, target);
  }
  Request request_all_bytes(const Readable& table, ByteRange range, std::span<std::byte> target);

  /// Takes the arguments of `request`.
  template <class... Arguments>
  Result<Request> try_request(Arguments&&... arguments) {
    return detail::attempt([&] { return request(std::forward<Arguments>(arguments)...); });
  }

  /// Of several rows: pending while any is, then delivered if all were, else the status of the first that was not.
  [[nodiscard]] RequestStatus status(Request request) const noexcept;
  [[nodiscard]] RequestStatus status(Request request, std::size_t row) const;

  /// Cancels the rows that are still pending.
  void cancel(Request request) noexcept;
  void cancel_all() noexcept;

 private:
  Request request_one(const Readable& table, Row row, ByteRange range, void* target);
  Request reserve(const Readable& table, std::size_t rows, ByteRange range, std::span<std::byte> target);

  detail::Readback& readback_;
};

}  // namespace throng
