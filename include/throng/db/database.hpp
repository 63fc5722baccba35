#pragma once

#include <memory>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "throng/core/bytes.hpp"
#include "throng/db/compute.hpp"
#include "throng/db/table.hpp"
#include "throng/gpu/context.hpp"

namespace throng {

namespace detail {
struct DatabaseState;
}

struct DatabaseOptions {
  /// Makes each run of a compute pass wait, so that a failed check is thrown by the `run` that caused it rather than by
  /// the next call that hands out a value. For debugging.
  bool checked = false;
  /// Makes a table give the handles that it would give were this the context's only database. Twin runs in one context
  /// then have equal hashes, and tables of one name take each other's rows.
  bool shared_handles = false;
};

struct TableOptions {
  /// A power of two from 64 to 2^20. By default, what keeps a page under 512 KiB, and 4,096 at most.
  std::uint32_t page_rows = 0;
};

/// What `AnyTable::glsl` gives for the table that these arguments would make. It needs no device, so a build can run
/// it.
[[nodiscard]] std::string table_glsl(std::string_view name, const Schema& schema, const TableGlslOptions& glsl,
                                     const TableOptions& options = {});

/// Owns tables, finds them by name, and makes compute passes over them. It can be destroyed with work and requests in
/// flight.
class Database {
 public:
  explicit Database(Context& context, const DatabaseOptions& options = {});
  Database(Database&&) noexcept;
  Database& operator=(Database&&) noexcept;
  ~Database();

  /// The table of this name, made at the first call. Later calls must give the same type, and the same options or none.
  /// The reference lasts as long as the database.
  AnyTable& table(std::string_view name, const Schema& schema, const TableOptions& options = {});

  template <Described T>
  Table<T>& table(std::string_view name, const TableOptions& options = {}) {
    static_assert(sizeof(Table<T>) == sizeof(AnyTable));
    AnyTable& any = table(name, schema_of<T>(), options);
    if constexpr (std::is_default_constructible_v<T>) set_default_row(any, bytes_of(T()));
    return *new (typed_front(any)) Table<T>(detail::core_of(any));
  }

  /// Null if there is no such table.
  [[nodiscard]] AnyTable* find_table(std::string_view name) const noexcept;
  /// In the order they were made.
  [[nodiscard]] std::vector<AnyTable*> tables() const;

  /// Compiles `body` to run on each live row of `table`, which it sees as `row`, with its handle as `self`.
  /// The options are any of `param<T>(name)`, `reads(other)`, `writes(other)` and `Helpers{code}`.
  template <class... Options>
  [[nodiscard]] auto compute(TableAccess table, std::string_view body, const Options&... options) {
    ComputeOptions all{.tables = {table}, .body = std::string(body)};
    (detail::add_option(all, options), ...);
    return typename detail::ComputeFor<Compute<>, Options...>::Type(compute(all));
  }

  /// The same with `writes(table)`.
  template <class... Options>
  [[nodiscard]] auto compute(AnyTable& table, std::string_view body, const Options&... options) {
    return compute(writes(table), body, options...);
  }

  [[nodiscard]] AnyCompute compute(const ComputeOptions& options);

  /// Waits for the commands so far, and throws if a check has failed in any of them.
  void check();

 private:
  static void* typed_front(AnyTable& table) noexcept;
  /// What a snapshot's rows take added fields from.
  static void set_default_row(AnyTable& table, std::span<const std::byte> row) noexcept;

  std::unique_ptr<detail::DatabaseState> state_;
};

}  // namespace throng
