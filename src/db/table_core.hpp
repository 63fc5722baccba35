#pragma once

#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "throng/db/any_table.hpp"

#include "core/containers.hpp"
#include "core/copy_words.hpp"
#include "core/platform.hpp"
#include "db/row_slots.hpp"
#include "db/run_marks.hpp"
#include "db/table_attachment.hpp"
#include "mirror/readback/row_source.hpp"

namespace throng::detail {

struct DatabaseState;

/// Stores a table's rows and runs, and removes the runs that a row owns when it lets go of them. `AnyTable` checks
/// arguments; the calls here trust them.
class TableCore final : public RowSource {
 public:
  TableCore(DatabaseState& owner, std::string table_name, Schema row_schema, std::uint32_t page_rows);
  ~TableCore() override;

  [[nodiscard]] std::byte* bytes(const Page& page, std::uint32_t index) const noexcept {
    return page.data + std::size_t{slots.slot_of(index)} * row_bytes();
  }

  /// Makes the CPU copy of this range of a row the newest, with the rest of its page if that is what it takes.
  void fetch(Page& page, std::uint32_t index, ByteRange range) {
    if (mirror.ahead(page)) [[unlikely]]
      fetch_ahead(page, index, range);
  }
  void fetch_all();

  [[nodiscard]] bool owns_runs() const noexcept { return !owned_.empty(); }
  /// These come before any change to a table that owns runs, so that a failure changes nothing. The first throws if
  /// the values, one for each row's `range`, would have a row own a run of the wrong table, or cut a word of one.
  void check_owned_runs(ByteRange range, std::span<const std::byte> values) const;
  /// Fetches what says which runs go when this range of the row is overwritten, or all rows are.
  void fetch_owned_runs(Page& page, std::uint32_t index, ByteRange range);
  void fetch_all_owned_runs();

  /// Takes a row that `slots` has prepared, with these bytes, or zeros if they are null.
  Row create(std::uint32_t index, const std::byte* value) noexcept;
  RowRun create_run(std::uint32_t count, const std::byte* values);

  void write(Page& page, std::uint32_t index, ByteRange range, const std::byte* value) {
    if (!owned_.empty()) orphan_runs(bytes(page, index), range, value);
    // The value may be the table's own bytes, from `get`.
    if (range.size % 4 == 0) [[likely]] {
      copy_words(bytes(page, index) + range.offset, value, range.size);
    } else {
      std::memmove(bytes(page, index) + range.offset, value, range.size);
    }
    mirror.mark_bytes(page, slots.slot_of(index) * row_bytes() + range.offset, range.size);
  }

  /// `write` for the same range of many live rows, in order, from values that follow each other.
  void write_rows(std::span<const Row> rows, ByteRange range, const std::byte* values);

  /// The usual patch, checks included, or false. It calls nothing: the fewer instructions
  /// and stores a patch takes, the more of them wait for their cache misses at the same time.
  bool try_short_write(Row row, std::uint32_t offset, const std::byte* value, std::size_t size) noexcept {
    if (size - 1 >= short_write_bytes_ || (offset | size) % 4 != 0 || offset + size > row_bytes()) return false;
    Page* const page = slots.find(row);
    if (page == nullptr) return false;
    const std::uint32_t at = slots.slot_of(row.index) * row_bytes() + offset;
    std::byte* const target = page->data + at;
    platform::prefetch(target);
    platform::prefetch(target + size - 1);
    if (!page->dirty.try_extend_list(at / 4, static_cast<std::uint32_t>(size / 4))) return false;
    copy_few_words(target, value, size);
    return true;
  }

  void destroy(Page& page, std::uint32_t index);
  void destroy_run(Row first);
  void clear();

  void own_runs_at(std::uint32_t offset, TableCore& target);
  void each_owned_table(FunctionRef<void(TableCore&)> visit) const {
    for (const Ownership& owned : owned_) visit(*owned.target);
  }
  /// Drops the requests and removals that are for the present rows, which a snapshot's are about to replace.
  void forget_pending() noexcept;
  /// Makes room, so that writing or destroying this many rows cannot fail.
  void reserve_orphans(std::size_t rows) { reserve_more(orphans_, rows * owned_.size()); }
  /// Removes the runs that writes and removals have taken from their owners, and those that they own in turn.
  void finish() {
    if (!orphans_.empty()) destroy_orphans();
  }

  [[nodiscard]] const std::string& label() const noexcept override { return mirror.name(); }
  bool locate(std::span<const Row> rows, std::uint32_t offset, DeviceAddress* addresses) const noexcept override;
  [[nodiscard]] std::uint64_t removals() const noexcept override { return slots.removals(); }
  [[nodiscard]] std::uint32_t live_rows() const noexcept override { return slots.size(); }
  void list_rows(Row* rows) const noexcept override;
  void each_word(FunctionRef<void(std::uint32_t, std::uint64_t)> visit) const;

  DatabaseState& database;
  const std::string name;
  const Schema schema;
  Mirror mirror;
  RowSlots slots;
  RunMarks runs;
  TableAttachment attachment{*this};
  /// Where the accessors in a user's own shader report. They find it in the mirror's root.
  const std::shared_ptr<FaultSource> faults;
  AnyTable front{*this};
  alignas(AnyTable) std::byte
      typed_front[sizeof(AnyTable)] = {};  ///< Room for a `Table<T>`, which needs no destructor.

 private:
  /// A `RowRun` field whose rows, in `target`, go when the field is overwritten or its row is removed.
  struct Ownership {
    std::uint32_t offset;
    TableCore* target;
  };
  /// A run that has lost its owner, and is yet to be removed.
  struct Orphan {
    TableCore* table;
    Row first;
  };

  void fetch_ahead(Page& page, std::uint32_t index, ByteRange range);
  /// False after device loss, when the CPU's last copy stands. Throws on a thread that must not use the device.
  [[nodiscard]] bool can_fetch() const;
  /// Which rows a removal reaches in tables whose rows own runs in turn is not known beforehand, so they come whole.
  void fetch_owning_targets();

  /// Lists the runs that `row` loses when `range` gets `value`, or zeros if that is null.
  void orphan_runs(const std::byte* row, ByteRange range, const std::byte* value);
  void destroy_orphans();

  Transfers& transfers_;
  std::size_t short_write_bytes_;  // Zero for a bytewise mirror, and once a field owns runs.
  std::vector<Ownership> owned_;
  std::vector<Orphan> orphans_;
  std::vector<TableCore*> reached_;  // Scratch for `fetch_owning_targets`.
};

}  // namespace throng::detail
