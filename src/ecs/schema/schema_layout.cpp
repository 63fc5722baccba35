#include "ecs/schema/schema_layout.hpp"

#include "throng/ecs/entity.hpp"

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

}  // namespace throng::detail::ecs
