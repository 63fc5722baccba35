#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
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

/// The type of handle that names a row of `Table`: its `handle_type` if it has one, and otherwise `Row`.
template <class Table>
struct RowType {
  using type = Row;
};
template <class Table>
  requires requires { typename Table::handle_type; }
struct RowType<Table> {
  using type = typename Table::handle_type;
};
}  // namespace detail

/// What has become of a `Reader`'s request.
enum class RequestStatus : std::uint8_t {
  pending,    ///< No answer yet.
  delivered,  ///< The answer is in the target.
  dropped,    ///< The row was dead at the frame's end, or died before delivery.
  stalled,    ///< The device had fallen behind, or failed.
  cancelled,
  expired,  ///< A `begin_frame` has passed since the one that settled the request's batch; or the request is null.
};

/// Names one request, for one row or several. Only `count` is for callers to read.
struct Request {
  std::uint64_t batch = 0;
  std::uint32_t first = 0;
  std::uint32_t count = 0;  ///< Rows.
};

/// The base of everything that a `Reader` can read from: any table, or a world's `values`.
class Readable {
 protected:
  explicit Readable(detail::RowSource& source) noexcept : source_(&source) {}
  [[nodiscard]] detail::RowSource& source() const noexcept { return *source_; }

 private:
  friend class Reader;

  detail::RowSource* source_;
};

/// Reads rows back from the GPU without waiting: it takes requests now, and their answers arrive some frames later.
///
/// A frame's requests travel as one batch and show the rows as they are at that frame's end. A later `begin_frame`
/// writes the answers to their targets; no target changes at any other time, and only a delivered row's does. A target
/// must stay valid while its request is pending. A reader cancels its requests when it is destroyed, so declare it
/// after its targets.
class Reader {
  /// A `Row` of a table, or an `Entity`.
  template <class Table>
  using RowOf = typename detail::RowType<Table>::type;

 public:
  explicit Reader(Context& context);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader();

  template <class Table>
  Request request(const Table& table, RowOf<Table> row, typename Table::value_type* target) {
    return request_one(table, {row.index, row.generation}, {0, sizeof(*target)}, target);
  }

  template <class Table, FieldOf<typename Table::value_type> Part>
  Request request(const Table& table, RowOf<Table> row, Part part, FieldType<Part>* target) {
    return request_one(table, {row.index, row.generation}, detail::range_of(part), target);
  }

  /// Answer `i` goes to `targets[i]`.
  template <class Table>
  Request request(const Table& table, std::span<const RowOf<Table>> rows,
                  std::span<typename Table::value_type> targets) {
    return request_bytes(table, rows, {0, sizeof(targets[0])}, std::as_writable_bytes(targets));
  }

  template <class Table, FieldOf<typename Table::value_type> Part>
  Request request(const Table& table, std::span<const RowOf<Table>> rows, Part part,
                  std::span<FieldType<Part>> targets) {
    return request_bytes(table, rows, detail::range_of(part), std::as_writable_bytes(targets));
  }

  /// Every row that is live now, in the order of `table.rows()` or `world.select`. If `rows` is given, their handles
  /// are delivered there along with the answers, and a null one for each that is dropped.
  template <class Table>
  Request request_all(const Table& table, std::span<typename Table::value_type> targets,
                      std::span<RowOf<Table>> rows = {}) {
    return request_all_bytes(table, {0, sizeof(targets[0])}, std::as_writable_bytes(targets), rows);
  }

  template <class Table, FieldOf<typename Table::value_type> Part>
  Request request_all(const Table& table, Part part, std::span<FieldType<Part>> targets,
                      std::span<RowOf<Table>> rows = {}) {
    return request_all_bytes(table, detail::range_of(part), std::as_writable_bytes(targets), rows);
  }

  /// Any bytes of each row, aligned or not. The answers follow each other in `target` with no gaps.
  template <class Table>
  Request request_bytes(const Table& table, std::span<const RowOf<Table>> rows, ByteRange range,
                        std::span<std::byte> target) {
    return request_some(table, std::as_bytes(rows), range, target);
  }
  template <class Table>
  Request request_bytes(const Table& table, RowOf<Table> row, ByteRange range, std::span<std::byte> target) {
    return request_some(table, bytes_of(row), range, target);
  }
  template <class Table>
  Request request_all_bytes(const Table& table, ByteRange range, std::span<std::byte> target,
                            std::span<RowOf<Table>> rows = {}) {
    return request_every(table, range, target, std::as_writable_bytes(rows));
  }

  /// Takes the arguments of `request`.
  template <class... Arguments>
  Result<Request> try_request(Arguments&&... arguments) {
    return detail::attempt([&] { return request(std::forward<Arguments>(arguments)...); });
  }

  /// Of several rows: pending while any is, then delivered if all were, else the status of the first that was not.
  [[nodiscard]] RequestStatus status(Request request) const noexcept;
  [[nodiscard]] RequestStatus status(Request request, std::size_t row) const;

  /// How many of this reader's requests are `pending`. A request for several rows counts once for each.
  [[nodiscard]] std::uint64_t pending() const noexcept;
  /// How many of those an `end_frame` has sent to the device. The others have yet to be sent, or were refused.
  [[nodiscard]] std::uint64_t in_flight() const noexcept;

  /// Cancels the rows that are still pending.
  void cancel(Request request) noexcept;
  void cancel_all() noexcept;

 private:
  Request request_one(const Readable& table, Row row, ByteRange range, void* target);
  Request request_some(const Readable& table, std::span<const std::byte> rows, ByteRange range,
                       std::span<std::byte> target);
  Request request_every(const Readable& table, ByteRange range, std::span<std::byte> target, std::span<std::byte> rows);
  Request reserve(const Readable& table, std::size_t rows, ByteRange range, std::span<std::byte> target,
                  std::byte* handles);

  std::shared_ptr<Context> context_;
  detail::Readback& readback_;
};

}  // namespace throng
