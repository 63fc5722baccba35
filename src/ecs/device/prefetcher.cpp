#include "ecs/device/prefetcher.hpp"

#include "ecs/device/coherence.hpp"

namespace throng::detail::ecs {

void Prefetcher::send(std::span<const ColumnSlice> slices) {
  prune();
  if (std::ranges::none_of(slices, [](const ColumnSlice& slice) { return slice.cell->prefetch == 0; })) return;
  Transfers& transfers = coherence_.transfers;
  if (spare_.empty()) spare_.emplace_back(transfers.gpu, transfers.gather);
  Transfer& transfer = spare_.front();
  transfer.download.clear();
  transfer.entries.clear();
  for (const ColumnSlice& slice : slices) {
    if (slice.cell->prefetch != 0) continue;
    transfer.entries.emplace_back(Entry{slice, slice.flushes()}).slice.ask(transfer.download);
  }
  transfers.mover.replay();
  transfer.download.record();

  serial_ = serial_ % UINT32_MAX + 1;
  transfer.serial = serial_;
  for (const Entry& entry : transfer.entries) entry.slice.cell->prefetch = transfer.serial;
  coherence_.statistics.bytes_read_back += transfer.download.size();
  in_flight_.splice(in_flight_.end(), spare_, spare_.begin());
}

void Prefetcher::land_finished() noexcept {
  FaultLog& faults = coherence_.transfers.gpu.faults;
  while (!in_flight_.empty() && faults.finished_cleanly(in_flight_.front().download.ticket())) {
    Transfer& transfer = in_flight_.front();
    if (!transfer.download.arrived()) return coherence_.give_up();
    for (const auto& [slice, flushes] : transfer.entries) {
      if (slice.cell->prefetch != transfer.serial || slice.flushes() != flushes) continue;
      slice.take(transfer.download);
      coherence_.catch_up(slice);
    }
    retire_oldest();
  }
}

void Prefetcher::wait_for(std::uint32_t serial) {
  const auto transfer = std::ranges::find(in_flight_, serial, &Transfer::serial);
  coherence_.transfers.gpu.wait_for_values(transfer->download.ticket());
  land_finished();
}

void Prefetcher::prune() noexcept {
  for (Transfer& transfer : in_flight_) {
    std::erase_if(transfer.entries, [&](const Entry& entry) {
      const auto& [slice, flushes] = entry;
      if (slice.cell->prefetch == transfer.serial && slice.flushes() != flushes) slice.cell->prefetch = 0;
      return slice.cell->prefetch != transfer.serial;
    });
  }
}

void Prefetcher::retire_oldest() noexcept {
  Transfer& transfer = in_flight_.front();
  for (const Entry& entry : transfer.entries) {
    if (entry.slice.cell->prefetch == transfer.serial) entry.slice.cell->prefetch = 0;
  }
  transfer.download.clear();
  spare_.splice(spare_.end(), in_flight_, in_flight_.begin());
}

void Prefetcher::drop_all() noexcept {
  while (!in_flight_.empty()) retire_oldest();
}

void Prefetcher::abandon_all() noexcept {
  for (Transfer& transfer : in_flight_) transfer.download.abandon();
  drop_all();
}

}  // namespace throng::detail::ecs
