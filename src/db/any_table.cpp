#include "throng/db/any_table.hpp"

#include "core/fail.hpp"
#include "db/database_state.hpp"
#include "db/table_core.hpp"
#include "db/table_glsl.hpp"

namespace throng {
namespace {

using detail::core_of;
using detail::fail;
using detail::Page;
using detail::TableCore;

[[noreturn]] void fail_stale(const TableCore& core, Row row) {
  if (!row) fail(ErrorCode::stale_handle, "{}: the row is null", core.label());
  if (!core.tag().is_foreign(row)) {
    fail(ErrorCode::stale_handle, "{}: row {} (generation {}) has been removed", core.label(), row.index,
         row.generation);
  }
  for (const auto& other : core.database.tables) {
    if (other->tag().is_foreign(row)) continue;
    fail(ErrorCode::stale_handle, "{} was given row {} of {}", core.label(), row.index, other->label());
  }
  fail(ErrorCode::stale_handle, "{} was given row {} of a table of another database", core.label(), row.index);
}

Page& live_page(const TableCore& core, Row row) {
  Page* page = core.slots.find(row);
  if (page == nullptr) fail_stale(core, row);
  return *page;
}

Page& removable_page(TableCore& core, Row row) {
  Page& page = live_page(core, row);
  if (core.runs.in_run(row.index)) {
    fail(ErrorCode::invalid_argument, "{}: row {} is part of a run; remove the run", core.label(), row.index);
  }
  if (core.owns_runs()) core.fetch_owned_runs(page, row.index, {0, core.row_bytes()});
  return page;
}

void check_run(const AnyTable& table, RowRun run) {
  if (table.contains(run)) return;
  if (core_of(table).tag().is_foreign(run.first)) fail_stale(core_of(table), run.first);
  fail(ErrorCode::stale_handle, "{}: the run of {} from row {} is null, or has been removed", core_of(table).label(),
       run.count, run.first.index);
}

void fetch_runs_owned_by(TableCore& core, RowRun run) {
  if (!core.owns_runs()) return;
  for (std::uint32_t index = run.first.index; index < run.first.index + run.count; ++index) {
    core.fetch_owned_runs(*core.slots.page_of(index), index, {0, core.row_bytes()});
  }
}

void check_words(const TableCore& core, std::uint32_t offset, std::size_t size) {
  if ((offset % 4 != 0 || size % 4 != 0) && !core.mirror.bytewise()) {
    fail(ErrorCode::invalid_argument, "{}: {} bytes at byte {} are not whole words", core.label(), size, offset);
  }
  if (offset + size > core.row_bytes()) {
    fail(ErrorCode::out_of_range, "{}: {} bytes at byte {} end past a row of {}", core.label(), size, offset,
         core.row_bytes());
  }
}

void check_values(const TableCore& core, std::size_t rows, ByteRange range, std::span<const std::byte> values) {
  if (values.size() != rows * range.size) {
    fail(ErrorCode::invalid_argument, "{}: {} values of {} bytes were expected, and {} bytes were given", core.label(),
         rows, range.size, values.size());
  }
  if (core.owns_runs()) core.check_owned_runs(range, values);
}

void check_rows(const TableCore& core, std::size_t rows, std::span<const std::byte> values) {
  check_values(core, rows, {0, core.row_bytes()}, values);
}

[[gnu::noinline]] void patch_any(TableCore& core, Row row, std::uint32_t offset, std::span<const std::byte> bytes) {
  Page& page = live_page(core, row);
  check_words(core, offset, bytes.size());
  if (bytes.empty()) return;
  const ByteRange range{offset, static_cast<std::uint32_t>(bytes.size())};
  if (core.owns_runs()) {
    core.check_owned_runs(range, bytes);
    core.fetch_owned_runs(page, row.index, range);
  }
  core.write(page, row.index, range, bytes.data());
  core.finish();
}

RowRun add_checked_run(TableCore& core, std::size_t count, const std::byte* values) {
  if (count == 0) fail(ErrorCode::invalid_argument, "{}: a run needs at least one row", core.label());
  if (count > 1u << 31)
    fail(ErrorCode::limit_exceeded, "{}: a run of {} rows is past the limit of 2^31", core.label(), count);
  return core.create_run(static_cast<std::uint32_t>(count), values);
}

}  // namespace

TableCore& detail::core_of(const AnyTable& table) noexcept { return static_cast<TableCore&>(table.source()); }

AnyTable::AnyTable(TableCore& core) noexcept : Readable(core) {
  core.mirror.set_owner_word(detail::Directory::stamp_word, detail::stamp_of(detail::shape_of(core)));
}

const std::string& AnyTable::name() const noexcept { return core_of(*this).name; }
const Schema& AnyTable::schema() const noexcept { return core_of(*this).schema; }
std::uint32_t AnyTable::page_rows() const noexcept { return core_of(*this).mirror.page_rows(); }
std::uint32_t AnyTable::size() const noexcept { return core_of(*this).slots.size(); }
bool AnyTable::contains(Row row) const noexcept { return core_of(*this).slots.find(row) != nullptr; }
Row AnyTable::row_at(std::uint32_t index) const noexcept { return core_of(*this).slots.row_at(index); }

TableMemory AnyTable::memory() const noexcept {
  const detail::Mirror& mirror = core_of(*this).mirror;
  TableMemory held{static_cast<std::uint32_t>(mirror.resident_pages().size()), mirror.cpu_bytes(),
                   mirror.device_bytes()};
  for (const std::uint32_t index : mirror.resident_pages()) {
    const detail::Page& page = *mirror.find_page(index);
    held.gpu_ahead += mirror.ahead(page) ? 1u : 0u;
    held.cpu_ahead += page.dirty.touched() ? 1u : 0u;
  }
  return held;
}

bool AnyTable::contains(RowRun run) const noexcept {
  return run.count > 0 && contains(run.first) && core_of(*this).runs.length_at(run.first.index) == run.count;
}

Row AnyTable::row_at(RowRun run, std::uint32_t position) const {
  // Measuring the run would make a walk along it quadratic; that its first row lives is what says it is current.
  const TableCore& core = core_of(*this);
  live_page(core, run.first);
  if (position >= run.count || !core.runs.in_run(run.first.index + position)) {
    fail(ErrorCode::out_of_range, "{}: a run of {} has no row {}", core.label(), run.count, position);
  }
  return row_at(run.first.index + position);
}

std::vector<Row> AnyTable::rows() const {
  std::vector<Row> live(size());
  core_of(*this).list_rows(live.data());
  return live;
}

void AnyTable::each_word(FunctionRef<void(std::uint32_t, std::uint64_t)> visit) const {
  core_of(*this).fetch_all();
  core_of(*this).each_word(visit);
}

Row AnyTable::add_bytes(std::span<const std::byte> value) {
  TableCore& core = core_of(*this);
  check_rows(core, 1, value);
  return core.create(core.slots.prepare_lowest(), value.data());
}

void AnyTable::add_bytes(std::span<const std::byte> values, std::span<Row> rows) {
  TableCore& core = core_of(*this);
  check_rows(core, rows.size(), values);
  core.slots.prepare_lowest(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i)
    rows[i] = core.create(core.slots.prepare_lowest(), &values[i * core.row_bytes()]);
}

Row AnyTable::insert_bytes_at(std::uint32_t index, std::span<const std::byte> value) {
  TableCore& core = core_of(*this);
  check_rows(core, 1, value);
  core.slots.prepare_at(index);
  return core.create(index, value.data());
}

RowRun AnyTable::add_run_bytes(std::span<const std::byte> values) {
  TableCore& core = core_of(*this);
  const std::size_t count = detail::divide_up(values.size(), core.row_bytes());
  check_rows(core, count, values);
  return add_checked_run(core, count, values.data());
}

RowRun AnyTable::add_run(std::uint32_t count) { return add_checked_run(core_of(*this), count, nullptr); }

void AnyTable::patch_bytes(Row row, std::uint32_t offset, std::span<const std::byte> bytes) {
  TableCore& core = core_of(*this);
  if (!core.try_short_write(row, offset, bytes.data(), bytes.size())) patch_any(core, row, offset, bytes);
}

void AnyTable::patch_bytes(std::span<const Row> rows, ByteRange range, std::span<const std::byte> values) {
  TableCore& core = core_of(*this);
  check_range(range);
  check_values(core, rows.size(), range, values);
  if (const Row* stale = core.slots.first_stale(rows)) fail_stale(core, *stale);
  if (values.empty()) return;
  if (core.owns_runs()) {
    for (const Row row : rows) core.fetch_owned_runs(*core.slots.page_of(row.index), row.index, range);
  }
  core.reserve_orphans(rows.size());
  core.write_rows(rows, range, values.data());
  core.finish();
}

void AnyTable::set_bytes(RowRun run, std::span<const std::byte> values) {
  TableCore& core = core_of(*this);
  check_run(*this, run);
  check_rows(core, run.count, values);
  fetch_runs_owned_by(core, run);
  core.reserve_orphans(run.count);
  for (std::uint32_t i = 0; i < run.count; ++i) {
    const std::uint32_t index = run.first.index + i;
    core.write(*core.slots.page_of(index), index, {0, core.row_bytes()}, &values[std::size_t{i} * core.row_bytes()]);
  }
  core.finish();
}

std::span<const std::byte> AnyTable::get_bytes(Row row) const {
  TableCore& core = core_of(*this);
  Page& page = live_page(core, row);
  core.fetch(page, row.index, {0, core.row_bytes()});
  return {core.bytes(page, row.index), core.row_bytes()};
}

const std::byte* AnyTable::field_bytes(Row row, ByteRange range) const {
  TableCore& core = core_of(*this);
  check_words(core, range.offset, range.size);
  Page& page = live_page(core, row);
  core.fetch(page, row.index, range);
  return core.bytes(page, row.index) + range.offset;
}

const std::byte* AnyTable::find_bytes(Row row) const {
  TableCore& core = core_of(*this);
  Page* page = core.slots.find(row);
  if (page == nullptr) return nullptr;
  core.fetch(*page, row.index, {0, core.row_bytes()});
  return core.bytes(*page, row.index);
}

std::span<const std::byte> AnyTable::peek_bytes(Row row) const {
  const TableCore& core = core_of(*this);
  return {core.bytes(live_page(core, row), row.index), core.row_bytes()};
}

void AnyTable::check_range(ByteRange range) const { check_words(core_of(*this), range.offset, range.size); }

void AnyTable::remove(Row row) {
  TableCore& core = core_of(*this);
  core.destroy(removable_page(core, row), row.index);
  core.finish();
}

void AnyTable::remove(std::span<const Row> rows) {
  TableCore& core = core_of(*this);
  for (const Row row : rows) removable_page(core, row);
  core.reserve_orphans(rows.size());
  for (const Row row : rows) {
    // A row that is named twice goes once.
    if (Page* page = core.slots.find(row)) core.destroy(*page, row.index);
  }
  core.finish();
}

void AnyTable::remove(RowRun run) {
  check_run(*this, run);
  fetch_runs_owned_by(core_of(*this), run);
  core_of(*this).destroy_run(run.first);
  core_of(*this).finish();
}

void AnyTable::clear() {
  core_of(*this).fetch_all_owned_runs();
  core_of(*this).clear();
  core_of(*this).finish();
}

Result<> AnyTable::try_remove(Row row) {
  return detail::attempt([&] { remove(row); });
}

void AnyTable::own_runs_at(std::uint32_t offset, AnyTable& target) {
  core_of(*this).own_runs_at(offset, core_of(target));
}

void AnyTable::read_bytes_now(Row row, std::uint32_t offset, std::span<std::byte> target) const {
  TableCore& core = core_of(*this);
  live_page(core, row);
  if (offset + target.size() > core.row_bytes()) {
    fail(ErrorCode::out_of_range, "{}: cannot read {} bytes at byte {} of a row of {}", core.label(), target.size(),
         offset, core.row_bytes());
  }
  core.mirror.read_now(row.index, offset, target);
}

void AnyTable::pull() {
  detail::Mirror& mirror = core_of(*this).mirror;
  mirror.pull(mirror.resident_pages());
}

Use AnyTable::use(Access access) const noexcept { return core_of(*this).mirror.use(access); }
DeviceAddress AnyTable::address() const noexcept { return core_of(*this).mirror.address(); }

std::string AnyTable::glsl(const TableGlslOptions& options) const {
  return detail::standalone_glsl(detail::shape_of(core_of(*this)), options);
}

}  // namespace throng
