#include <map>
#include <set>

#include "core/fail.hpp"
#include "ecs/snapshot/container.hpp"
#include "ecs/snapshot/payload.hpp"
#include "ecs/world/world_state.hpp"

namespace throng::detail::ecs {
namespace {

/// Writes a world's payload, for a snapshot or for a hash. A hash leaves out the ticks, and values that cannot be
/// saved.
class Saver {
 public:
  Saver(WorldState& world, std::vector<std::byte>& bytes, bool for_hash)
      : world_(world), storage_(world.storage), bytes_(bytes), writer_(bytes), for_hash_(for_hash) {}

  void write_all() {
    const DepthScope hooks_may_run(world_.activity.iterating);
    survey();
    fetch_all();
    const std::vector<SavedAttachment> attachments = world_.attachments.save(for_hash_);
    write_components();
    write_slots();
    write_count(writer_, archetypes_.size());
    for (const Archetype* archetype : archetypes_) write_archetype(*archetype);
    write_resources();
    write_references();
    if (!for_hash_) {
      write_clocks();
      write_delayed_output();
      write_event_log();
      write_unused_names();
    }
    write_random_runs();
    write_count(writer_, attachments.size());
    for (const SavedAttachment& attachment : attachments) write_attachment(attachment);
  }

 private:
  void survey() {
    std::size_t size = bytes_.size() + 4096 + storage_.entities.used().size() * 8;
    storage_.for_each_match({}, {}, [&](const Archetype& archetype) {
      archetypes_.push_back(&archetype);
      for (ComponentState* component : archetype.components) include(used_, *component, true);
      for (const Column& column : archetype.columns) {
        size += std::size_t{archetype.size} * column.component().size + archetype.chunks.size() * 8 + 64;
      }
    });
    for (ComponentState& component : world_.registry.all()) {
      if (storage_.of(component).resource) include(used_, component, true);
    }
    if (!for_hash_) {
      survey_output();
      const auto references =
          std::ranges::count_if(used_, [](const auto* used) { return used->reference.has_value(); });
      check_snapshot_counts(used_.size(), archetypes_.size(), static_cast<std::size_t>(references));
    }
    bytes_.reserve(size);

    std::string unsaveable;
    for (const ComponentState* component : used_) {
      if (component->kind != ComponentKind::cpu_only || component->hooks.save != nullptr) continue;
      unsaveable += (unsaveable.empty() ? "" : ", ") + component->name;
    }
    if (unsaveable.empty() || for_hash_) return;
    fail(ErrorCode::unsupported,
         "cannot save {}: a CPU-only component needs 'void save(SnapshotWriter&) const' and 'static T "
         "load(SnapshotReader&)', in a library that is loaded",
         unsaveable);
  }

  void survey_output() {
    for (const KernelOutput& output : world_.outputs.collect_all()) {
      output.for_each([&](const OutputRecord& record) {
        if (record.type != nullptr) include(used_, *record.type, true);
      });
    }
    for (const KernelOutput& output : world_.outputs.log.outputs()) {
      output.for_each([&](const OutputRecord& record) {
        if (record.kind != OutputRecord::Kind::event) return;
        if (event_types_.insert(record.type).second) include(used_, *record.type, true);
        if (landed_.empty() || landed_.back() != &output) landed_.push_back(&output);
      });
    }
  }

  void fetch_all() {
    Fetch fetch(world_.coherence.get());
    for (const ComponentState* component : used_) {
      fetch.want(*component);
      fetch.want_resource(*component);
    }
    fetch.run(for_hash_ ? "hash" : "save");
  }

  [[nodiscard]] std::size_t position_of(const ComponentState* component) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(used_, component, named_before) - used_.begin());
  }

  void write_components() {
    write_count(writer_, used_.size());
    for (const ComponentState* component : used_) {
      write_code(writer_, component->kind);
      if (component->schema) {
        write_schema(writer_, *component->schema);
      } else {
        writer_.write_text(component->name);
      }
      padding_.push_back(component->schema ? padding_in(*component->schema) : std::vector<ByteRange>());
    }
  }

  void write_slots() {
    std::vector<std::uint32_t> generations(storage_.entities.used().size());
    std::ranges::transform(storage_.entities.used(), generations.begin(), &Slot::generation);
    write_words(generations);
    write_words(storage_.entities.free_list());
  }

  void write_words(std::span<const std::uint32_t> words) {
    write_count(writer_, words.size());
    writer_.write_bytes(std::as_bytes(words));
  }

  /// Writes what `content` writes, after its length.
  void write_block(FunctionRef<void()> content) {
    writer_.write(std::uint64_t{0});
    const std::size_t start = bytes_.size();
    content();
    const std::uint64_t size = bytes_.size() - start;
    std::memcpy(&bytes_[start - sizeof(size)], &size, sizeof(size));
  }

  void write_values(const ComponentState& component, const std::byte* values, std::size_t count) {
    if (!component.schema) {
      const auto canonicalise = [&](const Schema& type, std::span<std::byte> bytes) {
        world_.attachments.canonicalise(type, bytes);
      };
      const IdTranslator ids(canonicalise);
      SnapshotWriter writer(bytes_, for_hash_ ? &ids : nullptr);
      for (std::size_t i = 0; i < count && component.hooks.save != nullptr; ++i) {
        write_block([&] { component.hooks.save(values + i * component.size, writer); });
      }
      return;
    }
    write_described(*component.schema, padding_[position_of(&component)], {values, count * component.size});
    if (for_hash_) equalise_provisionals(component, std::span(bytes_).last(count * component.size));
  }

  /// A provisional entity whose spawn is delayed has other bits on each processor, and must hash alike on both.
  static void equalise_provisionals(const ComponentState& component, std::span<std::byte> values) noexcept {
    constexpr Entity any{1u << 31, 0};
    for (const std::uint32_t offset : component.entity_offsets) {
      for (std::size_t at = offset; at < values.size(); at += component.size) {
        if (is_provisional(entity_in(&values[at], 0))) std::memcpy(&values[at], &any, sizeof(any));
      }
    }
  }

  void write_described(const Schema& type, std::span<const ByteRange> padding, std::span<const std::byte> values) {
    writer_.write_bytes(values);
    const std::span<std::byte> written = std::span(bytes_).last(values.size());
    for (const ByteRange gap : padding) {
      for (std::size_t at = 0; at < written.size(); at += type.size())
        std::memset(&written[at + gap.offset], 0, gap.size);
    }
    if (for_hash_) world_.attachments.canonicalise(type, written);
  }

  void write_archetype(const Archetype& archetype) {
    write_count(writer_, archetype.components.size());
    for (const ComponentState* component : archetype.components) write_count(writer_, position_of(component));
    std::vector<std::uint32_t> indices;
    indices.reserve(archetype.size);
    for (const auto& chunk : archetype.used_chunks()) {
      for (const Entity entity : chunk->live_entities()) indices.push_back(entity.index);
    }
    write_words(indices);
    for (std::size_t column = 1; column < archetype.columns.size(); ++column) {
      write_block([&] {
        for (const auto& chunk : archetype.used_chunks()) {
          write_values(archetype.columns[column].component(), chunk->cells[column].data, chunk->count());
        }
      });
    }
    if (for_hash_) return;
    writer_.write(archetype.chunk_rows());
    write_block([&] {
      for (const auto& chunk : archetype.used_chunks()) {
        writer_.write(chunk->arrived);
        for (const Cell& cell : std::span(chunk->cells).subspan(1)) writer_.write(cell.written);
      }
    });
  }

  /// Writes how many of the components in use are `chosen`, and for each its position and its `content`.
  void write_some(FunctionRef<bool(const ComponentState*)> chosen, FunctionRef<void(const ComponentState&)> content) {
    write_count(writer_, static_cast<std::size_t>(std::ranges::count_if(used_, chosen)));
    for (const ComponentState* component : used_) {
      if (!chosen(component)) continue;
      write_count(writer_, position_of(component));
      content(*component);
    }
  }

  void write_resources() {
    write_some([&](const ComponentState* component) { return storage_.of(*component).resource != nullptr; },
               [&](const ComponentState& component) {
                 write_block([&] { write_values(component, storage_.of(component).resource->read(), 1); });
               });
  }

  void write_references() {
    const auto write_reference = [&](const ComponentState& component) {
      write_code(writer_, component.reference->on_target_destroyed);
      write_code(writer_, component.reference->allow_cycles);
      const Links& links = storage_.of(component).links;
      std::vector<std::uint32_t> holders;
      for (std::uint32_t target = 0; target < storage_.entities.used().size(); ++target) {
        for (auto at = links.first_holder(target); at != Links::none; at = links.next_holder(at)) holders.push_back(at);
      }
      write_words(holders);
    };
    write_some([](const ComponentState* component) { return component->reference.has_value(); }, write_reference);
  }

  void write_clocks() {
    writer_.write(world_.storage.clock);
    writer_.write(world_.commands.next_serial);
    const SystemList& systems = world_.scheduler.systems;
    std::map<std::string, std::uint64_t> last_runs = systems.other_last_runs;
    for (const System* system : systems.with_rules()) last_runs[system->label] = system->last_run;
    write_count(writer_, last_runs.size());
    for (const auto& [label, stamp] : last_runs) {
      writer_.write_text(label);
      writer_.write(stamp);
    }
  }

  void write_delayed_output() {
    writer_.write(world_.timeline.tick);
    writer_.write(world_.timeline.seed);
    const std::list<KernelOutput>& outputs = world_.outputs.collect_all();
    write_count(writer_, outputs.size());
    for (const KernelOutput& output : outputs) write_output(output, false);
  }

  void write_output(const KernelOutput& output, bool only_events) {
    writer_.write_text(output.label);
    writer_.write(output.tick);
    writer_.write(output.due);
    writer_.write_text(output.failure ? output.failure->what() : "");
    write_block([&] {
      output.for_each([&](const OutputRecord& record) {
        if (!only_events || record.kind == OutputRecord::Kind::event) write_record(record);
      });
    });
  }

  void write_event_log() {
    write_count(writer_, landed_.size());
    for (const KernelOutput* output : landed_) {
      write_output(*output, true);
      writer_.write(output->landed);
    }
    const std::span<const EventLog::Cursor> cursors = world_.outputs.log.cursors();
    const auto has_events = [&](const EventLog::Cursor& cursor) { return event_types_.contains(cursor.type); };
    write_count(writer_, static_cast<std::size_t>(std::ranges::count_if(cursors, has_events)));
    for (const EventLog::Cursor& cursor : cursors) {
      if (!has_events(cursor)) continue;
      writer_.write_text(cursor.reader);
      write_count(writer_, position_of(cursor.type));
      for (const std::uint64_t sequence : {cursor.begin, cursor.end}) {
        const auto next = std::ranges::upper_bound(landed_, sequence, {}, &KernelOutput::sequence);
        write_count(writer_, static_cast<std::size_t>(next - landed_.begin()));
      }
      write_code(writer_, cursor.current);
      writer_.write(cursor.tick);
    }
  }

  void write_record(const OutputRecord& record) {
    write_code(writer_, record.kind);
    const std::span<const std::byte> content = std::as_bytes(record.content);
    if (record.is_verb()) return writer_.write_bytes(content);
    write_count(writer_, position_of(record.type));
    if (!content.empty()) write_values(*record.type, content.data(), 1);
  }

  /// By these a load tells a component that is new to the program from one that had no values.
  void write_unused_names() {
    const Registry& registry = world_.registry;
    std::set<std::string_view> names(registry.inherited_names.begin(), registry.inherited_names.end());
    for (const ComponentState& known : registry.all()) names.insert(known.name);
    for (const ComponentState* component : used_) names.erase(component->name);
    write_count(writer_, names.size());
    for (const std::string_view name : names) writer_.write_text(name);
  }

  void write_random_runs() {
    const auto has_drawn = [](const auto& entry) { return entry.second != 0; };
    write_count(writer_, static_cast<std::size_t>(std::ranges::count_if(world_.timeline.random_runs, has_drawn)));
    for (const auto& entry : world_.timeline.random_runs) {
      if (!has_drawn(entry)) continue;
      writer_.write_text(entry.first);
      writer_.write(entry.second);
    }
  }

  void write_attachment(const SavedAttachment& saved) {
    writer_.write_text(saved.label);
    write_code(writer_, saved.schema.has_value());
    if (saved.schema) {
      // This fails for a type that could not be read again.
      write_schema(writer_, for_hash_ ? *saved.schema : rebuild_schema(*saved.schema));
      write_block([&] { write_described(*saved.schema, padding_in(*saved.schema), saved.content.values); });
    }
    write_block([&] { writer_.write_bytes(saved.content.state); });
  }

  WorldState& world_;
  Storage& storage_;
  std::vector<std::byte>& bytes_;
  SnapshotWriter writer_;
  bool for_hash_;
  std::vector<const Archetype*> archetypes_;
  ComponentSet used_;
  std::vector<const KernelOutput*> landed_;  // Those of the log that have events, which are of the next.
  std::set<const ComponentState*> event_types_;
  std::vector<std::vector<ByteRange>> padding_;
};

}  // namespace

std::vector<std::byte> save_world(WorldState& world) {
  world.activity.require_idle("save");
  if (world.applier.pending() || world.finalizers.pending()) {
    fail(ErrorCode::invalid_state,
         "cannot save while commands or changes for finalizers are waiting; call sync() first");
  }
  world.storage.catch_up("save");
  std::vector<std::byte> snapshot(snapshot_header_size);
  Saver(world, snapshot, false).write_all();
  seal_snapshot(snapshot);
  return snapshot;
}

std::uint64_t hash_world(WorldState& world) {
  world.activity.require_own_thread("hash");
  world.storage.catch_up("hash");
  std::vector<std::byte> payload;
  Saver(world, payload, true).write_all();
  return hash_bytes(payload);
}

}  // namespace throng::detail::ecs
