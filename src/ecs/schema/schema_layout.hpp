#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "throng/core/bytes.hpp"
#include "throng/core/function_ref.hpp"
#include "throng/core/schema.hpp"

namespace throng::detail::ecs {

/// What a snapshot says of a type that has no declaration: only its size.
[[nodiscard]] Schema undeclared_schema(std::uint32_t size);

/// Calls `visit(offset, type)` for each number in the type, by rising offset.
void for_each_scalar(const Schema& schema, FunctionRef<void(std::uint32_t, Scalar)> visit);

[[nodiscard]] std::vector<std::uint32_t> entity_offsets_in(const Schema& schema);
/// The bytes that belong to no field.
[[nodiscard]] std::vector<ByteRange> padding_in(const Schema& schema);
/// The bytes that are C++ `bool`s.
[[nodiscard]] std::vector<ByteRange> bools_in(const Schema& schema);
/// Makes 1 of each of those bytes that is not 0, in values of `size` bytes. To read any other as a `bool` is undefined.
void normalise_bools(std::span<const ByteRange> bools, std::uint32_t size, std::span<std::byte> values) noexcept;

}  // namespace throng::detail::ecs
