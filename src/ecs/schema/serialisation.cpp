#include "ecs/schema/serialisation.hpp"

#include <cstring>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace throng::detail::ecs {
namespace {

using SchemaKind = Schema::Kind;

// The format stores these enums' values.
static_assert(static_cast<int>(SchemaKind::structure) == 7 && static_cast<int>(Scalar::float64) == 6 &&
              static_cast<int>(Scalar::uint16) == 11);

constexpr int deepest_schema = 64;
constexpr std::size_t longest_name = 1024;
// Comparing and migrating types searches these lists.
constexpr std::uint32_t most_fields = 4096;
constexpr std::uint32_t most_enumerators = 16384;

Scalar read_scalar(SnapshotReader& reader) { return read_code(reader, Scalar::uint16); }

std::uint32_t at_most(std::uint32_t most, std::uint32_t count, std::string_view type, std::string_view parts) {
  if (count > most) fail(ErrorCode::limit_exceeded, "{} has {} {}, and a type can have {}", type, count, parts, most);
  return count;
}

Schema read_enumeration(SnapshotReader& reader) {
  std::string name = read_name(reader);
  const Scalar type = read_scalar(reader);
  std::vector<Schema::Enumerator> items(at_most(most_enumerators, read_count(reader, 12), name, "values"));
  for (Schema::Enumerator& item : items) item = {read_name(reader), reader.read<std::int64_t>()};
  return Schema::enumeration(std::move(name), type, std::move(items));
}

Schema read_nested_schema(SnapshotReader& reader, int depth) {
  if (depth > deepest_schema) fail(ErrorCode::limit_exceeded, "a type is nested more than {} deep", deepest_schema);
  const SchemaKind kind = read_code(reader, SchemaKind::structure);
  if (kind == SchemaKind::scalar) return Schema::scalar(read_scalar(reader));
  if (kind == SchemaKind::quaternion) return Schema::quaternion(read_scalar(reader));
  if (kind == SchemaKind::enumeration) return read_enumeration(reader);
  if (kind == SchemaKind::handle) return Schema::handle(read_name(reader));
  if (kind == SchemaKind::structure) {
    std::string name = read_name(reader);
    const auto size = reader.read<std::uint32_t>();
    const auto alignment = reader.read<std::uint32_t>();
    std::vector<Schema::Member> members;
    for (std::uint32_t left = at_most(most_fields, read_count(reader, 10), name, "fields"); left > 0; --left) {
      members.push_back({read_name(reader), read_nested_schema(reader, depth + 1), reader.read<std::uint32_t>()});
    }
    return Schema::structure(std::move(name), std::move(members), size, alignment);
  }
  const auto count = reader.read<std::uint32_t>();
  const Schema element = read_nested_schema(reader, depth + 1);
  if (kind == SchemaKind::vector) return Schema::vector(element.scalar_type(), count);
  if (kind == SchemaKind::matrix) return Schema::matrix(element.scalar_type(), count, element.count());
  return Schema::array(element, count);
}

}  // namespace

void write_schema(SnapshotWriter& writer, const Schema& schema) {
  write_code(writer, schema.kind());
  switch (schema.kind()) {
    case SchemaKind::scalar:
    case SchemaKind::quaternion:
      return write_code(writer, schema.scalar_type());
    case SchemaKind::vector:
    case SchemaKind::matrix:
    case SchemaKind::array:
      writer.write(schema.count());
      return write_schema(writer, schema.element());
    case SchemaKind::handle:
      return writer.write_text(schema.name());
    case SchemaKind::enumeration:
      writer.write_text(schema.name());
      write_code(writer, schema.scalar_type());
      write_count(writer, schema.enumerators().size());
      for (const Schema::Enumerator& item : schema.enumerators()) {
        writer.write_text(item.name);
        writer.write(item.value);
      }
      return;
    case SchemaKind::structure:
      writer.write_text(schema.name());
      writer.write(schema.size());
      writer.write(schema.alignment());
      write_count(writer, schema.members().size());
      for (const Schema::Member& member : schema.members()) {
        writer.write_text(member.name);
        write_schema(writer, member.type);
        writer.write(member.offset);
      }
  }
}

Schema read_schema(SnapshotReader& reader) { return read_nested_schema(reader, 0); }

Schema rebuild_schema(const Schema& schema) {
  std::vector<std::byte> bytes;
  SnapshotWriter writer(bytes);
  write_schema(writer, schema);
  SnapshotReader reader(bytes);
  return read_schema(reader);
}

void check_saved_name(std::string_view name) {
  if (name.size() > longest_name) {
    fail(ErrorCode::limit_exceeded, "the name {} has {} bytes, and can have {}", quoted_text(name), name.size(),
         longest_name);
  }
  if (printable(name) != name) {
    fail(ErrorCode::invalid_argument, "the name {} must be UTF-8 with no control characters", quoted_text(name));
  }
}

std::string read_name(SnapshotReader& reader) {
  std::string name = reader.read_text();
  check_saved_name(name);
  return name;
}

std::span<const std::byte> read_block(SnapshotReader& reader) {
  return reader.read_bytes(reader.read<std::uint64_t>());
}

std::uint32_t read_count(SnapshotReader& reader, std::size_t item_bytes) {
  const auto count = reader.read<std::uint32_t>();
  if (count > reader.remaining() / item_bytes) {
    fail(ErrorCode::bad_file, "it claims {} items where {} bytes are left", count, reader.remaining());
  }
  return count;
}

std::uint8_t read_code_up_to(SnapshotReader& reader, std::uint8_t last) {
  const auto code = reader.read<std::uint8_t>();
  if (code > last) fail(ErrorCode::bad_file, "it has the code {} where {} is the highest", code, last);
  return code;
}

}  // namespace throng::detail::ecs

namespace throng {

void SnapshotWriter::write_bytes(std::span<const std::byte> bytes) {
  bytes_->insert(bytes_->end(), bytes.begin(), bytes.end());
}

void SnapshotWriter::write_text(std::string_view text) {
  if (text.size() > UINT32_MAX) detail::fail(ErrorCode::limit_exceeded, "a text in a snapshot must be under 4 GiB");
  write(static_cast<std::uint32_t>(text.size()));
  write_bytes(std::as_bytes(std::span(text)));
}

std::span<const std::byte> SnapshotReader::read_bytes(std::size_t count) {
  if (count > rest_.size())
    detail::fail(ErrorCode::bad_file, "{} bytes are wanted where {} are left", count, rest_.size());
  const std::span<const std::byte> bytes = rest_.first(count);
  rest_ = rest_.subspan(count);
  return bytes;
}

std::string SnapshotReader::read_text() {
  const std::span<const std::byte> bytes = read_bytes(read<std::uint32_t>());
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void SnapshotReader::read_into(std::span<std::byte> target) {
  std::memcpy(target.data(), read_bytes(target.size()).data(), target.size());
}

}  // namespace throng
