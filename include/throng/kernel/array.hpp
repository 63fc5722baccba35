#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "throng/core/bytes.hpp"
#include "throng/core/field.hpp"
#include "throng/kernel/detail/atomics.hpp"
#include "throng/kernel/detail/takes.hpp"

namespace throng {

class AnyWorld;

namespace detail::kernel {

struct ArrayState;

/// What a snapshot says of a type that has no declaration: only its size.
[[nodiscard]] Schema opaque_schema(std::uint32_t size);

template <class T>
[[nodiscard]] Schema element_schema() {
  if constexpr (Described<T>) {
    return schema_of<T>();
  } else {
    return opaque_schema(sizeof(T));
  }
}

[[noreturn]] void raise_bad_index(const ArrayState& array, std::uint64_t index);

/// Where an array's elements are on the CPU, during one run of a kernel.
struct ArrayPages {
  /// Throws for an index past the end.
  [[nodiscard]] std::byte* element(std::uint32_t index, std::size_t element_size) const {
    if (index >= size) raise_bad_index(*state, index);
    return pages[index >> shift] + (index & ((1u << shift) - 1)) * element_size;
  }

  std::byte* const* pages = nullptr;
  std::uint32_t size = 0;
  std::uint32_t shift = 0;
  const ArrayState* state = nullptr;
};

/// The base of both forms of `Array`: checked access to the elements.
template <class T>
class THRONG_DETAIL_ON_DEVICE(parameter) ArrayView {
 public:
  explicit ArrayView(const ArrayPages& pages) noexcept : pages_(pages) {}

  [[nodiscard]] THRONG_DETAIL_ON_DEVICE(query) std::uint32_t size() const noexcept { return pages_.size; }

 protected:
  [[nodiscard]] THRONG_DETAIL_ON_DEVICE(query) T& element(std::uint32_t index) const {
    return *reinterpret_cast<T*>(pages_.element(index, sizeof(T)));
  }

 private:
  ArrayPages pages_;
};

}  // namespace detail::kernel

/// The part of a `SharedArray` that needs no C++ type: an array whose elements are bytes laid out by a schema.
class AnyArray {
 public:
  /// Each element starts as `value`, or else as zeros.
  AnyArray(AnyWorld& world, std::string_view name, const Schema& element, std::uint32_t size,
           std::span<const std::byte> value = {});

  [[nodiscard]] std::uint32_t size() const noexcept;
  /// Of an element.
  [[nodiscard]] const Schema& schema() const;

  /// As `SharedArray::get`. The bytes do not follow later kernels on the GPU.
  [[nodiscard]] std::span<const std::byte> get_bytes(std::uint32_t index) const;
  /// Writes whole elements from `first` on.
  void set_bytes(std::uint32_t first, std::span<const std::byte> values);
  void fill_bytes(std::span<const std::byte> value);

 protected:
  [[nodiscard]] const std::byte* read(std::uint32_t index) const;
  void write(std::uint32_t first, std::span<const std::byte> values);
  void write_part(std::uint32_t index, std::uint32_t offset, std::span<const std::byte> value);
  void write_all(std::span<const std::byte> value);

 private:
  friend const std::shared_ptr<detail::kernel::ArrayState>& state_of(const AnyArray& array) noexcept {
    return array.state_;
  }

  std::shared_ptr<detail::kernel::ArrayState> state_;
};

/// A fixed number of values that kernels on either side share with the CPU, such as a flow field. A write uploads only
/// its own bytes. Copies are handles to the same array, and what needs its world is an error once that has ended.
/// Snapshots hold it by its name, and one that is made after a load starts with its saved values.
template <class T>
class SharedArray : public AnyArray {
 public:
  SharedArray(AnyWorld& world, std::string_view name, std::uint32_t size, const T& value = T{})
      : AnyArray(world, name, detail::kernel::element_schema<T>(), size, bytes_of(value)) {}

  /// A counted wait, if a kernel on the GPU has had write access since the last.
  [[nodiscard]] T get(std::uint32_t index) const { return *reinterpret_cast<const T*>(read(index)); }

  /// None of these waits.
  void set(std::uint32_t index, const T& value) { write(index, bytes_of(value)); }
  void set(std::uint32_t first, std::span<const T> values) { write(first, std::as_bytes(values)); }
  void fill(const T& value) { write_all(bytes_of(value)); }
  template <FieldOf<T> Part>
  void patch(std::uint32_t index, Part part, const FieldType<Part>& value) {
    write_part(index, detail::range_of(part).offset, bytes_of(value));
  }
};

/// A kernel's view of a `SharedArray<T>`, which is its argument. An index past the end is an error.
template <class T>
class Array : public detail::kernel::ArrayView<const T> {
 public:
  using Array::ArrayView::ArrayView;

  [[nodiscard]] const T& get(std::uint32_t index) const { return this->element(index); }
  [[nodiscard]] const T& operator[](std::uint32_t index) const { return this->element(index); }
};

/// The same with `atomic_add`, `atomic_min`, `atomic_max`, `atomic_or` and `atomic_and` in place of `get`.
template <class T>
class Array<T&> : public detail::kernel::ArrayView<T>, public detail::kernel::Atomics<Array<T&>, std::uint32_t, T> {
 public:
  using Array::ArrayView::ArrayView;

 private:
  friend typename Array::Atomics;
};

namespace detail::kernel {

MakeInput make_array_input;

template <class P, class T>
struct Takes<P, Array<T>> : TakesView<Array<T>, const ArrayPages> {
  using Takes::TakesView::TakesView;
  using Argument = std::conditional_t<is_written<T>, SharedArray<std::remove_cvref_t<T>>&, SharedArray<T>>;
  static constexpr Description description() {
    return {.make = make_array_input, .family = "Array", .schema = schema_for<T>, .writes = is_written<T>};
  }
};

}  // namespace detail::kernel
}  // namespace throng
