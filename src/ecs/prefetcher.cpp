#include "ecs/prefetcher.hpp"

#include "ecs/coherence.hpp"

namespace throng::detail::ecs {

void Prefetcher::send(std::span<const Site> sites) {
  prune();
  if (std::ranges::none_of(sites, [](const Site& site) { return site.cell->prefetch == 0; })) return;
  Transfers& transfers = coherence_.transfers;
  if (spare_.empty()) spare_.emplace_back(transfers.gpu, transfers.gather);
  Trip& trip = spare_.front();
  trip.download.clear();
  trip.passengers.clear();
  for (const Site& site : sites) {
    if (site.cell->prefetch != 0) continue;
    trip.passengers.emplace_back(Passenger{site, site.column->flushes(site.rows.page)}).site.ask(trip.download);
  }
  transfers.mover.replay();
  trip.download.record();

  serial_ = serial_ % UINT32_MAX + 1;
  trip.serial = serial_;
  for (const Passenger& passenger : trip.passengers) passenger.site.cell->prefetch = trip.serial;
  coherence_.statistics.bytes_read_back += trip.download.size();
  in_flight_.splice(in_flight_.end(), spare_, spare_.begin());
}

void Prefetcher::land_finished() noexcept {
  FaultLog& faults = coherence_.transfers.gpu.faults;
  while (!in_flight_.empty() && faults.finished_cleanly(in_flight_.front().download.ticket())) {
    Trip& trip = in_flight_.front();
    if (!trip.download.arrived()) return coherence_.give_up();
    for (const auto& [site, flushes] : trip.passengers) {
      if (site.cell->prefetch != trip.serial || site.column->flushes(site.rows.page) != flushes) continue;
      site.take(trip.download);
      coherence_.catch_up(site);
    }
    retire_oldest();
  }
}

void Prefetcher::wait_for(std::uint32_t serial) {
  const auto trip = std::ranges::find(in_flight_, serial, &Trip::serial);
  coherence_.transfers.gpu.wait_for_values(trip->download.ticket());
  land_finished();
}

void Prefetcher::prune() noexcept {
  for (Trip& trip : in_flight_) {
    std::erase_if(trip.passengers, [&](const Passenger& passenger) {
      const auto& [site, flushes] = passenger;
      if (site.cell->prefetch == trip.serial && site.column->flushes(site.rows.page) != flushes)
        site.cell->prefetch = 0;
      return site.cell->prefetch != trip.serial;
    });
  }
}

void Prefetcher::retire_oldest() noexcept {
  Trip& trip = in_flight_.front();
  for (const Passenger& passenger : trip.passengers) {
    if (passenger.site.cell->prefetch == trip.serial) passenger.site.cell->prefetch = 0;
  }
  trip.download.clear();
  spare_.splice(spare_.end(), in_flight_, in_flight_.begin());
}

void Prefetcher::drop_all() noexcept {
  while (!in_flight_.empty()) retire_oldest();
}

void Prefetcher::abandon_all() noexcept {
  for (Trip& trip : in_flight_) trip.download.abandon();
  drop_all();
}

}  // namespace throng::detail::ecs
