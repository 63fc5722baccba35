#pragma once

#include <algorithm>
#include <list>
#include <vector>

#include <rapidcheck.h>

#include "throng/mirror/reader.hpp"

#include "db/table_model.hpp"

namespace throng::test {

/// What should become of requests, worked out from the tables' models and from how far the device was let run.
class RequestModel {
 public:
  static constexpr std::byte untouched{0xEE};

  struct Ask {
    const TableModel* table;
    std::vector<Row> rows;
    ByteRange range;
    std::vector<std::byte> target{rows.size() * range.size, untouched};
    std::vector<std::byte> answer = target;
    std::vector<std::byte> expected_target = target;
    std::vector<RequestStatus> statuses{rows.size(), RequestStatus::pending};
    Request request;
  };

  explicit RequestModel(std::size_t batches_in_flight) : limit_(batches_in_flight) {}

  Ask& add(const TableModel& table, std::vector<Row> rows, ByteRange range) {
    return batches_.back().asks.emplace_back(Ask{&table, std::move(rows), range});
  }

  void cancel(Reader& reader, std::uint32_t pick) {
    Batch& batch = *std::next(batches_.begin(), static_cast<std::ptrdiff_t>(pick % batches_.size()));
    if (batch.asks.empty()) return;
    Ask& ask = *std::next(batch.asks.begin(), static_cast<std::ptrdiff_t>(pick / 7 % batch.asks.size()));
    reader.cancel(ask.request);
    std::ranges::replace(ask.statuses, RequestStatus::pending, RequestStatus::cancelled);
  }

  /// `submission` is the number of the frame's last submission.
  void end_frame(std::uint64_t submission) {
    Batch& batch = batches_.back();
    if (batch.asks.empty()) return;
    const auto in_flight = static_cast<std::size_t>(std::ranges::count(batches_, Phase::in_flight, &Batch::phase));
    batch.phase = in_flight < limit_ ? Phase::in_flight : Phase::refused;
    for (Ask& ask : batch.asks) {
      for (std::size_t i = 0; i < ask.rows.size(); ++i) {
        batch.submission = submission;
        if (!ask.table->alive(ask.rows[i])) continue;
        const auto row = std::as_bytes(std::span(ask.table->entries.at(ask.rows[i].index).words));
        std::ranges::copy(row.subspan(ask.range.offset, ask.range.size), &ask.answer[i * ask.range.size]);
      }
    }
    batches_.emplace_back();
  }

  void begin_frame(std::uint64_t finished, const Reader& reader) {
    std::erase_if(batches_, [&](const Batch& batch) {
      if (batch.phase != Phase::settled) return false;
      for (const Ask& ask : batch.asks) RC_ASSERT(reader.status(ask.request) == RequestStatus::expired);
      return true;
    });
    bool blocked = false;
    for (Batch& batch : batches_) {
      blocked = blocked || (batch.phase == Phase::in_flight && batch.submission > finished);
      if (batch.phase == Phase::refused || (batch.phase == Phase::in_flight && !blocked)) settle(batch);
    }
  }

  void check(const Reader& reader) const {
    for (const Batch& batch : batches_) {
      for (const Ask& ask : batch.asks) {
        RC_ASSERT(std::ranges::equal(ask.target, ask.expected_target));
        for (std::size_t i = 0; i < ask.rows.size(); ++i) {
          RC_ASSERT(static_cast<int>(reader.status(ask.request, i)) == static_cast<int>(ask.statuses[i]));
        }
      }
    }
  }

 private:
  enum class Phase { open, in_flight, refused, settled };

  struct Batch {
    Phase phase = Phase::open;
    std::uint64_t submission = 0;  // Zero if it asks for no rows.
    std::list<Ask> asks;
  };

  static void settle(Batch& batch) {
    for (Ask& ask : batch.asks) {
      for (std::size_t i = 0; i < ask.rows.size(); ++i) {
        if (ask.statuses[i] != RequestStatus::pending) continue;
        const bool arrives = batch.phase == Phase::in_flight && ask.table->alive(ask.rows[i]);
        const RequestStatus missed = batch.phase == Phase::refused ? RequestStatus::stalled : RequestStatus::dropped;
        ask.statuses[i] = arrives ? RequestStatus::delivered : missed;
        if (arrives)
          std::memcpy(&ask.expected_target[i * ask.range.size], &ask.answer[i * ask.range.size], ask.range.size);
      }
    }
    batch.phase = Phase::settled;
  }

  std::size_t limit_;
  std::list<Batch> batches_{1};
};

}  // namespace throng::test
