#include <map>
#include <set>

#include "core/containers.hpp"
#include "core/fail.hpp"
#include "ecs/schema/migration.hpp"
#include "ecs/schema/schema_layout.hpp"
#include "ecs/snapshot/container.hpp"
#include "ecs/snapshot/renamed_components.hpp"
#include "ecs/structure/rules.hpp"
#include "ecs/world/world_state.hpp"

namespace throng::detail::ecs {
namespace {

/// Loads a payload into a world in two steps. `build` makes everything aside and can fail; `commit` swaps it in and
/// cannot.
class Loader {
 public:
  Loader(WorldState& world, Payload& payload, const LoadOptions& options)
      : world_(world), payload_(payload), options_(options) {}

  void build() {
    const DepthScope hooks_may_run(world_.activity.iterating);
    refuse_renamed_components(world_.storage, payload_, options_);
    for (const Payload::Component& component : payload_.components) match_component(component);
    world_.attachments.loading = {&options_, payload_.generations.size()};
    attachments_.emplace(world_.attachments, std::move(payload_.attachments), options_, payload_.version >= 2);
    storage_ = std::make_unique<Storage>(world_.registry, world_.activity, world_.arena);
    storage_->entities.restore(payload_.generations, payload_.free_list);
    for (const Payload::Archetype& archetype : payload_.archetypes) add_rows(archetype);
    for (const Payload::Resource& resource : payload_.resources) add_resource(resource);
    link_references();
    for (const Payload::Output& output : payload_.outputs) fill_output(outputs_.emplace_back(), output);
    add_event_log();
    systems_ = world_.scheduler.systems.with_rules();
    reserve_more(world_.registry.references, references_.size());
  }

  void commit() noexcept {
    world_.applier.drop_all();
    world_.finalizers.drop_pending();
    for (const Archetype* archetype : restamped_) {
      for (const auto& chunk : archetype->used_chunks()) chunk->arrived = payload_.clock;
    }
    if (world_.coherence) world_.coherence->forget_storage();
    world_.storage.swap_content(*storage_);
    for (const auto& [component, options] : references_) {
      include(world_.registry.references, *component, true);
      component->reference = options;
    }
    world_.storage.roles_changed();
    for (const auto& index : world_.indexes.all()) {
      if (index) index->touched.complete = false;
    }
    for (System* system : systems_) {
      const auto saved = payload_.last_runs.extract(system->label);
      system->last_run = saved ? saved.mapped() : 0;
    }
    world_.scheduler.systems.other_last_runs.swap(payload_.last_runs);
    world_.outputs.replace(outputs_, landed_, cursors_);
    world_.registry.inherited_names.swap(payload_.unused_names);
    world_.timeline = std::move(payload_.timeline);
    world_.storage.clock = payload_.clock;
    world_.commands.next_serial = payload_.next_serial;
    attachments_->commit();
  }

 private:
  /// How one of the snapshot's components is loaded.
  struct Saved {
    ComponentState* component = nullptr;  ///< Null if it is dropped.
    const Schema* schema = nullptr;       ///< As it was saved.
    std::optional<Migration> migration;
    std::vector<ByteRange> bools;  ///< Of `schema`.
  };

  void match_component(const Payload::Component& component) {
    const auto& [name, kind, schema] = component;
    Saved& saved = saved_.emplace_back();
    if (drops(options_, name)) return;
    const std::string* renamed = new_name_of(options_, name);
    const std::string& now = renamed != nullptr ? *renamed : name;
    saved = {world_.registry.find(now), schema ? &*schema : nullptr};
    if (kind == ComponentKind::cpu_only && (saved.component == nullptr || saved.component->hooks.load == nullptr)) {
      fail(ErrorCode::unsupported,
           "it holds the CPU-only {0}, which this world cannot load; give that type save and load, and call "
           "component<{1}>() first; or {2}",
           name, now, rename_or_drop(name));
    }
    if (saved.component == nullptr && now != name) {
      fail(ErrorCode::unsupported,
           "{0} is to be renamed {1}, which this world does not know; call component<{1}>() first", name, now);
    }
    if (saved.component == nullptr) {
      saved.component = schema ? &world_.registry.define(*schema) : &world_.registry.define_tag(name);
    }
    if (saved.component->kind != kind) {
      fail(ErrorCode::unsupported, "{} was saved as another kind of component: tag, described or CPU-only; {}", name,
           rename_or_drop(name));
    }
    if (!matched_.insert(saved.component).second) {
      fail(ErrorCode::unsupported, "two components would load as {}; drop one of them", now);
    }
    if (schema) saved.bools = bools_in(*schema);
    if (schema && *schema != *saved.component->schema) {
      saved.migration.emplace(*schema, *saved.component->schema, options_, now);
    }
  }

  /// Makes `count` values, or throws having made none.
  void read_values(Saved& saved, SnapshotReader& from, std::byte* to, std::size_t count) {
    const ComponentState& component = *saved.component;
    if (!component.schema) return read_hooked_values(component, from, to, count);
    const std::span<const std::byte> values = from.read_bytes(count * saved.schema->size());
    if (saved.migration) unmigrated_.resize(values.size());
    const std::span<std::byte> copy(saved.migration ? unmigrated_.data() : to, values.size());
    std::ranges::copy(values, copy.begin());
    normalise_bools(saved.bools, saved.schema->size(), copy);
    attachments_->translate(*saved.schema, copy);
    if (saved.migration) saved.migration->apply(to, copy.data(), count, component.initial);
  }

  void read_hooked_values(const ComponentState& component, SnapshotReader& from, std::byte* to, std::size_t count) {
    const auto translate = [&](const Schema& type, std::span<std::byte> bytes) {
      attachments_->translate(type, bytes);
    };
    const IdTranslator ids(translate);
    std::size_t made = 0;
    try {
      while (made < count) {
        SnapshotReader value(read_block(from), &ids);
        component.hooks.load(to + made * component.size, value);
        ++made;
        if (value.remaining() != 0)
          fail(ErrorCode::bad_file, "it left {} of a value's bytes unread", value.remaining());
      }
    } catch (...) {
      for (std::size_t i = 0; i < made; ++i) component.destroy(to + i * component.size);
      rethrow_blaming(component.name + "::load", std::current_exception());
    }
  }

  void add_rows(const Payload::Archetype& rows) {
    ComponentSet set;
    std::map<const ComponentState*, std::pair<Saved*, SnapshotReader>> columns;
    bool migrated = false;
    for (std::size_t i = 0; i < rows.components.size(); ++i) {
      Saved& saved = saved_[rows.components[i]];
      migrated |= saved.migration || saved.component == nullptr ||
                  saved.component->name != payload_.components[rows.components[i]].name;
      if (saved.component == nullptr) continue;
      include(set, *saved.component, true);
      columns.emplace(saved.component, std::pair(&saved, SnapshotReader(rows.values[i])));
    }
    const ComponentSet as_saved = set;
    apply_rules(world_.registry, set);
    for (const ComponentState* component : set) component->require_code();

    Archetype& archetype = storage_->archetype(set);
    const auto count = static_cast<std::uint32_t>(rows.indices.size());
    storage_->reserve_rows(archetype, std::size_t{archetype.size} + count);
    construct_rows(archetype, count,
                   [&](std::size_t column, std::byte* to, std::uint32_t /*first*/, std::size_t piece) {
                     const ComponentState& component = archetype.columns[column].component();
                     if (const auto saved = columns.find(&component); saved != columns.end()) {
                       return read_values(*saved->second.first, saved->second.second, to, piece);
                     }
                     for (std::size_t i = 0; i < piece; ++i) component.construct_derived(to + i * component.size);
                   });
    const bool exact = archetype.size == 0 && set == as_saved && !migrated;
    for (const std::uint32_t index : rows.indices) {
      const RowAt at = archetype.at(archetype.size++);
      storage_->entities[index].place = at.place();
      at.chunk->entities()[at.row] = storage_->entity_at(index);
    }
    stamp_chunks(archetype, rows, exact);
  }

  /// Rows that are not exactly as they were saved count as changed.
  void stamp_chunks(const Archetype& archetype, const Payload::Archetype& rows, bool exact) {
    if (!exact || rows.chunk_rows != archetype.chunk_rows()) {
      restamped_.insert(&archetype);
      return;
    }
    SnapshotReader stamps(rows.stamps);
    for (const auto& chunk : archetype.used_chunks()) {
      chunk->arrived = stamps.read<std::uint64_t>();
      for (Cell& cell : std::span(chunk->cells).subspan(1)) cell.written = stamps.read<std::uint64_t>();
    }
  }

  void add_resource(const Payload::Resource& resource) {
    Saved& saved = saved_[resource.component];
    if (saved.component == nullptr) return;
    SnapshotReader value(resource.value);
    storage_->of(*saved.component).resource = std::make_unique<ResourceValue>(
        *saved.component, world_.arena, [&](std::byte* to) { read_values(saved, value, to, 1); });
  }

  /// What the world has declared counts over what was saved.
  void link_references() {
    for (const auto& [position, options, holders] : payload_.references) {
      if (saved_[position].component == nullptr) continue;
      ComponentState& component = *saved_[position].component;
      require_referable(component);
      references_.emplace_back(&component, component.reference.value_or(options));
      storage_->of(component).links = link_holders(*storage_, component, references_.back().second, holders);
    }
    for (ComponentState* component : world_.registry.references) {
      if (std::ranges::any_of(references_, [&](const auto& entry) { return entry.first == component; })) continue;
      storage_->of(*component).links = link_holders(*storage_, *component, *component->reference);
    }
  }

  void add_event_log() {
    for (const Payload::Output& saved : payload_.landed) {
      KernelOutput& output = landed_.emplace_back();
      fill_output(output, saved);
      output.landed = saved.landed;
      output.sequence = landed_.size();
    }
    for (const auto& [reader, position, begin, end, current, tick] : payload_.cursors) {
      const ComponentState* type = saved_[position].component;
      if (type == nullptr) continue;
      cursors_.push_back(
          {.reader = reader, .type = type, .begin = begin, .end = end, .current = current, .tick = tick});
    }
  }

  void fill_output(KernelOutput& output, const Payload::Output& from) {
    output.label = from.label;
    output.tick = from.tick;
    output.due = from.due;
    if (!from.failure.empty()) output.failure.emplace(ErrorCode::system_failed, from.failure);
    for (const Payload::Record& record : from.records) {
      if (OutputRecord{record.kind}.is_verb()) {
        output.add(record.kind, record.entity);
        continue;
      }
      Saved& saved = saved_[record.component];
      if (saved.component == nullptr) continue;
      if (SnapshotReader value(record.value); value.remaining() != 0) {
        record_.resize(saved.component->size);
        read_values(saved, value, record_.data(), 1);
      }
      output.add(record.kind, *saved.component, record_.data());
    }
  }

  WorldState& world_;
  Payload& payload_;
  const LoadOptions& options_;
  std::vector<Saved> saved_;
  std::set<const ComponentState*> matched_;
  std::vector<std::byte> unmigrated_;
  std::vector<std::byte> record_;
  std::optional<Attachments::Load> attachments_;
  std::unique_ptr<Storage> storage_;
  std::set<const Archetype*> restamped_;
  std::vector<std::pair<ComponentState*, ReferenceOptions>> references_;
  std::vector<System*> systems_;
  std::list<KernelOutput> outputs_;
  std::list<KernelOutput> landed_;
  std::vector<EventLog::Cursor> cursors_;
};

}  // namespace

void load_world(WorldState& world, std::span<const std::byte> snapshot, std::string_view origin,
                const LoadOptions& options) {
  world.activity.require_idle("load");
  const std::size_t known = world.registry.size();
  try {
    std::unique_ptr<std::byte[]> unpacked;
    const OpenSnapshot open = open_snapshot(snapshot, unpacked);
    Payload payload = parse_payload(open.payload, open.version);
    Loader loader(world, payload, options);
    loader.build();
    loader.commit();
  } catch (const Error& error) {
    world.registry.truncate(known);
    const bool as_it_is = error.code() == ErrorCode::unsupported || error.code() == ErrorCode::out_of_memory ||
                          error.code() == ErrorCode::limit_exceeded || error.code() == ErrorCode::device_lost;
    fail(as_it_is ? error.code() : ErrorCode::bad_file, "cannot load {}: {}", origin, error.what());
  } catch (...) {
    world.registry.truncate(known);
    throw;
  }
}

}  // namespace throng::detail::ecs
