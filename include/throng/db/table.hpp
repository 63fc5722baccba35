#pragma once

#include <array>
#include <cstring>
#include <span>
#include <type_traits>

#include "throng/core/bytes.hpp"
#include "throng/core/field.hpp"
#include "throng/core/fields.hpp"
#include "throng/db/any_table.hpp"

namespace throng {

/// Rows of `T` that live on the CPU and the GPU. `AnyTable` gives the contracts, and what needs no type.
template <Described T>
class Table : public AnyTable {
  static_assert(sizeof(T) % 4 == 0, "a table's rows are whole 32-bit words; use a struct that is alignas(4)");

 public:
  using value_type = T;
  using AnyTable::add_run;
  using AnyTable::AnyTable;

  Row add(const T& value) { return add_bytes(bytes_of(value)); }
  void add(std::span<const T> values, std::span<Row> rows) { add_bytes(std::as_bytes(values), rows); }
  Row insert_at(std::uint32_t index, const T& value) { return insert_bytes_at(index, bytes_of(value)); }
  RowRun add_run(std::span<const T> values) { return add_run_bytes(std::as_bytes(values)); }

  void set(Row row, const T& value) { patch_bytes(row, 0, bytes_of(value)); }
  void set(std::span<const Row> rows, std::span<const T> values) {
    patch_bytes(rows, {0, sizeof(T)}, std::as_bytes(values));
  }
  void set(RowRun run, std::span<const T> values) { set_bytes(run, std::as_bytes(values)); }

  /// Writes one field, or several: `patch(row, &Light::radius, 5.0f, &Light::age, 0.0f)`. Only their bytes are
  /// uploaded. Every value is read before any is written, so they may come from `get` of the same row.
  template <FieldOf<T> Part, class... More>
  void patch(Row row, Part part, const FieldType<Part>& value, const More&... more) {
    if constexpr (sizeof...(More) == 0) {
      patch_bytes(row, detail::range_of(part).offset, bytes_of(value));
    } else {
      patch_after([&] { patch(row, part, value); }, row, more...);
    }
  }

  template <FieldOf<T> Part>
  void patch(std::span<const Row> rows, Part part, std::span<const FieldType<Part>> values) {
    patch_bytes(rows, detail::range_of(part), std::as_bytes(values));
  }

  /// The newest value, which may take a wait. The reference is valid until the row is removed, but does not follow
  /// later shaders.
  [[nodiscard]] const T& get(Row row) const { return *reinterpret_cast<const T*>(get_bytes(row).data()); }

  template <FieldOf<T> Part>
  [[nodiscard]] const FieldType<Part>& get(Row row, Part part) const {
    return *reinterpret_cast<const FieldType<Part>*>(field_bytes(row, detail::range_of(part)));
  }

  /// The CPU's last copy, which may lack what shaders have written. Never waits. `set` of an edited copy would erase
  /// their writes; use `patch`.
  [[nodiscard]] const T& peek(Row row) const { return *reinterpret_cast<const T*>(peek_bytes(row).data()); }

  /// The device's value. Blocks; for tools and tests.
  [[nodiscard]] T read_now(Row row) const {
    T value = peek(row);
    read_bytes_now(row, 0, writable_bytes_of(value));
    return value;
  }

  /// Calls `visit(row, value)` for each live row, by rising index. It may change the table; rows that it adds
  /// may or may not be visited.
  template <class Visit>
  void each(Visit&& visit) const {
    each_word([&](std::uint32_t first, std::uint64_t live) {
      for (; live != 0; live &= live - 1) {
        if (const Row row = row_at(first + static_cast<std::uint32_t>(std::countr_zero(live)))) visit(row, get(row));
      }
    });
  }

  /// See `own_runs_at`.
  template <FieldOf<T> Part>
    requires std::is_same_v<FieldType<Part>, RowRun>
  void own_runs(Part part, AnyTable& target) {
    own_runs_at(detail::range_of(part).offset, target);
  }

  Result<Row> try_add(const T& value) {
    return detail::attempt([&] { return add(value); });
  }
  Result<Row> try_insert_at(std::uint32_t index, const T& value) {
    return detail::attempt([&] { return insert_at(index, value); });
  }
  Result<RowRun> try_add_run(std::span<const T> values) {
    return detail::attempt([&] { return add_run(values); });
  }
  Result<> try_set(Row row, const T& value) {
    return detail::attempt([&] { set(row, value); });
  }
  template <FieldOf<T> Part, class... More>
  Result<> try_patch(Row row, Part part, const FieldType<Part>& value, const More&... more) {
    return detail::attempt([&] { patch(row, part, value, more...); });
  }
  /// As `get`, but null for a row that is not there.
  [[nodiscard]] const T* find(Row row) const { return reinterpret_cast<const T*>(find_bytes(row)); }

 private:
  /// Checks and copies each of these patches, and only then writes the earlier ones and these, in order.
  template <class Earlier, FieldOf<T> Part, class... More>
  void patch_after(const Earlier& write_earlier, Row row, Part part, const FieldType<Part>& value,
                   const More&... more) {
    check_range(detail::range_of(part));
    std::array<std::byte, sizeof(value)> copy;
    std::memcpy(copy.data(), &value, sizeof(value));
    const auto write = [&] {
      write_earlier();
      patch_bytes(row, detail::range_of(part).offset, copy);
    };
    if constexpr (sizeof...(More) == 0) {
      write();
    } else {
      patch_after(write, row, more...);
    }
  }
};

}  // namespace throng
