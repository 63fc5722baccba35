#include "ecs/snapshot/payload.hpp"

#include <algorithm>
#include <utility>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "ecs/schema/schema_layout.hpp"
#include "ecs/schema/serialisation.hpp"

namespace throng::detail::ecs {
namespace {

/// Of clocks and ticks: no run comes near it, and none that starts there can wrap.
constexpr std::uint64_t max_count = std::uint64_t{1} << 62;
constexpr std::size_t most_saved_components = 16384;
/// A world keeps something for each pair of a component and an archetype, and of a reference and an entity.
constexpr std::size_t most_saved_pairs = std::size_t{1} << 25;
constexpr std::size_t most_saved_references = 256;

/// Reads a payload part by part, and throws at the first thing that cannot be true of a world.
class PayloadParser {
 public:
  explicit PayloadParser(std::span<const std::byte> bytes) : reader_(bytes), value_room_(bytes.size()) {}

  Payload parse(std::uint32_t version) && {
    payload_.version = version;
    const std::uint32_t components = read_count(reader_, 3);
    check_snapshot_counts(components, 0, 0);
    while (payload_.components.size() < components) read_component();
    read_slots();
    for (std::uint32_t left = read_count(reader_, 20); left > 0; --left) read_archetype();
    if (const auto lost = std::ranges::find(unclaimed_, true); lost != unclaimed_.end()) {
      fail(ErrorCode::bad_file, "slot {} is neither free nor in an archetype", lost - unclaimed_.begin());
    }
    for (std::uint32_t left = read_count(reader_, 12); left > 0; --left) read_resource();
    for (std::uint32_t left = read_count(reader_, 10); left > 0; --left) read_reference();
    check_snapshot_counts(components, payload_.archetypes.size(), payload_.references.size());
    read_clocks();
    read_outputs();
    if (version >= 2) read_second_part();
    if (reader_.remaining() != 0) fail(ErrorCode::bad_file, "{} bytes follow its end", reader_.remaining());
    return std::move(payload_);
  }

 private:
  /// What format 2 has added.
  void read_second_part() {
    for (std::uint32_t left = read_count(reader_, 40); left > 0; --left) read_landed();
    for (std::uint32_t left = read_count(reader_, 25); left > 0; --left) read_cursor();
    for (std::uint32_t left = read_count(reader_, 4); left > 0; --left)
      payload_.unused_names.push_back(read_name(reader_));
    for (std::uint32_t left = read_count(reader_, 12); left > 0; --left) read_random_runs();
    for (std::uint32_t left = read_count(reader_, 13); left > 0; --left) read_attachment();
  }

  void read_component() {
    Payload::Component component{.kind = read_code(reader_, ComponentKind::cpu_only)};
    if (component.kind == ComponentKind::described) component.schema = read_schema(reader_);
    component.name = component.schema ? component.schema->name() : read_name(reader_);
    if (!payload_.components.empty() && component.name <= payload_.components.back().name) {
      fail(ErrorCode::bad_file, "{} is out of order", component.name);
    }
    // A world keeps a value of each type. The payload has one too, except of a type that is only to be removed.
    value_bytes_ += component.schema ? component.schema->size() : 0;
    if (value_bytes_ > value_room_ + Schema::max_size) {
      fail(ErrorCode::bad_file, "its types take {}, which is more than it has values for", byte_text(value_bytes_));
    }
    payload_.components.push_back(std::move(component));
  }

  std::uint32_t read_position(SnapshotReader& from) const {
    const auto position = from.read<std::uint32_t>();
    if (position >= payload_.components.size()) {
      fail(ErrorCode::bad_file, "it names component {} of {}", position, payload_.components.size());
    }
    return position;
  }

  /// For a list that has each component once at most, in their order.
  template <class Entry>
  std::uint32_t read_position_after(const std::vector<Entry>& earlier, std::string_view role) {
    const std::uint32_t position = read_position(reader_);
    if (!earlier.empty() && position <= earlier.back().component) {
      fail(ErrorCode::bad_file, "the {} {} is out of order", role, payload_.components[position].name);
    }
    return position;
  }

  std::vector<std::uint32_t> read_words() {
    std::vector<std::uint32_t> words(read_count(reader_, 4));
    std::ranges::copy(reader_.read_bytes(words.size() * 4), reinterpret_cast<std::byte*>(words.data()));
    return words;
  }

  Payload::Bytes read_values(const Payload::Component& component, std::size_t count) {
    if (component.kind == ComponentKind::tag) return {};
    const Payload::Bytes block = read_block(reader_);
    if (component.schema ? block.size() != count * component.schema->size()
                         : block.size() < count * sizeof(std::uint64_t)) {
      fail(ErrorCode::bad_file, "it has {} bytes for {} values of {}", block.size(), count, component.name);
    }
    return block;
  }

  void claim_slots(std::span<const std::uint32_t> indices) {
    for (const std::uint32_t index : indices) {
      if (index >= unclaimed_.size() || !unclaimed_[index]) {
        fail(ErrorCode::bad_file, "slot {} cannot be used again", index);
      }
      unclaimed_[index] = false;
    }
  }

  void read_slots() {
    payload_.generations = read_words();
    payload_.free_list = read_words();
    unclaimed_.assign(payload_.generations.begin(), payload_.generations.end());
    claim_slots(payload_.free_list);
  }

  void read_archetype() {
    Payload::Archetype archetype;
    archetype.components.resize(read_count(reader_, 4));
    for (std::uint32_t& position : archetype.components) position = read_position(reader_);
    if (std::ranges::adjacent_find(archetype.components, std::greater_equal()) != archetype.components.end()) {
      fail(ErrorCode::bad_file, "an archetype's components are out of order");
    }
    archetype.indices = read_words();
    if (archetype.indices.empty() ||
        (!payload_.archetypes.empty() && archetype.components <= payload_.archetypes.back().components)) {
      fail(ErrorCode::bad_file, "archetype {} is empty or out of order", payload_.archetypes.size());
    }
    for (const std::uint32_t position : archetype.components) {
      archetype.values.push_back(read_values(payload_.components[position], archetype.indices.size()));
    }
    claim_slots(archetype.indices);
    archetype.chunk_rows = reader_.read<std::uint32_t>();
    archetype.stamps = read_block(reader_);
    for (SnapshotReader stamps(archetype.stamps); stamps.remaining() != 0;) read_stamp(stamps);
    payload_.archetypes.push_back(std::move(archetype));
  }

  /// A change that is stamped later than the clock would never stop being new.
  std::uint64_t read_stamp(SnapshotReader& from) {
    const auto stamp = from.read<std::uint64_t>();
    latest_stamp_ = std::max(latest_stamp_, stamp);
    return stamp;
  }

  void read_resource() {
    const std::uint32_t position = read_position_after(payload_.resources, "resource");
    const Payload::Component& component = payload_.components[position];
    if (component.kind == ComponentKind::tag) fail(ErrorCode::bad_file, "the tag {} is a resource", component.name);
    payload_.resources.push_back({position, read_values(component, 1)});
  }

  void read_reference() {
    Payload::Reference reference{.component = read_position_after(payload_.references, "reference")};
    reference.options = {read_code(reader_, OnTargetDestroyed::refuse), read_code(reader_, true)};
    reference.holders = read_words();
    payload_.references.push_back(std::move(reference));
  }

  void read_clocks() {
    const std::uint64_t clock = payload_.clock = reader_.read<std::uint64_t>();
    const std::uint32_t serial = payload_.next_serial = reader_.read<std::uint32_t>();
    if (clock == 0 || serial == 0) fail(ErrorCode::bad_file, "its clock is zero");
    for (std::uint32_t left = read_count(reader_, 12); left > 0; --left) {
      std::string label = reader_.read_text();
      payload_.last_runs[std::move(label)] = read_stamp(reader_);
    }
    if (clock > max_count || latest_stamp_ > clock) {
      fail(ErrorCode::bad_file, "its clock is at {}, and its latest change at {}", clock, latest_stamp_);
    }
    if (serial >> 31 != 0) fail(ErrorCode::bad_file, "its commands' serial {} is out of range", serial);
  }

  void read_outputs() {
    const std::uint64_t tick = payload_.timeline.tick = reader_.read<std::uint64_t>();
    if (tick > max_count) fail(ErrorCode::bad_file, "its tick {} is out of range", tick);
    payload_.timeline.seed = reader_.read<std::uint64_t>();
    for (std::uint32_t left = read_count(reader_, 32); left > 0; --left) payload_.outputs.push_back(read_output());
  }

  Payload::Output read_output() {
    Payload::Output output{.label = printable(reader_.read_text())};
    output.tick = reader_.read<std::uint64_t>();
    output.due = reader_.read<std::uint64_t>();
    if (output.tick > payload_.timeline.tick || output.due < output.tick || output.due - output.tick > UINT32_MAX) {
      fail(ErrorCode::bad_file, "at tick {} it holds output of tick {} that is due at {}", payload_.timeline.tick,
           output.tick, output.due);
    }
    output.failure = printable(reader_.read_text());
    for (SnapshotReader records(read_block(reader_)); records.remaining() != 0;) {
      output.records.push_back(read_record(records));
    }
    return output;
  }

  void read_landed() {
    Payload::Output& output = payload_.landed.emplace_back(read_output());
    output.landed = reader_.read<std::uint64_t>();
    const auto is_event = [](const Payload::Record& record) { return record.kind == OutputRecord::Kind::event; };
    if (output.landed > payload_.timeline.tick || !std::ranges::all_of(output.records, is_event)) {
      fail(ErrorCode::bad_file, "the output of {} cannot have landed", output.label);
    }
  }

  void read_cursor() {
    Payload::Cursor cursor{reader_.read_text(),           read_position(reader_),   reader_.read<std::uint32_t>(),
                           reader_.read<std::uint32_t>(), read_code(reader_, true), reader_.read<std::uint64_t>()};
    if (cursor.begin > cursor.end || cursor.end > payload_.landed.size() || cursor.tick > payload_.timeline.tick) {
      fail(ErrorCode::bad_file, "a reader of {} is past the last event", payload_.components[cursor.component].name);
    }
    payload_.cursors.push_back(std::move(cursor));
  }

  Payload::Record read_record(SnapshotReader& from) const {
    const OutputRecord::Kind kind = read_code(from, OutputRecord::Kind::event);
    if (OutputRecord{kind}.is_verb()) return {.kind = kind, .entity = from.read<Entity>()};
    const std::uint32_t position = read_position(from);
    const Payload::Component& component = payload_.components[position];
    if (component.kind == ComponentKind::cpu_only) {
      fail(ErrorCode::bad_file, "a kernel's output holds the CPU-only {}", component.name);
    }
    const bool has_value = component.schema && kind != OutputRecord::Kind::type;
    return {.kind = kind, .component = position, .value = from.read_bytes(has_value ? component.schema->size() : 0)};
  }

  void read_random_runs() {
    std::string name = reader_.read_text();
    payload_.timeline.random_runs[std::move(name)] = reader_.read<std::uint64_t>();
  }

  void read_attachment() {
    SavedAttachment saved{.label = reader_.read_text()};
    if (!payload_.attachments.empty() && saved.label <= payload_.attachments.back().label) {
      fail(ErrorCode::bad_file, "{} is out of order", printable(saved.label));
    }
    if (read_code(reader_, true)) {
      saved.schema = read_schema(reader_);
      const Payload::Bytes values = read_block(reader_);
      if (values.size() % saved.schema->size() != 0) {
        fail(ErrorCode::bad_file, "{} has {} bytes for values of {}", printable(saved.label), values.size(),
             saved.schema->size());
      }
      saved.content.values.assign(values.begin(), values.end());
      if (!values.empty()) normalise_bools(bools_in(*saved.schema), saved.schema->size(), saved.content.values);
    }
    const Payload::Bytes state = read_block(reader_);
    saved.content.state.assign(state.begin(), state.end());
    payload_.attachments.push_back(std::move(saved));
  }

  SnapshotReader reader_;
  Payload payload_;
  std::size_t value_room_;
  std::size_t value_bytes_ = 0;
  std::vector<bool> unclaimed_;
  std::uint64_t latest_stamp_ = 0;
};

}  // namespace

Payload parse_payload(std::span<const std::byte> bytes, std::uint32_t version) {
  return PayloadParser(bytes).parse(version);
}

void check_snapshot_counts(std::size_t components, std::size_t archetypes, std::size_t references) {
  const auto check = [](std::size_t count, std::size_t most, std::string_view what) {
    if (count > most) fail(ErrorCode::limit_exceeded, "a snapshot holds at most {} {}, not {}", most, what, count);
  };
  check(components, most_saved_components, "components");
  check(components * archetypes, most_saved_pairs, "components times archetypes");
  check(references, most_saved_references, "reference components");
}

}  // namespace throng::detail::ecs
