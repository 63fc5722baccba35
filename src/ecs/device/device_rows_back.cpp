// How the CPU catches up with rows that are ahead on the device. It reads the counts and stamps, and then the entities
// and slots that those show to have changed. Values stay on the device, as pages that are ahead.

#include "ecs/device/coherence.hpp"
#include "ecs/device/row_mirroring.hpp"

namespace throng::detail::ecs {
namespace {

DeviceAddress address_in(const Mirror& array, std::size_t row) noexcept {
  const auto page = static_cast<std::uint32_t>(row / DeviceSlots::page_rows);
  return array.find_page(page)->device.address() + row % DeviceSlots::page_rows * array.row_bytes();
}

}  // namespace

void DeviceRows::catch_up(std::string_view action) {
  if (coherence_.notice_loss()) return;
  const std::string_view who = storage_.activity.caller.empty() ? action : storage_.activity.caller;
  coherence_.count_wait(who, "births, deaths and moves", 0);
  const TraceSpan span(coherence_.transfers.gpu.tracer, TraceKind::wait, who);
  read_back();
}

void DeviceRows::read_back() {
  Transfers& transfers = coherence_.transfers;
  try {
    download_stamps();
    // Only the CPU's memory grows here, so a failure leaves the rows ahead.
    EntityTable& table = storage_.entities;
    if (table.capacity() < read_counts_.used) table.grow(table.room() + read_counts_.used - table.capacity());
    storage_.publish();
    for (const Lent& lent : lent()) {
      const std::uint32_t size = read_counts_.sizes[lent.archetype->lent];
      if (lent.archetype->capacity < size) storage_.reserve_rows(*lent.archetype, size);
    }

    Download& download = transfers.start_download();
    ask_changes(download);
    if (download.size() != 0) transfers.finish_download("the world's entities");
    std::uint64_t offset = 0;
    for (const auto [to, bytes] : changes_) download.read(std::exchange(offset, offset + bytes), to, bytes);
    coherence_.statistics.bookkeeping_bytes += download.size();
    download.clear();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::device_lost) throw;
    return coherence_.give_up();
  }
  storage_.entities.set_counts(read_counts_.used, read_counts_.free_count, read_counts_.worn != 0);
  for (const Lent& lent : lent()) take_stamps(lent, read_counts_.sizes[lent.archetype->lent]);
  end();
}

void DeviceRows::download_stamps() {
  Download& download = coherence_.transfers.start_download();
  download.add(counts_->address(), sizeof(RowCounts));
  download.add(slot_stamps_->address(), slot_stamps_->size());
  for (Lent& lent : lent()) {
    lent.first_stamp = (download.size() - sizeof(RowCounts)) / 4;
    download.add(lent.stamps->address(), lent.stamps->size());
  }
  stamps_.resize((download.size() - sizeof(RowCounts)) / 4);
  coherence_.transfers.finish_download("the world's entities");
  download.read(0, &read_counts_, sizeof(RowCounts));
  download.read(sizeof(RowCounts), stamps_.data(), stamps_.size() * 4);
  download.clear();
}

void DeviceRows::ask_changes(Download& download) {
  changes_.clear();
  const auto ask = [&](DeviceAddress from, void* to, std::uint64_t bytes) {
    download.add(from, bytes);
    changes_.push_back({to, bytes});
  };
  EntityTable& table = storage_.entities;
  for (std::uint32_t first = 0; first < read_counts_.used; first += slots_a_stamp) {
    if (stamps_[first / slots_a_stamp] == 0) continue;
    ask(address_in(storage_.device_slots->slots(), first), &table[first],
        std::min(slots_a_stamp, read_counts_.used - first) * sizeof(Slot));
  }
  for (std::size_t at = read_counts_.lowest_free; at < read_counts_.free_count;) {
    const std::size_t end = std::min<std::size_t>(round_up(at + 1, DeviceSlots::page_rows), read_counts_.free_count);
    ask(address_in(storage_.device_slots->free_list(), at), table.free_data() + at, (end - at) * 4);
    at = end;
  }
  for (const Lent& lent : lent()) {
    const Archetype& archetype = *lent.archetype;
    archetype.for_each_piece(0, read_counts_.sizes[archetype.lent], [&](RowAt at, std::uint32_t, std::uint32_t rows) {
      if (stamps_[lent.first_stamp + at.chunk->page * archetype.columns.size()] != 0)
        ask(coherence_.address(*at.chunk, 0), at.chunk->entities(), rows * sizeof(Entity));
    });
  }
}

void DeviceRows::take_stamps(const Lent& lent, std::uint32_t size) noexcept {
  Archetype& archetype = *lent.archetype;
  archetype.size = size;
  for (const auto& chunk : archetype.chunks) {
    if (chunk->count() == 0) {
      mirror_emptied(coherence_, *chunk);
      continue;
    }
    const std::uint32_t* const stamps = &stamps_[lent.first_stamp + chunk->page * archetype.columns.size()];
    if (stamps[0] != 0) chunk->arrived = first_clock_ + stamps[0];
    for (std::uint32_t column = 1; column < archetype.columns.size(); ++column) {
      std::uint64_t& written = chunk->cells[column].written;
      if (stamps[column] != 0) written = std::max(written, first_clock_ + stamps[column]);
      if (stamps[0] != 0 || stamps[column] != 0) coherence_.set_ahead(*chunk, column);
    }
  }
}

void DeviceRows::abandon(bool lost) noexcept {
  cancel();
  if (!storage_.rows_ahead) return;
  for (const Lent& lent : lent()) {
    Archetype& archetype = *lent.archetype;
    archetype.size = lent.host_size;
    for (const auto& chunk : std::span(archetype.chunks).subspan(archetype.used_chunks().size()))
      mirror_emptied(coherence_, *chunk);
    for (Column& column : std::span(archetype.columns).subspan(1)) column.lost = column.lost || lost;
    for (ComponentState* component : archetype.components) component->lost = component->lost || lost;
  }
  end();
}

}  // namespace throng::detail::ecs
