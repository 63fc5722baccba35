#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "throng/core/schema.hpp"
#include "throng/ecs/reference.hpp"

#include "ecs/output/kernel_output.hpp"
#include "ecs/snapshot/attachments.hpp"

namespace throng::detail::ecs {

/// A snapshot's content, parsed and checked but not yet matched with a world, in the parts that docs/snapshots.md
/// gives. A `component` is a position in `components`, and values are views of the snapshot's bytes.
struct Payload {
  using Bytes = std::span<const std::byte>;

  struct Component {
    std::string name;
    ComponentKind kind = ComponentKind::tag;
    std::optional<Schema> schema;
  };
  struct Archetype {
    std::vector<std::uint32_t> components;
    std::vector<std::uint32_t> indices;
    std::vector<Bytes> values;  ///< For each component; empty for a tag.
    std::uint32_t chunk_rows = 0;
    Bytes stamps;
  };
  struct Resource {
    std::uint32_t component = 0;
    Bytes value;
  };
  struct Reference {
    std::uint32_t component = 0;
    ReferenceOptions options;
    std::vector<std::uint32_t> holders;
  };
  struct Record {
    OutputRecord::Kind kind = OutputRecord::Kind::destroy;
    Entity entity;  ///< Of a verb. The others have the rest.
    std::uint32_t component = 0;
    Bytes value;
  };
  struct Output {
    std::string label;
    std::uint64_t tick = 0;
    std::uint64_t due = 0;
    std::string failure;
    std::vector<Record> records;
    std::uint64_t landed = 0;  ///< The tick, for those in `landed`.
  };
  /// As `EventLog::Cursor`, with counts of `landed` for sequence numbers.
  struct Cursor {
    std::string reader;
    std::uint32_t component = 0;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    bool current = false;
    std::uint64_t tick = 0;
  };

  std::uint32_t version = 0;
  std::vector<Component> components;
  std::vector<std::uint32_t> generations;
  std::vector<std::uint32_t> free_list;
  std::vector<Archetype> archetypes;
  std::vector<Resource> resources;
  std::vector<Reference> references;
  std::uint64_t clock = 0;
  std::uint32_t next_serial = 0;
  std::map<std::string, std::uint64_t> last_runs;
  Timeline timeline;  ///< Format 1 has no `random_runs`.
  std::vector<Output> outputs;

  // These are empty in format 1.
  std::vector<Output> landed;
  std::vector<Cursor> cursors;
  std::vector<std::string> unused_names;
  std::vector<SavedAttachment> attachments;
};

/// Checks all that can be checked without a world, in time and memory that follow the number of bytes.
[[nodiscard]] Payload parse_payload(std::span<const std::byte> bytes, std::uint32_t version);

/// Throws for counts whose cost to a world would be out of proportion to a snapshot's size. Saving checks them too, so
/// that what is saved can be loaded.
void check_snapshot_counts(std::size_t components, std::size_t archetypes, std::size_t references);

}  // namespace throng::detail::ecs
