#pragma once

#include <memory>
#include <vector>

#include "mirror/readback/batch.hpp"

namespace throng::detail {

/// Sends and delivers the requests of all of a context's `Reader`s, in a `Batch` for each frame. One batch is open for
/// new requests, some are in flight, and those that the last `begin_frame` settled are kept for their statuses.
class Readback {
 public:
  Readback(Gpu& gpu, Gather& gather);

  [[nodiscard]] Batch& open_batch() noexcept { return *open_; }
  /// Null once the batch has expired.
  [[nodiscard]] Batch* find(std::uint64_t serial) const noexcept;

  /// Sends the open batch, or refuses it if too many are in flight or there is no memory for it.
  void close_frame();
  /// Expires the settled batches, delivers the finished ones oldest first, and stalls those that were refused.
  void deliver() noexcept;

  [[nodiscard]] std::uint64_t pending_rows_of(const Reader& reader) const noexcept;
  [[nodiscard]] std::uint64_t rows_in_flight_of(const Reader& reader) const noexcept;
  void cancel_requests_of(const Reader& reader) noexcept;
  void drop_requests_to(const RowSource& source) noexcept;

 private:
  void open_next() noexcept;

  Gpu& gpu_;
  std::vector<std::unique_ptr<Batch>> batches_;  // Each is in exactly one of the places below.
  Batch* open_ = nullptr;
  std::vector<Batch*> in_flight_;  // Oldest first.
  std::vector<Batch*> refused_;
  std::vector<Batch*> settled_;
  std::vector<Batch*> spare_;
  std::uint64_t serial_ = 0;
};

}  // namespace throng::detail
