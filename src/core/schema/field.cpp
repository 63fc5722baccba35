#include "throng/core/field.hpp"

#include "core/fail.hpp"

namespace throng::detail {

void raise_bad_element(std::size_t index, std::size_t count) {
  fail(ErrorCode::out_of_range, "a field names element {} of an array of {}", static_cast<std::ptrdiff_t>(index),
       count);
}

}  // namespace throng::detail
