#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "throng/core/result.hpp"
#include "throng/core/schema.hpp"
#include "throng/db/row_run.hpp"
#include "throng/gpu/use.hpp"
#include "throng/mirror/reader.hpp"

namespace throng {

class AnyTable;

namespace detail {
class TableCore;
TableCore& core_of(const AnyTable& table) noexcept;
}  // namespace detail

/// What a table holds on each processor, and how many of its pages are newer on one than on the other.
struct TableMemory {
  std::uint32_t pages = 0;
  std::uint64_t cpu_bytes = 0;
  std::uint64_t gpu_bytes = 0;
  std::uint32_t gpu_ahead = 0;  ///< Pages that a read would have to wait for.
  std::uint32_t cpu_ahead = 0;  ///< Pages with changes that have not gone up yet.
};

/// Chooses the accessors that `AnyTable::glsl` writes for a shader of your own.
struct TableGlslOptions {
  /// A GLSL expression for the table's `address()`, as a `uvec2`, such as a push constant declared before this text.
  std::string address{};
  Access access = Access::read;
  /// Whether the use of a row or an element that is not there becomes an error. Without that, accessors that only read
  /// store nothing, which keeps a fragment shader's early depth test; such a read then gives zeros.
  bool report = true;
};

/// A table whose rows are bytes laid out by a schema. `Table<T>` adds the typed forms.
///
/// A write changes the CPU copy and marks its words; they go up before the next command that uses the table, or at the
/// end of the frame. A call that fails changes nothing, whatever the number of rows it was given.
///
/// A read gives the newest value. If shaders have had write access since the row's page last came back, it waits for
/// that page, unless the CPU has just written what is read. Inside a system that does not take `World&` it throws
/// instead, since workers never use the GPU. Once the device is lost, the CPU's last copy stands.
class AnyTable : public Readable {
 public:
  explicit AnyTable(detail::TableCore& core) noexcept;
  AnyTable(const AnyTable&) = delete;
  AnyTable& operator=(const AnyTable&) = delete;

  [[nodiscard]] const std::string& name() const noexcept;
  [[nodiscard]] const Schema& schema() const noexcept;
  [[nodiscard]] std::uint32_t page_rows() const noexcept;
  [[nodiscard]] TableMemory memory() const noexcept;

  /// Live rows.
  [[nodiscard]] std::uint32_t size() const noexcept;
  [[nodiscard]] bool contains(Row row) const noexcept;
  [[nodiscard]] bool contains(RowRun run) const noexcept;
  /// The live row with this index, or the null row.
  [[nodiscard]] Row row_at(std::uint32_t index) const noexcept;
  [[nodiscard]] Row row_at(RowRun run, std::uint32_t position) const;
  /// Live rows, by rising index.
  [[nodiscard]] std::vector<Row> rows() const;

  /// Takes the lowest free index.
  Row add_bytes(std::span<const std::byte> value);
  /// Adds one row for each of `rows`, and writes their handles there.
  void add_bytes(std::span<const std::byte> values, std::span<Row> rows);
  /// Takes the given index, which must be free. Indices can be far apart: only touched pages cost memory.
  Row insert_bytes_at(std::uint32_t index, std::span<const std::byte> value);
  /// Takes the first stretch of free indices that is long enough for the values. A run may cross pages.
  RowRun add_run_bytes(std::span<const std::byte> values);
  /// The same, with rows of zeros.
  RowRun add_run(std::uint32_t count);

  /// Writes whole words of a row, and leaves the device's other words as they are. In a type with narrow numbers, it
  /// can be any bytes.
  void patch_bytes(Row row, std::uint32_t offset, std::span<const std::byte> bytes);
  /// Writes the same range of several rows, from values that follow each other with no gaps.
  void patch_bytes(std::span<const Row> rows, ByteRange range, std::span<const std::byte> values);
  /// Writes every row of a run.
  void set_bytes(RowRun run, std::span<const std::byte> values);

  /// The newest value. The bytes stay where they are until the row is removed, but do not follow later shaders.
  [[nodiscard]] std::span<const std::byte> get_bytes(Row row) const;
  /// The CPU's last copy, which may lack what shaders have written. Never waits.
  [[nodiscard]] std::span<const std::byte> peek_bytes(Row row) const;

  /// A row of a run can go only with its run.
  void remove(Row row);
  void remove(std::span<const Row> rows);
  void remove(RowRun run);
  void clear();
  Result<> try_remove(Row row);

  /// Declares that the `RowRun` at this offset of each row owns its rows in `target`, which may be this table. They are
  /// removed when the row is, or when the CPU writes another run there; either reads the field first, and so may wait.
  /// If the heap runs out among runs that own runs in turn, the call throws with its own change made, and this table's
  /// next patch or removal removes the rest.
  void own_runs_at(std::uint32_t offset, AnyTable& target);

  /// The device's bytes from `offset` in the row, as all commands so far leave them. Blocks; for tools and tests.
  void read_bytes_now(Row row, std::uint32_t offset, std::span<std::byte> target) const;
  /// Fetches, in one wait, every page that a read would wait for. Words that the CPU has written since are kept.
  void pull();

  /// For commands of your own: the table's entry among their uses, the one address that they reach it by, which never
  /// changes, and its accessors. docs/tables.md lists those.
  [[nodiscard]] Use use(Access access) const noexcept;
  [[nodiscard]] DeviceAddress address() const noexcept;
  [[nodiscard]] std::string glsl(const TableGlslOptions& options) const;

 protected:
  /// Null for a dead row.
  [[nodiscard]] const std::byte* find_bytes(Row row) const;
  [[nodiscard]] const std::byte* field_bytes(Row row, ByteRange range) const;
  void check_range(ByteRange range) const;
  /// Fetches the table, and calls `visit(first, live)` for each 64 indices of which any is live, rising: bit `i` is
  /// index `first + i`.
  void each_word(FunctionRef<void(std::uint32_t first, std::uint64_t live)> visit) const;

 private:
  friend detail::TableCore& detail::core_of(const AnyTable& table) noexcept;
};

}  // namespace throng
