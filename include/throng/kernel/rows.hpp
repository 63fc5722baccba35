#pragma once

#include "throng/db/table.hpp"
#include "throng/kernel/detail/atomics.hpp"
#include "throng/kernel/detail/takes.hpp"

namespace throng {

class AnyWorld;

/// Has the world's snapshots and hash hold the table, with those whose runs it owns, for as long as it lives. Giving it
/// to one of the world's kernels does the same. If the last load brought rows for it, it gets them now.
void save_with(AnyWorld& world, AnyTable& table);

namespace detail::kernel {

/// The base of both forms of `Rows`: checked access to a table's rows.
template <class T>
class THRONG_DETAIL_ON_DEVICE(parameter) RowsView {
 public:
  explicit RowsView(const AnyTable& table) noexcept : table_(&table) {}

  [[nodiscard]] THRONG_DETAIL_ON_DEVICE(query) bool contains(Row row) const noexcept { return table_->contains(row); }

 protected:
  /// The table was fetched before the kernel started.
  [[nodiscard]] THRONG_DETAIL_ON_DEVICE(query) T& element(Row row) const {
    return *reinterpret_cast<T*>(const_cast<std::byte*>(table_->peek_bytes(row).data()));
  }

 private:
  const AnyTable* table_;
};

}  // namespace detail::kernel

/// A kernel's view of a `Table<T>`, which is its argument. A dead row is an error, except
/// to `contains`.
template <class T>
class Rows : public detail::kernel::RowsView<const T> {
 public:
  using Rows::RowsView::RowsView;

  [[nodiscard]] const T& get(Row row) const { return this->element(row); }
};

/// The same with `atomic_add`, `atomic_min`, `atomic_max`, `atomic_or` and `atomic_and` in place of `get`.
template <class T>
class Rows<T&> : public detail::kernel::RowsView<T>, public detail::kernel::Atomics<Rows<T&>, Row, T> {
 public:
  using Rows::RowsView::RowsView;

 private:
  friend typename Rows::Atomics;
};

namespace detail::kernel {

MakeInput make_rows_input;

template <class P, class T>
struct Takes<P, Rows<T>> : TakesView<Rows<T>, const AnyTable> {
  using Takes::TakesView::TakesView;
  using Argument =
      std::conditional_t<is_written<T>, Table<std::remove_cvref_t<T>>&, const Table<std::remove_cvref_t<T>>&>;
  static constexpr Description description() {
    return {.make = make_rows_input, .family = "Rows", .schema = schema_for<T>, .writes = is_written<T>};
  }
};

}  // namespace detail::kernel
}  // namespace throng
