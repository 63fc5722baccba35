#include "db/table_core.hpp"

#include <array>

#include "throng/core/field.hpp"

#include "core/fail.hpp"
#include "core/worker_scope.hpp"
#include "db/bad_access.hpp"
#include "db/database_state.hpp"
#include "mirror/transfers.hpp"

namespace throng::detail {
namespace {

bool has_run_at(const Schema& type, std::uint32_t offset) {
  if (offset == 0 && type == schema_of<RowRun>()) return true;
  if (type.kind() == Schema::Kind::array) return has_run_at(type.element(), offset % type.element().size());
  return std::ranges::any_of(type.members(), [offset](const Schema::Member& member) {
    return offset - member.offset < member.type.size() && has_run_at(member.type, offset - member.offset);
  });
}

/// It follows from the name, so that handles are the same in every run. Where another live table of the context has
/// that tag, as one of the same name does, it is the next of a series that follows from the name.
std::uint32_t choose_tag(const DatabaseState& database, std::string_view name) {
  std::uint64_t state = 0xCBF29CE484222325;  // FNV-1a, and then SplitMix64.
  for (const char c : name) state = (state ^ static_cast<unsigned char>(c)) * 0x100000001B3;
  for (;;) {
    std::uint64_t mixed = state += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
    const std::uint32_t tag = (static_cast<std::uint32_t>(mixed >> 32) | 0x80000000u) & ~1u;
    const bool taken =
        database.options.shared_handles
            ? std::ranges::any_of(database.tables, [tag](const auto& table) { return table->tag().bits == tag; })
            : std::ranges::count(Transfers::of(gpu_of(database.context)).tags, tag, &HandleTag::bits) > 0;
    if (!taken) return tag;
  }
}

std::shared_ptr<FaultSource> open_table_faults(Gpu& gpu, std::string_view name) {
  std::vector<FaultSite> sites;
  add_bad_access_sites(sites, "it", name);
  return gpu.faults.open(fmt::format("a shader with the accessors of table '{}'", name), std::move(sites));
}

}  // namespace

TableCore::TableCore(DatabaseState& owner, std::string table_name, Schema row_schema, std::uint32_t page_rows)
    : RowSource(gpu_of(owner.context), row_schema.size()),
      database(owner),
      name(std::move(table_name)),
      schema(std::move(row_schema)),
      mirror(owner.context, {.name = fmt::format("table '{}'", name),
                             .row_bytes = schema.size(),
                             .page_rows = page_rows,
                             .trailer_words = RowSlots::trailer_words(page_rows),
                             .alignment = std::max(64u, schema.alignment()),
                             .bytewise = schema.has_narrow_numbers()}),
      slots(mirror, choose_tag(owner, name)),
      faults(open_table_faults(gpu_of(owner.context), name)),
      transfers_(Transfers::of(gpu_of(owner.context))),
      short_write_bytes_(mirror.bytewise() ? 0 : short_copy_bytes) {
  use_tag(slots.tag());
  mirror.set_owner_word(2, static_cast<std::uint32_t>(faults->address()));
  mirror.set_owner_word(3, static_cast<std::uint32_t>(faults->address() >> 32));
  transfers_.tables.add(attachment);
  transfers_.tags.push_back(&slots.tag());
}

TableCore::~TableCore() { std::erase(transfers_.tags, &slots.tag()); }

void TableCore::forget_pending() noexcept {
  transfers_.readback.drop_requests_to(*this);
  orphans_.clear();
}

bool TableCore::can_fetch() const {
  if (transfers_.gpu.queue.lost()) return false;
  if (!WorkerScope::is_open()) return true;
  fail(ErrorCode::invalid_state,
       "{} is newer on the GPU, and cannot be fetched inside a system; pull it before, take World& or Rows<T>, or use "
       "peek for the CPU's last copy",
       label());
}

void TableCore::fetch_ahead(Page& page, std::uint32_t index, ByteRange range) {
  if (!can_fetch()) return;
  const std::uint32_t first = mirror.units_in(slots.slot_of(index) * row_bytes() + range.offset);
  const std::uint32_t end = first + mirror.units_in(range.size);
  if (page.dirty.touched() && page.dirty.bits().next_clean(first, end) == end) return;
  mirror.pull({&page.index, 1});
}

void TableCore::fetch_all() {
  if (mirror.any_ahead() && can_fetch()) mirror.pull(mirror.resident_pages());
}

void TableCore::check_owned_runs(ByteRange range, std::span<const std::byte> values) const {
  for (const Ownership& owned : owned_) {
    for (const std::uint32_t edge : {range.offset, range.offset + range.size}) {
      if (edge % 4 == 0 || edge - owned.offset >= sizeof(RowRun)) continue;
      fail(ErrorCode::invalid_argument, "{}: the RowRun at byte {} owns rows, so it is written only in whole words",
           label(), owned.offset);
    }
    const std::uint32_t within = owned.offset + range_of(&Row::generation).offset - range.offset;
    if (within >= range.size) continue;
    for (std::size_t at = within; at < values.size(); at += range.size) {
      Row first;
      std::memcpy(&first.generation, &values[at], sizeof(first.generation));
      if (!owned.target->tag().is_foreign(first)) continue;
      fail(ErrorCode::stale_handle, "{}: the RowRun at byte {} owns rows of {}, and was given a run of another table",
           label(), owned.offset, owned.target->label());
    }
  }
}

void TableCore::fetch_owned_runs(Page& page, std::uint32_t index, ByteRange range) {
  bool any = false;
  for (const Ownership& owned : owned_) {
    if (owned.offset >= range.offset + range.size || owned.offset + sizeof(Row) <= range.offset) continue;
    fetch(page, index, {owned.offset, sizeof(Row)});
    any = true;
  }
  if (any) fetch_owning_targets();
}

void TableCore::fetch_all_owned_runs() {
  if (!owns_runs()) return;
  fetch_all();
  fetch_owning_targets();
}

void TableCore::fetch_owning_targets() {
  reached_.clear();
  const auto reach_from = [this](const TableCore& table) {
    for (const Ownership& owned : table.owned_) {
      if (owned.target->owns_runs() && std::ranges::count(reached_, owned.target) == 0)
        reached_.push_back(owned.target);
    }
  };
  reach_from(*this);
  // The list grows as it is read.
  for (std::size_t next = 0; next < reached_.size();) {
    TableCore& table = *reached_[next++];
    table.fetch_all();
    reach_from(table);
  }
}

Row TableCore::create(std::uint32_t index, const std::byte* value) noexcept {
  // A free row is zero on the CPU, and on the device either zero or marked, so zeros need no write.
  if (value != nullptr) {
    Page& page = *slots.page_of(index);
    std::memcpy(bytes(page, index), value, row_bytes());
    mirror.mark(page, slots.slot_of(index) * mirror.row_units(), mirror.row_units());
  }
  return slots.take(index);
}

RowRun TableCore::create_run(std::uint32_t count, const std::byte* values) {
  const std::uint32_t first = slots.prepare_first_fit(count);
  runs.reserve(first + count);
  runs.add(first, count);
  for (std::uint32_t i = 0; i < count; ++i)
    create(first + i, values != nullptr ? values + std::size_t{i} * row_bytes() : nullptr);
  return {slots.row_at(first), count};
}

void TableCore::write_rows(std::span<const Row> rows, ByteRange range, const std::byte* values) {
  /// A row whose loading has been started.
  struct Pending {
    Page* page;
    std::uint32_t at;
  };
  constexpr std::size_t lead = 16;
  std::array<Pending, lead> ring{};
  const std::uint32_t stride = row_bytes();
  const std::uint32_t shift = mirror.page_shift();
  const std::uint32_t mask = mirror.page_rows() - 1;
  const auto start = [&](std::size_t i) {
    Page* const page = mirror.find_page(rows[i].index >> shift);
    const std::uint32_t at = (rows[i].index & mask) * stride + range.offset;
    platform::prefetch(page->data + at);
    platform::prefetch(page->data + at + range.size - 1);
    ring[i % lead] = {page, at};
  };
  for (std::size_t i = 0; i < std::min(lead, rows.size()); ++i) start(i);
  const bool is_short = range.size <= short_write_bytes_;
  for (std::size_t i = 0; i < rows.size(); ++i, values += range.size) {
    const auto [page, at] = ring[i % lead];
    if (i + lead < rows.size()) start(i + lead);
    if (is_short && page->dirty.try_extend_list(at / 4, range.size / 4)) [[likely]] {
      copy_few_words(page->data + at, values, range.size);
    } else {
      write(*page, rows[i].index, range, values);
    }
  }
}

void TableCore::destroy(Page& page, std::uint32_t index) {
  if (!owned_.empty()) orphan_runs(bytes(page, index), {0, row_bytes()}, nullptr);
  std::memset(bytes(page, index), 0, row_bytes());
  mirror.mark(page, slots.slot_of(index) * mirror.row_units(), mirror.row_units());
  slots.release(page, index);
}

void TableCore::destroy_run(Row first) {
  const std::uint32_t count = slots.find(first) != nullptr ? runs.length_at(first.index) : 0;
  if (count == 0) return;
  reserve_orphans(count);
  runs.remove(first.index, count);
  for (std::uint32_t index = first.index; index < first.index + count; ++index) destroy(*slots.page_of(index), index);
}

void TableCore::clear() {
  if (!owned_.empty()) {
    reserve_orphans(slots.size());
    each_word([this](std::uint32_t first, std::uint64_t live) {
      const Page& page = *slots.page_of(first);
      for_each_bit(live, [&](std::uint32_t bit) { orphan_runs(bytes(page, first + bit), {0, row_bytes()}, nullptr); });
    });
  }
  slots.release_all();
  runs.clear();
}

void TableCore::own_runs_at(std::uint32_t offset, TableCore& target) {
  if (&target.database != &database) {
    fail(ErrorCode::invalid_argument, "{} cannot own runs of {}, which is in another database", label(),
         target.label());
  }
  if (offset >= row_bytes() || !has_run_at(schema, offset)) {
    fail(ErrorCode::invalid_argument, "{} has no RowRun at byte {} of its rows", label(), offset);
  }
  const auto known = std::ranges::find(owned_, offset, &Ownership::offset);
  if (known == owned_.end()) {
    owned_.push_back({offset, &target});
    short_write_bytes_ = 0;
  } else if (known->target != &target) {
    fail(ErrorCode::invalid_state, "{}: the RowRun at byte {} already owns rows of {}", label(), offset,
         known->target->label());
  }
}

void TableCore::orphan_runs(const std::byte* row, ByteRange range, const std::byte* value) {
  reserve_orphans(1);
  for (const Ownership& owned : owned_) {
    Row before;
    std::memcpy(&before, row + owned.offset, sizeof(before));
    Row after = before;
    for (const auto word : {&Row::index, &Row::generation}) {
      const std::uint32_t at = owned.offset + range_of(word).offset - range.offset;
      if (at >= range.size) continue;
      after.*word = 0;
      if (value != nullptr) std::memcpy(&(after.*word), value + at, 4);
    }
    const HandleTag& tag = owned.target->tag();
    const bool kept = before.index == after.index && tag.matches(before.generation, after.generation);
    if (before && !kept) orphans_.push_back({owned.target, before});
  }
}

void TableCore::destroy_orphans() {
  // One list and no recursion: ownership can chain as deep as there are rows.
  while (!orphans_.empty()) {
    const Orphan run = orphans_.back();
    // Room comes first, so that without it the run stays listed for the next call.
    if (!run.table->owned_.empty()) {
      const std::size_t more = run.table->runs.length_at(run.first.index) * run.table->owned_.size();
      reserve_more(run.table->orphans_, more);
      if (run.table != this) reserve_more(orphans_, run.table->orphans_.size() + more);
    }
    orphans_.pop_back();
    run.table->destroy_run(run.first);
    if (run.table == this) continue;
    orphans_.insert(orphans_.end(), run.table->orphans_.begin(), run.table->orphans_.end());
    run.table->orphans_.clear();
  }
}

bool TableCore::locate(std::span<const Row> rows, std::uint32_t offset, DeviceAddress* addresses) const noexcept {
  return slots.locate(rows, offset, addresses);
}

void TableCore::list_rows(Row* rows) const noexcept {
  each_word([&](std::uint32_t first, std::uint64_t live) {
    for_each_bit(live, [&](std::uint32_t bit) { *rows++ = slots.row_at(first + bit); });
  });
}

void TableCore::each_word(FunctionRef<void(std::uint32_t, std::uint64_t)> visit) const {
  // The visitor may free pages, so nothing is held across a call to it.
  for (std::uint32_t first = 0; first < 1u << 31;) {
    if (const Page* page = slots.page_of(first)) {
      if (const std::uint64_t live = slots.occupancy(*page)[slots.slot_of(first) / 64]; live != 0) visit(first, live);
      first += 64;
      continue;
    }
    const auto resident = mirror.resident_pages();
    const auto next = std::ranges::upper_bound(resident, first >> mirror.page_shift());
    if (next == resident.end()) return;
    first = *next << mirror.page_shift();
  }
}

}  // namespace throng::detail
