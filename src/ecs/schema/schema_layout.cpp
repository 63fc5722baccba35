#include "ecs/schema/schema_layout.hpp"

#include <algorithm>
#include <string>

#include "throng/ecs/entity.hpp"

#include "core/schema/scalar.hpp"

namespace throng::detail::ecs {

namespace {

/// Visits the type and, wherever `visit` returns true, its parts.
void walk_schema(const Schema& schema, std::uint32_t offset, FunctionRef<bool(const Schema&, std::uint32_t)> visit) {
  if (!visit(schema, offset)) return;
  for (const Schema::Member& member : schema.members()) walk_schema(member.type, offset + member.offset, visit);
  for (std::uint32_t i = 0; i < schema.count(); ++i) {
    walk_schema(schema.element(), offset + i * schema.element().size(), visit);
  }
}

}  // namespace

Schema undeclared_schema(std::uint32_t size) {
  const Schema unit = Schema::scalar(size % 4 == 0 ? Scalar::uint32 : Scalar::uint8);
  return Schema::structure("Undeclared", {{"bytes_" + std::to_string(size), Schema::array(unit, size / unit.size())}});
}

void for_each_scalar(const Schema& schema, FunctionRef<void(std::uint32_t, Scalar)> visit) {
  walk_schema(schema, 0, [&](const Schema& part, std::uint32_t offset) {
    if (part.kind() == Schema::Kind::scalar || part.kind() == Schema::Kind::enumeration)
      visit(offset, part.scalar_type());
    return true;
  });
}

std::vector<std::uint32_t> entity_offsets_in(const Schema& schema) {
  std::vector<std::uint32_t> offsets;
  walk_schema(schema, 0, [&](const Schema& part, std::uint32_t offset) {
    if (part.kind() == Schema::Kind::handle && part.name() == EntityTag::name) offsets.push_back(offset);
    return part.size() >= sizeof(Entity);
  });
  return offsets;
}

std::vector<ByteRange> padding_in(const Schema& schema) {
  std::vector<ByteRange> gaps;
  std::uint32_t end = 0;
  for_each_scalar(schema, [&](std::uint32_t offset, Scalar type) {
    if (offset > end) gaps.push_back({end, offset - end});
    end = offset + size_of(type);
  });
  if (schema.size() > end) gaps.push_back({end, schema.size() - end});
  return gaps;
}

std::vector<ByteRange> bools_in(const Schema& schema) {
  std::vector<ByteRange> bools;
  walk_schema(schema, 0, [&](const Schema& part, std::uint32_t offset) {
    const Schema* inner = &part;
    while (inner->count() != 0) inner = &inner->element();
    if (inner->scalar_type() == Scalar::bool8) bools.push_back({offset, part.size()});
    return !inner->members().empty() && inner->has_narrow_numbers();
  });
  return bools;
}

void normalise_bools(std::span<const ByteRange> bools, std::uint32_t size, std::span<std::byte> values) noexcept {
  for (std::size_t at = 0; at < values.size() && !bools.empty(); at += size) {
    for (const ByteRange range : bools) {
      for (std::byte& flag : values.subspan(at + range.offset, range.size)) flag = std::min(flag, std::byte{1});
    }
  }
}

}  // namespace throng::detail::ecs
