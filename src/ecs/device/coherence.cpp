#include "ecs/device/coherence.hpp"

#include "core/fail.hpp"

namespace throng::detail::ecs {

Coherence::Coherence(Storage& stored, Executor& workers, Context& context)
    : context_(share(context)), storage(stored), executor(workers), transfers(Transfers::of(gpu_of(context))) {
  transfers.recipients.push_back(this);
  storage.keeper = &rows;
}

Coherence::~Coherence() { std::erase(transfers.recipients, this); }

void Coherence::require_device() {
  if (!notice_loss()) return;
  transfers.gpu.queue.throw_if_lost();
  fail(ErrorCode::device_lost, "the world has given up on {}, which finished without writing an answer",
       context_->device().name);
}

void Coherence::attach(Column& column, std::uint32_t count) {
  require_device();
  const bool of_entities = &column.component() == &storage.registry.entity_column();
  if (!of_entities && !column.component().schema) {
    fail(ErrorCode::invalid_argument, "{} has no THRONG_FIELDS declaration, so it stays on the CPU",
         column.component().name);
  }
  column.attach(*context_, count, of_entities ? statistics.bookkeeping_bytes : statistics.bytes_uploaded);
  ++layout_;
}

void Coherence::attach(Archetype& archetype, std::uint32_t column) {
  attach(archetype.columns[column], archetype.size);
  for (const auto& chunk : archetype.chunks)
    chunk->cells[column].page = archetype.columns[column].attached_page(chunk->page);
  archetype.mirrored = true;
  storage.addresses_cached = false;
}

Use Coherence::use_resource(ComponentState& component, Access access) {
  ResourceValue& resource = *storage.of(component).resource;
  if (!resource.column.attached()) attach(resource.column, 1);
  if (access == Access::write) {
    resource.cell.prefetch = 0;
    if (!resource.cell.ahead) fall_behind(ColumnSlice::of(resource));
  }
  return resource.column.use(access);
}

DeviceAddress Coherence::resource_address(const ComponentState& component) const noexcept {
  return storage.of(component).resource->column.address(0);
}

Use Coherence::use_slots() {
  if (!storage.device_slots) {
    require_device();
    storage.device_slots = std::make_unique<DeviceSlots>(*context_, storage.entities, statistics.bookkeeping_bytes);
    for (Archetype* archetype : storage.archetypes()) archetype->mirrored = true;
    storage.addresses_cached = false;
    ++layout_;
  }
  return storage.device_slots->use();
}

DeviceAddress Coherence::slots_address() const noexcept { return storage.device_slots->address(); }

void Coherence::count_wait(std::string_view who, std::string_view what, std::uint64_t bytes) {
  const WaitLog::Part part{what, bytes};
  waits.count(who, {&part, 1});
}

void Coherence::fall_behind(const ColumnSlice& slice) noexcept {
  slice.cell->ahead = true;
  ++pages_ahead_;
  if (slice.chunk == nullptr) return;
  ComponentState& component = slice.column->component();
  ++slice.column->pages_ahead;
  ++component.pages_ahead;
  storage.of(component).addresses[chunk_of(slice.chunk->first_place)] = nullptr;
}

void Coherence::catch_up(const ColumnSlice& slice) noexcept {
  slice.cell->ahead = false;
  slice.cell->prefetch = 0;
  --pages_ahead_;
  if (slice.chunk == nullptr) return;
  ComponentState& component = slice.column->component();
  --slice.column->pages_ahead;
  --component.pages_ahead;
  storage.of(component).addresses[chunk_of(slice.chunk->first_place)] = slice.cell->data;
  // An index fetches its keys before it looks at them, so it need not hear of a dispatch any sooner.
  for (TouchedEntities* index : component.indexes) {
    if (!index->complete) continue;
    for (const Entity entity : slice.chunk->live_entities()) index->touch(entity.index);
  }
}

/// Within a plan a column can get ahead by the arrival of rows, but a component that is ahead nowhere cannot.
void Coherence::expect_moves(const Archetype& from, Archetype* to, std::size_t count) {
  if (!any_ahead() || notice_loss()) return;
  std::size_t columns = 0;
  for (const Column& column : from.columns) {
    const ComponentState& component = column.component();
    if (component.pages_ahead == 0) continue;
    const bool kept = to != nullptr && to->has(component.id);
    columns += kept ? 2 : 1;
    if (kept && column.pages_ahead != 0) (void)use(*to, to->column_of(component.id), Access::write);
  }
  transfers.mover.reserve(moves_.add(storage.plan, columns * count));
}

/// Asking for the whole first gives the true figure, and leaves the budget to others if it cannot be had.
void Coherence::require_budget(const Archetype& archetype, std::size_t count) {
  if (notice_loss()) return;
  std::uint64_t bytes = 0;
  std::string names;
  for (const Column& column : archetype.columns) {
    if (!column.attached()) continue;
    const std::uint64_t lacking = column.mirror().device_bytes_to_reach(divide_up(count, archetype.chunk_rows()));
    if (lacking != 0) names += fmt::format("{}{}", names.empty() ? "" : ", ", column.component().name);
    bytes += lacking;
  }
  if (bytes != 0) transfers.gpu.allocator.require_budget(bytes, fmt::format("room for {} rows of {}", count, names));
}

void Coherence::forget_empty_chunks() noexcept {
  prefetcher.prune();
  ++layout_;
}

void Coherence::forget_resource(ResourceValue& resource) noexcept {
  if (resource.cell.ahead) catch_up(ColumnSlice::of(resource));
  prefetcher.prune();
  ++layout_;
}

void Coherence::forget_storage() noexcept {
  rows.abandon(false);
  prefetcher.drop_all();
  for (const auto& source : sources_) transfers.readback.drop_requests_to(*source);
  for (ComponentState& component : storage.registry.all()) {
    component.pages_ahead = 0;
    component.lost = false;
  }
  pages_ahead_ = 0;
  ++layout_;
}

bool Coherence::notice_loss() noexcept {
  if (transfers.gpu.queue.lost()) give_up();
  return gave_up_;
}

void Coherence::give_up() noexcept {
  if (std::exchange(gave_up_, true)) return;
  prefetcher.abandon_all();
  rows.abandon(true);
  storage.addresses_cached = false;
  const auto settle = [this](const ColumnSlice& slice) {
    if (!slice.cell->ahead) return;
    if (!slice.all_marked()) slice.column->lost = slice.column->component().lost = true;
    catch_up(slice);
  };
  for (Archetype* archetype : storage.archetypes()) {
    for (std::size_t column = 0; column < archetype->columns.size(); ++column) {
      for (const auto& chunk : archetype->used_chunks()) settle(ColumnSlice::of(*chunk, column));
      for (const auto& chunk : archetype->chunks) chunk->cells[column].page = nullptr;
      archetype->columns[column].detach();
    }
  }
  for (ComponentState& component : storage.registry.all()) {
    if (const auto& resource = storage.of(component).resource) {
      settle(ColumnSlice::of(*resource));
      resource->column.detach();
    }
  }
  storage.device_slots.reset();
  ++layout_;
}

void Coherence::receive() noexcept {
  // Other threads may be reading the world, and what is left lands when it is needed.
  if (storage.activity.parallel != 0) return;
  prefetcher.land_finished();
  notice_loss();
}

ComponentSource& Coherence::source(ComponentState& component, const Filter& filter) {
  if (std::ranges::any_of(storage.of(component).archetypes, &Archetype::is_lent)) storage.catch_up("values");
  for (const auto& source : sources_) {
    if (source->is_for(component, filter)) return *source;
  }
  return *sources_.emplace_back(std::make_unique<ComponentSource>(*this, component, filter));
}

bool Coherence::is_requested(const Archetype& archetype) const noexcept {
  return std::ranges::any_of(sources_, [&](const auto& source) { return source->covers(archetype); });
}

}  // namespace throng::detail::ecs
