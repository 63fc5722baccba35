#include "ecs/device/fetch.hpp"

#include "core/fail.hpp"

namespace throng::detail::ecs {
namespace {

/// What one transfer takes of staging memory, at most, give or take a page.
constexpr std::uint64_t download_bytes = 64 << 20;

/// Worker threads cannot use the context.
void require_fetchable(const Coherence& coherence, const ComponentState& component, std::string_view parameter) {
  if (coherence.storage.activity.parallel == 0) return;
  fail(ErrorCode::invalid_state,
       "{} is newer on the GPU, and cannot be fetched through the world inside a system; take {}<{}>", component.name,
       parameter, component.name);
}

}  // namespace

Fetch::~Fetch() {
  if (coherence_ == nullptr) return;
  for (const ColumnSlice& slice : coherence_->wanted) slice.cell->wanted = false;
  coherence_->wanted.clear();
}

void Fetch::want(const ColumnSlice& slice) {
  if (!slice.cell->ahead || slice.cell->wanted) return;
  coherence_->wanted.push_back(slice);
  slice.cell->wanted = slice.whole;
}

void Fetch::want(const ComponentState& component, const Filter& filter) {
  if (component.pages_ahead == 0) return;
  for (Archetype* archetype : coherence_->storage.of(component).archetypes) {
    const std::uint32_t column = archetype->column_of(component.id);
    if (archetype->columns[column].pages_ahead == 0 || !archetype->matches(filter.with, filter.without)) continue;
    for (const auto& chunk : archetype->used_chunks()) want(ColumnSlice::of(*chunk, column));
  }
}

void Fetch::want_resource(const ComponentState& component) {
  if (coherence_ == nullptr) return;
  if (const auto& resource = coherence_->storage.of(component).resource) want(ColumnSlice::of(*resource));
}

void Fetch::want_removed(RowAt at, const ComponentState& component) {
  if (!component.journal) return;
  const std::uint32_t column = at.chunk->archetype->column_of(component.id);
  if (column != Archetype::absent) want(ColumnSlice::of_row(at, column));
}

void Fetch::want_removed(RowAt at, const Archetype* to) {
  for (const ComponentState* component : at.chunk->archetype->components) {
    if (to == nullptr || !to->has(component->id)) want_removed(at, *component);
  }
}

bool Fetch::sift() noexcept {
  std::erase_if(coherence_->wanted, [this](const ColumnSlice& slice) {
    if (slice.cell->ahead && !slice.all_marked()) return false;
    if (slice.cell->ahead && slice.whole) coherence_->catch_up(slice);
    slice.cell->wanted = false;
    return true;
  });
  return !coherence_->wanted.empty();
}

bool Fetch::still_needed() noexcept {
  if (coherence_ == nullptr || coherence_->wanted.empty()) return false;
  coherence_->prefetcher.land_finished();
  return !coherence_->notice_loss() && sift();
}

void Fetch::send() {
  if (still_needed()) coherence_->prefetcher.send(coherence_->wanted);
}

void Fetch::run(std::string_view action) {
  if (!still_needed()) return;
  const std::string_view caller = coherence_->storage.activity.caller;
  const std::string_view who = caller.empty() ? action : caller;
  count(who);
  const TraceSpan span(coherence_->transfers.gpu.tracer, TraceKind::wait, who);
  try {
    std::uint32_t latest = 0;
    for (const ColumnSlice& slice : coherence_->wanted) latest = std::max(latest, slice.cell->prefetch);
    if (latest != 0) coherence_->prefetcher.wait_for(latest);
    if (sift()) download();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::device_lost) throw;
    coherence_->give_up();
  }
}

void Fetch::count(std::string_view who) {
  std::vector<WaitLog::Part>& parts = coherence_->waits.scratch;
  parts.clear();
  for (const ColumnSlice& slice : coherence_->wanted) {
    const std::string_view name = slice.column->component().name;
    auto part = std::ranges::find(parts, name, &WaitLog::Part::what);
    if (part == parts.end()) part = parts.insert(part, {name});
    part->bytes += slice.bytes();
  }
  coherence_->waits.count(who, parts);
}

void Fetch::download() {
  Transfers& transfers = coherence_->transfers;
  transfers.mover.replay();
  for (std::span<ColumnSlice> left = coherence_->wanted; !left.empty();) {
    Download& download = transfers.start_download();
    std::size_t count = 0;
    for (; count < left.size() && download.size() < download_bytes; ++count) left[count].ask(download);
    transfers.finish_download("the world's columns");
    coherence_->statistics.bytes_read_back += download.size();
    take(left.first(count), download);
    download.clear();
    left = left.subspan(count);
  }
}

void Fetch::take(std::span<const ColumnSlice> slices, const Download& download) {
  constexpr std::uint64_t parallel_bytes = 1 << 20;
  // Single rows may share a page, and so its marks.
  if (download.size() >= parallel_bytes && std::ranges::all_of(slices, &ColumnSlice::whole)) {
    coherence_->executor.run(static_cast<std::uint32_t>(slices.size()),
                             [&](std::uint32_t i) { slices[i].take(download); });
  } else {
    for (const ColumnSlice& slice : slices) slice.take(download);
  }
  for (const ColumnSlice& slice : slices) {
    if (slice.whole) coherence_->catch_up(slice);
  }
}

void fetch_value(Coherence* coherence, RowAt at, std::size_t column, std::string_view action) {
  if (!at.chunk->cells[column].ahead) return;
  const ColumnSlice row = ColumnSlice::of_row(at, column);
  require_fetchable(*coherence, row.column->component(), "Lookup");
  if (row.all_marked()) return;
  Fetch fetch(coherence);
  fetch.want(ColumnSlice::of(*at.chunk, column));
  fetch.run(action);
}

void fetch_resource(Coherence* coherence, ResourceValue& resource, std::string_view action) {
  if (!resource.cell.ahead) return;
  require_fetchable(*coherence, resource.column.component(), "Resource");
  Fetch fetch(coherence);
  fetch.want(ColumnSlice::of(resource));
  fetch.run(action);
}

void fetch_pages(Coherence* coherence, Mirror& mirror, std::span<const std::uint32_t> pages, std::string_view who) {
  if (!mirror.attached()) return;
  const auto ahead =
      std::ranges::count_if(pages, [&](std::uint32_t page) { return mirror.ahead(*mirror.find_page(page)); });
  if (ahead == 0) return;
  if (coherence != nullptr && !coherence->notice_loss())
    coherence->count_wait(who, mirror.name(), static_cast<std::uint64_t>(ahead) * mirror.page_row_bytes());
  try {
    mirror.pull(pages);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::device_lost || coherence == nullptr || !coherence->notice_loss()) throw;
  }
}

void fetch_component(Coherence* coherence, const ComponentState& component, const Filter& filter,
                     std::string_view who) {
  if (coherence != nullptr) coherence->storage.catch_up(who);
  Fetch fetch(coherence);
  fetch.want(component, filter);
  fetch.run(who);
}

}  // namespace throng::detail::ecs
