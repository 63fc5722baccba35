#pragma once

#include "throng/core/bytes.hpp"
#include "throng/core/function_ref.hpp"
#include "throng/core/schema.hpp"

namespace throng::detail::ecs {

constexpr std::uint32_t size_of(Scalar type) noexcept {
  return type == Scalar::int64 || type == Scalar::uint64 || type == Scalar::float64 ? 8 : 4;
}

/// Calls `visit(offset, type)` for each number in the type, by rising offset.
void for_each_scalar(const Schema& schema, FunctionRef<void(std::uint32_t, Scalar)> visit);

[[nodiscard]] std::vector<std::uint32_t> entity_offsets_in(const Schema& schema);
/// The bytes that belong to no field.
[[nodiscard]] std::vector<ByteRange> padding_in(const Schema& schema);

}  // namespace throng::detail::ecs
