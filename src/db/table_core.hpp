#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "throng/db/any_table.hpp"

#include "core/containers.hpp"
#include "core/copy_words.hpp"
#include "core/platform.hpp"
#include "db/row_slots.hpp"
#include "db/run_marks.hpp"
#include "mirror/row_source.hpp"

namespace throng::detail {

struct DatabaseState;

/// A table's rows, runs and ownership. `AnyTable` checks arguments; the calls here trust them.
class TableCore final : public RowSource {
 public:
  TableCore(DatabaseState& owner, std::string table_name, Schema row_schema, std::uint32_t page_rows);

  [[nodiscard]] std::byte* bytes(const Page& page, std::uint32_t index) const noexcept {
    return page.data + std::size_t{slots.slot_of(index)} * row_bytes();
  }

  /// Takes a row that `slots` has prepared, with these bytes, or zeros if they are null.
  Row create(std::uint32_t index, const std::byte* value) noexcept;
  RowRun create_run(std::uint32_t count, const std::byte* values);

  void write(Page& page, std::uint32_t index, ByteRange range, const std::byte* value) {
    if (!owned_.empty()) doom_runs(bytes(page, index), range, value);
    // The value may be the table's own bytes, from `get`.
    copy_words(bytes(page, index) + range.offset, value, range.size);
    mirror.mark(page, (slots.slot_of(index) * row_bytes() + range.offset) / 4, range.size / 4);
  }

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
  /// Makes room, so that writing or destroying this many rows cannot fail.
  void reserve_doomed(std::size_t rows) { reserve_more(doomed_, rows * owned_.size()); }
  /// Removes the runs that writes and removals have taken from their owners, and those that they own in turn.
  void finish() {
    if (!doomed_.empty()) destroy_doomed();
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
  AnyTable front{*this};
  alignas(AnyTable) std::byte
      typed_front[sizeof(AnyTable)] = {};  ///< Room for a `Table<T>`, which needs no destructor.

 private:
  struct Ownership {
    std::uint32_t offset;
    TableCore* target;
  };
  struct Doomed {
    TableCore* table;
    Row first;
  };

  /// Lists the runs that `row` loses when `range` gets `value`, or zeros if that is null.
  void doom_runs(const std::byte* row, ByteRange range, const std::byte* value);
  void destroy_doomed();

  std::size_t short_write_bytes_ = short_copy_bytes;  // Zero once a field owns runs.
  std::vector<Ownership> owned_;
  std::vector<Doomed> doomed_;
};

}  // namespace throng::detail
