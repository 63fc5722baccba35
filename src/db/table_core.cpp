#include "db/table_core.hpp"

#include "throng/core/field.hpp"

#include "core/fail.hpp"
#include "db/database_state.hpp"

namespace throng::detail {
namespace {

bool has_run_at(const Schema& type, std::uint32_t offset) {
  if (offset == 0 && type == schema_of<RowRun>()) return true;
  if (type.kind() == Schema::Kind::array) return has_run_at(type.element(), offset % type.element().size());
  return std::ranges::any_of(type.members(), [offset](const Schema::Member& member) {
    return offset - member.offset < member.type.size() && has_run_at(member.type, offset - member.offset);
  });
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
                             .alignment = std::max(64u, schema.alignment())}),
      slots(mirror) {}

Row TableCore::create(std::uint32_t index, const std::byte* value) noexcept {
  // A free row is zero on the CPU, and on the device either zero or marked, so zeros need no write.
  if (value != nullptr) {
    Page& page = *slots.page_of(index);
    std::memcpy(bytes(page, index), value, row_bytes());
    mirror.mark(page, slots.slot_of(index) * (row_bytes() / 4), row_bytes() / 4);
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

void TableCore::destroy(Page& page, std::uint32_t index) {
  if (!owned_.empty()) doom_runs(bytes(page, index), {0, row_bytes()}, nullptr);
  std::memset(bytes(page, index), 0, row_bytes());
  mirror.mark(page, slots.slot_of(index) * (row_bytes() / 4), row_bytes() / 4);
  slots.release(page, index);
}

void TableCore::destroy_run(Row first) {
  const std::uint32_t count = slots.find(first) != nullptr ? runs.length_at(first.index) : 0;
  if (count == 0) return;
  reserve_doomed(count);
  runs.remove(first.index, count);
  for (std::uint32_t index = first.index; index < first.index + count; ++index) destroy(*slots.page_of(index), index);
}

void TableCore::clear() {
  if (!owned_.empty()) {
    reserve_doomed(slots.size());
    each_word([this](std::uint32_t first, std::uint64_t live) {
      const Page& page = *slots.page_of(first);
      for_each_bit(live, [&](std::uint32_t bit) { doom_runs(bytes(page, first + bit), {0, row_bytes()}, nullptr); });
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

void TableCore::doom_runs(const std::byte* row, ByteRange range, const std::byte* value) {
  reserve_doomed(1);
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
    if (before && before != after) doomed_.push_back({owned.target, before});
  }
}

void TableCore::destroy_doomed() {
  // One list and no recursion: ownership can chain as deep as there are rows.
  while (!doomed_.empty()) {
    const Doomed run = doomed_.back();
    // Room comes first, so that without it the run stays listed for the next call.
    if (!run.table->owned_.empty()) {
      const std::size_t more = run.table->runs.length_at(run.first.index) * run.table->owned_.size();
      reserve_more(run.table->doomed_, more);
      if (run.table != this) reserve_more(doomed_, run.table->doomed_.size() + more);
    }
    doomed_.pop_back();
    run.table->destroy_run(run.first);
    if (run.table == this) continue;
    doomed_.insert(doomed_.end(), run.table->doomed_.begin(), run.table->doomed_.end());
    run.table->doomed_.clear();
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
