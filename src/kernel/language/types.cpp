#include "kernel/language/types.hpp"

#include <algorithm>
#include <set>

#include "core/fail.hpp"
#include "core/schema/glsl_name.hpp"
#include "kernel/language/text/lexer.hpp"

namespace throng::detail::kernel {
namespace {

Type::Kind kind_of(const Schema& schema) {
  switch (schema.kind()) {
    case Schema::Kind::vector:
      return Type::Kind::vector;
    case Schema::Kind::quaternion:
      return Type::Kind::quaternion;
    case Schema::Kind::matrix:
      return Type::Kind::matrix;
    case Schema::Kind::handle:
      return Type::Kind::handle;
    case Schema::Kind::array:
      return Type::Kind::array;
    case Schema::Kind::structure:
      return Type::Kind::structure;
    default:
      return Type::Kind::scalar;
  }
}

std::optional<Schema> schema_called(std::string_view name) {
  if (is_one_of(name, "bool Bool")) return Schema::scalar(Scalar::boolean);
  if (is_one_of(name, "int int32_t")) return Schema::scalar(Scalar::int32);
  if (is_one_of(name, "unsigned uint uint32_t")) return Schema::scalar(Scalar::uint32);
  if (name == "float") return Schema::scalar(Scalar::float32);
  if (name == "int64_t") return Schema::scalar(Scalar::int64);
  if (name == "uint64_t") return Schema::scalar(Scalar::uint64);
  if (name == "quat") return Schema::quaternion();
  if (is_one_of(name, "Entity Row")) return Schema::handle(std::string(name));

  if (name.size() < 4 || name.back() < '2' || name.back() > '4') return std::nullopt;
  const auto size = static_cast<std::uint32_t>(name.back() - '0');
  name.remove_suffix(1);
  if (name == "vec") return Schema::vector(Scalar::float32, size);
  if (name == "ivec") return Schema::vector(Scalar::int32, size);
  if (name == "uvec") return Schema::vector(Scalar::uint32, size);
  if (name == "bvec") return Schema::vector(Scalar::boolean, size);
  if (name == "mat") return Schema::matrix(Scalar::float32, size, size);
  if (!is_one_of(name, "mat2x mat3x mat4x")) return std::nullopt;
  return Schema::matrix(Scalar::float32, static_cast<std::uint32_t>(name[3] - '0'), size);
}

/// Bounds the work of walking a type that text alone defines.
void check_extent(const Schema& schema, std::uint32_t depth) {
  if (schema.size() > 65536 || depth > 32) {
    fail(ErrorCode::limit_exceeded, "{} is larger than 64 KiB or nested more than 32 deep; keep large data in an Array",
         schema.name());
  }
}

}  // namespace

const Type::Member* Type::member(std::string_view member_name) const {
  const auto found = std::ranges::find(members, member_name, &Member::name);
  return found != members.end() ? &*found : nullptr;
}

Type TypeTable::described(const Schema& schema) {
  return {.kind = kind_of(schema), .name = schema.name(), .glsl = glsl_.declare(schema), .schema = schema};
}

const Type& TypeTable::vector(Scalar type, std::uint32_t size) {
  return size == 1 ? scalar(type) : plain(Schema::vector(type, size));
}

const Type& TypeTable::plain(const Schema& schema) {
  if (const auto known = plain_.find(schema.name()); known != plain_.end()) return *known->second;
  Type type = described(schema);
  if (schema.count() > 0) type.element = &plain(schema.element());
  for (const Schema::Member& member : schema.members()) {
    const Type& part = plain(member.type);
    type.members.push_back({member.name, &part, member.offset, part.glsl + "(0)"});
  }
  return *(plain_[schema.name()] = &add(std::move(type)));
}

const Type* TypeTable::built_in(std::string_view name) {
  if (name == "void") return &nothing_;
  if (is_one_of(name, "Commands Random")) return &library(name);
  if (is_one_of(name, "Neighbour Neighbour2")) {
    Type type = library(name);
    type.members = {{"entity", built_in("Entity")}, {"position", built_in(name == "Neighbour" ? "vec3" : "vec2")}};
    return &add(std::move(type));
  }
  const std::optional<Schema> schema = schema_called(name);
  return schema ? &plain(*schema) : nullptr;
}

const Type& TypeTable::library(std::string_view name) {
  const std::string text(name);
  return add({.kind = Type::Kind::library, .name = text, .glsl = glsl_name(name), .family = text});
}

const Type& TypeTable::array(const Type& element, std::uint32_t count, bool is_std_array) {
  const Schema schema = Schema::array(*element.schema, count);
  check_extent(schema, element.depth + 1);
  Type type = described(schema);
  type.element = &element;
  type.depth = element.depth + 1;
  type.is_std_array = is_std_array;
  return add(std::move(type));
}

const Type& TypeTable::structure(std::string name, std::vector<Type::Member> members) {
  std::vector<Schema::Member> fields;
  fields.reserve(members.size());
  std::uint32_t depth = 0;
  for (const Type::Member& member : members) {
    fields.push_back({member.name, *member.type->schema});
    depth = std::max(depth, member.type->depth + 1);
  }
  const Schema schema = Schema::structure(std::move(name), std::move(fields));
  check_extent(schema, depth);
  for (std::size_t i = 0; i < members.size(); ++i) members[i].offset = schema.members()[i].offset;
  Type type = described(schema);
  type.members = std::move(members);
  type.depth = depth;
  return add(std::move(type));
}

const Type& TypeTable::captured(const Captured& from, std::string_view name) {
  if (from.kind == Captured::Kind::parameter) return library(name);
  Type type;
  if (from.kind == Captured::Kind::tag) {
    type = {.kind = Type::Kind::tag, .name = std::string(from.name), .glsl = glsl_type_name(from.name)};
  } else if (from.kind == Captured::Kind::list) {
    type = {.kind = Type::Kind::list, .name = std::string(name)};
    for (const Captured& part : from.parts) type.arguments.push_back(&captured(part, name));
  } else if (from.parts.empty()) {
    type = plain(*from.schema);
  } else {
    type = described(*from.schema);
    if (type.is(Type::Kind::array)) type.element = &captured(from.parts.front(), name);
    for (const Schema::Member& member : from.schema->members()) {
      const Captured& part = *std::ranges::find(from.parts, member.offset, &Captured::offset);
      type.members.push_back({member.name, &captured(part, name), member.offset});
    }
  }
  type.component = from.component;
  type.initial = from.initial;
  type.has_constructors = from.has_constructors;
  type.is_std_array = from.is_std_array;
  return add(std::move(type));
}

std::vector<const Type*> TypeTable::components() const {
  std::vector<const Type*> found;
  for (const Type& type : types_) {
    if (type.component != nullptr) found.push_back(&type);
  }
  return found;
}

std::string TypeTable::tags_text() const {
  std::set<std::string_view> seen;
  std::string text;
  for (const Type& type : types_) {
    if (type.is(Type::Kind::tag) && seen.insert(type.glsl).second) {
      text += fmt::format("struct {} {{ uint throng_unused; }};\n", type.glsl);
    }
  }
  return text;
}

}  // namespace throng::detail::kernel
