#include <map>

#include "throng/ecs/any_world.hpp"

#include "core/containers.hpp"
#include "core/fail.hpp"
#include "ecs/coherence.hpp"
#include "ecs/finalizers.hpp"
#include "ecs/index_core.hpp"
#include "ecs/migration.hpp"
#include "ecs/playback.hpp"
#include "ecs/post.hpp"
#include "ecs/references.hpp"
#include "ecs/rows.hpp"
#include "ecs/rules.hpp"
#include "ecs/scheduler.hpp"
#include "ecs/schema_tools.hpp"
#include "ecs/snapshot_frame.hpp"

namespace throng {

using namespace detail::ecs;
using detail::fail;

namespace {

/// Of clocks and ticks: no run comes near it, and none that starts there can wrap.
constexpr std::uint64_t max_count = std::uint64_t{1} << 62;

/// Builds a storage from a payload, aside, so that the world is touched only when nothing can fail.
class Loader {
 public:
  Loader(WorldState& world, std::span<const std::byte> payload) : world_(world), reader_(payload) {}

  void read_all() {
    const Within hooks_may_run(world_.iterating);
    for (std::uint32_t left = read_count(reader_, 3); left > 0; --left) read_component();
    storage_ = std::make_unique<Storage>(world_.registry, world_.arena, world_.move_run);
    read_slots();
    for (std::uint32_t left = read_count(reader_, 20); left > 0; --left) read_archetype();
    if (const auto lost = std::ranges::find(unclaimed_, true); lost != unclaimed_.end()) {
      fail(ErrorCode::bad_file, "slot {} is neither free nor in an archetype", lost - unclaimed_.begin());
    }
    for (std::uint32_t left = read_count(reader_, 12); left > 0; --left) read_resource();
    read_references();
    read_clocks();
    read_post();
    if (reader_.remaining() != 0) fail(ErrorCode::bad_file, "{} bytes follow its end", reader_.remaining());
    systems_ = world_.scheduler->systems_and_rules();
    detail::reserve_more(world_.references, references_.size());
  }

  void commit() noexcept {
    world_.playback->drop_all();
    world_.finalizers->drop_pending();
    for (Chunk* chunk : restamped_) chunk->arrived = clock_;
    if (world_.coherence) world_.coherence->forget_storage();
    std::swap(world_.storage, storage_);
    world_.storage->publish_to(world_);
    for (const auto& [component, options] : references_) enrol_reference(world_, *component, options);
    world_.reconsider();
    for (const auto& index : world_.indexes) {
      if (index) index->invalidate();
    }
    for (System* system : systems_) {
      const auto saved = last_runs_.find(system->label);
      system->last_run = saved != last_runs_.end() ? saved->second : 0;
    }
    world_.post->replace(parcels_);
    world_.tick = tick_;
    world_.seed = seed_;
    world_.clock = clock_;
    world_.playback->first_serial = first_serial_;
    ++world_.revision;
    ++world_.loads;
  }

 private:
  struct Saved {
    ComponentState* component = nullptr;
    std::uint32_t size = 0;  ///< Of a described value, as it was saved.
    bool has_values = false;
    std::optional<Migration> migration;
  };

  void read_component() {
    const ComponentKind kind = read_code(reader_, ComponentKind::cpu_only);
    const auto schema = kind == ComponentKind::described ? std::optional(read_schema(reader_)) : std::nullopt;
    const std::string name = schema ? schema->name() : reader_.read_text();
    if (!saved_.empty() && name <= saved_.back().component->name) fail(ErrorCode::bad_file, "{} is out of order", name);
    Saved saved{world_.registry.find(name), schema ? schema->size() : 0, kind != ComponentKind::tag};
    if (kind == ComponentKind::cpu_only && (saved.component == nullptr || saved.component->hooks.load == nullptr)) {
      fail(ErrorCode::unsupported,
           "it holds the CPU-only {}, which this world cannot load; give that type save and load, and call "
           "component<{}>() first",
           name, name);
    }
    if (saved.component == nullptr) {
      saved.component = schema ? &world_.registry.define(*schema) : &world_.registry.define_tag(name);
    }
    if (saved.component->kind != kind) {
      fail(ErrorCode::unsupported, "{} was saved as another kind of component: tag, described or CPU-only", name);
    }
    if (schema && *schema != *saved.component->schema) saved.migration.emplace(*schema, *saved.component->schema);
    saved_.push_back(std::move(saved));
  }

  const Saved& read_position(SnapshotReader& from) {
    const auto position = from.read<std::uint32_t>();
    if (position >= saved_.size()) fail(ErrorCode::bad_file, "it names component {} of {}", position, saved_.size());
    return saved_[position];
  }

  std::vector<std::uint32_t> read_words() {
    std::vector<std::uint32_t> words(read_count(reader_, 4));
    std::ranges::copy(reader_.read_bytes(words.size() * 4), reinterpret_cast<std::byte*>(words.data()));
    return words;
  }

  static SnapshotReader read_block(SnapshotReader& from) {
    return SnapshotReader(from.read_bytes(from.read<std::uint64_t>()));
  }

  /// Its size is checked before any room is made, so that a small file cannot ask for a great deal of memory.
  SnapshotReader read_block_of(const Saved& saved, std::size_t count) {
    const SnapshotReader block = read_block(reader_);
    const bool described = saved.component->kind == ComponentKind::described;
    if (described ? block.remaining() != count * saved.size : block.remaining() < count * sizeof(std::uint64_t)) {
      fail(ErrorCode::bad_file, "it has {} bytes for {} values of {}", block.remaining(), count, saved.component->name);
    }
    return block;
  }

  void claim_slot(std::uint32_t index) {
    if (index >= unclaimed_.size() || !unclaimed_[index])
      fail(ErrorCode::bad_file, "slot {} cannot be used again", index);
    unclaimed_[index] = false;
  }

  void read_slots() {
    const std::vector<std::uint32_t> generations = read_words();
    const std::vector<std::uint32_t> free_list = read_words();
    unclaimed_.assign(generations.begin(), generations.end());
    for (const std::uint32_t index : free_list) claim_slot(index);
    storage_->entities.restore(generations, free_list);
  }

  /// Makes `count` values, or throws having made none.
  static void read_values(const Saved& saved, SnapshotReader& from, std::byte* to, std::size_t count) {
    const ComponentState& component = *saved.component;
    if (!component.schema) return read_hooked_values(component, from, to, count);
    const std::span<const std::byte> values = from.read_bytes(count * saved.size);
    if (!saved.migration) return void(std::ranges::copy(values, to));
    for (std::size_t i = 0; i < count; ++i) {
      std::ranges::copy(component.initial, to + i * component.size);
      saved.migration->apply(to + i * component.size, &values[i * saved.size]);
    }
  }

  static void read_hooked_values(const ComponentState& component, SnapshotReader& from, std::byte* to,
                                 std::size_t count) {
    std::size_t made = 0;
    try {
      while (made < count) {
        SnapshotReader value = read_block(from);
        component.hooks.load(to + made * component.size, value);
        ++made;
        if (value.remaining() != 0)
          fail(ErrorCode::bad_file, "it left {} of a value's bytes unread", value.remaining());
      }
    } catch (...) {
      for (std::size_t i = 0; i < made; ++i) component.destroy(to + i * component.size);
      FirstFailure failure;
      failure.blame(component.name + "::load", std::current_exception());
      failure.rethrow();
    }
  }

  void read_archetype() {
    std::vector<const Saved*> members(read_count(reader_, 4));
    ComponentSet set;
    for (const Saved*& member : members) {
      member = &read_position(reader_);
      include(set, *member->component, true);
    }
    if (set.size() != members.size() || !std::ranges::is_sorted(members)) {
      fail(ErrorCode::bad_file, "an archetype's components are out of order");
    }
    const std::vector<std::uint32_t> indices = read_words();
    std::map<const ComponentState*, std::pair<const Saved*, SnapshotReader>> columns;
    for (const Saved* member : members) {
      if (!member->has_values) continue;
      columns.emplace(member->component, std::pair(member, read_block_of(*member, indices.size())));
    }
    const ComponentSet as_saved = set;
    apply_rules(world_, set);
    for (const ComponentState* component : set) component->require_code();
    for (const std::uint32_t index : indices) claim_slot(index);

    Archetype& archetype = storage_->archetype(set);
    const auto count = static_cast<std::uint32_t>(indices.size());
    storage_->reserve_rows(archetype, std::size_t{archetype.size} + count);
    construct_rows(archetype, count,
                   [&](std::size_t column, std::byte* to, std::uint32_t /*first*/, std::size_t piece) {
                     const ComponentState& component = archetype.columns[column].component();
                     if (const auto saved = columns.find(&component); saved != columns.end()) {
                       return read_values(*saved->second.first, saved->second.second, to, piece);
                     }
                     for (std::size_t i = 0; i < piece; ++i) component.construct_derived(to + i * component.size);
                   });
    const bool migrated =
        std::ranges::any_of(members, [](const Saved* member) { return member->migration.has_value(); });
    const bool exact = archetype.size == 0 && set == as_saved && !migrated;
    for (const std::uint32_t index : indices) {
      const RowAt at = archetype.at(archetype.size++);
      storage_->entities[index].place = at.place();
      at.chunk->entities()[at.row] = storage_->entity_at(index);
    }
    read_ticks(archetype, exact);
  }

  /// A change that is stamped later than the clock would never stop being new.
  std::uint64_t read_stamp(SnapshotReader& from) {
    const auto stamp = from.read<std::uint64_t>();
    latest_stamp_ = std::max(latest_stamp_, stamp);
    return stamp;
  }

  /// Rows that are not exactly as they were saved count as changed.
  void read_ticks(const Archetype& archetype, bool exact) {
    const auto chunk_rows = reader_.read<std::uint32_t>();
    SnapshotReader ticks = read_block(reader_);
    for (const auto& chunk : archetype.used_chunks()) {
      if (!exact || chunk_rows != archetype.chunk_rows()) {
        restamped_.push_back(chunk.get());
        continue;
      }
      chunk->arrived = read_stamp(ticks);
      for (Cell& cell : std::span(chunk->cells).subspan(1)) cell.written = read_stamp(ticks);
    }
  }

  void read_resource() {
    const Saved& saved = read_position(reader_);
    if (!saved.has_values) fail(ErrorCode::bad_file, "the tag {} is a resource", saved.component->name);
    SnapshotReader value = read_block_of(saved, 1);
    storage_->of(*saved.component).resource = std::make_unique<ResourceValue>(
        *saved.component, world_.arena, [&](std::byte* to) { read_values(saved, value, to, 1); });
  }

  /// What the world has declared counts over what was saved.
  void read_references() {
    for (std::uint32_t left = read_count(reader_, 10); left > 0; --left) {
      ComponentState& component = *read_position(reader_).component;
      const ReferenceOptions saved{read_code(reader_, OnTargetDestroyed::refuse), read_code(reader_, true)};
      require_referable(component);
      references_.emplace_back(&component, component.reference.value_or(saved));
      storage_->of(component).links = link_holders(*storage_, component, references_.back().second, read_words());
    }
    for (ComponentState* component : world_.references) {
      if (std::ranges::any_of(references_, [&](const auto& entry) { return entry.first == component; })) continue;
      storage_->of(*component).links = link_holders(*storage_, *component, *component->reference);
    }
  }

  void read_clocks() {
    clock_ = reader_.read<std::uint64_t>();
    first_serial_ = reader_.read<std::uint32_t>();
    if (clock_ == 0 || first_serial_ == 0) fail(ErrorCode::bad_file, "its clock is zero");
    for (std::uint32_t left = read_count(reader_, 12); left > 0; --left) {
      std::string label = reader_.read_text();
      last_runs_[std::move(label)] = read_stamp(reader_);
    }
    if (clock_ > max_count || latest_stamp_ > clock_) {
      fail(ErrorCode::bad_file, "its clock is at {}, and its latest change at {}", clock_, latest_stamp_);
    }
    if (first_serial_ >> 31 != 0) fail(ErrorCode::bad_file, "its commands' serial {} is out of range", first_serial_);
  }

  void read_post() {
    tick_ = reader_.read<std::uint64_t>();
    if (tick_ > max_count) fail(ErrorCode::bad_file, "its tick {} is out of range", tick_);
    seed_ = reader_.read<std::uint64_t>();
    for (std::uint32_t left = read_count(reader_, 32); left > 0; --left) {
      Parcel& parcel = parcels_.emplace_back();
      parcel.label = reader_.read_text();
      parcel.tick = reader_.read<std::uint64_t>();
      parcel.due = reader_.read<std::uint64_t>();
      if (parcel.tick > tick_ || parcel.due < parcel.tick || parcel.due - parcel.tick > UINT32_MAX) {
        fail(ErrorCode::bad_file, "at tick {} it holds output of tick {} that is due at {}", tick_, parcel.tick,
             parcel.due);
      }
      const std::string failure = reader_.read_text();
      if (!failure.empty()) parcel.failure.emplace(ErrorCode::system_failed, failure);
      for (SnapshotReader letters = read_block(reader_); letters.remaining() != 0;) read_letter(letters, parcel);
    }
  }

  void read_letter(SnapshotReader& from, Parcel& parcel) {
    const Letter::Kind kind = read_code(from, Letter::Kind::event);
    if (Letter{kind}.is_verb()) return parcel.add(kind, from.read<Entity>());
    const Saved& saved = read_position(from);
    if (saved.component->kind == ComponentKind::cpu_only) {
      fail(ErrorCode::bad_file, "a kernel's output holds the CPU-only {}", saved.component->name);
    }
    world_.bytes.resize(saved.component->size);
    if (saved.has_values && kind != Letter::Kind::type) read_values(saved, from, world_.bytes.data(), 1);
    parcel.add(kind, *saved.component, world_.bytes.data());
  }

  WorldState& world_;
  SnapshotReader reader_;
  std::vector<Saved> saved_;
  std::unique_ptr<Storage> storage_;
  std::vector<bool> unclaimed_;
  std::vector<Chunk*> restamped_;
  std::vector<std::pair<ComponentState*, ReferenceOptions>> references_;
  std::vector<System*> systems_;
  std::map<std::string, std::uint64_t> last_runs_;
  std::list<Parcel> parcels_;
  std::uint64_t tick_ = 0;
  std::uint64_t seed_ = 0;
  std::uint64_t clock_ = 0;
  std::uint64_t latest_stamp_ = 0;
  std::uint32_t first_serial_ = 0;
};

void load_snapshot(WorldState& world, std::span<const std::byte> snapshot, std::string_view origin) {
  world.require_idle("load");
  const std::size_t known = world.registry.size();
  try {
    std::vector<std::byte> unpacked;
    Loader loader(world, open_snapshot(snapshot, unpacked));
    loader.read_all();
    loader.commit();
  } catch (const Error& error) {
    world.registry.truncate(known);
    const bool as_it_is = error.code() == ErrorCode::unsupported || error.code() == ErrorCode::out_of_memory;
    fail(as_it_is ? error.code() : ErrorCode::bad_file, "cannot load {}: {}", origin, error.what());
  } catch (...) {
    world.registry.truncate(known);
    throw;
  }
}

}  // namespace

void AnyWorld::load(std::span<const std::byte> snapshot) { load_snapshot(*state_, snapshot, "the snapshot"); }

void AnyWorld::load_file(const std::filesystem::path& path) {
  load_snapshot(*state_, read_snapshot_file(path), path.string());
}

Result<> AnyWorld::try_load(std::span<const std::byte> snapshot) {
  return detail::attempt([&] { load(snapshot); });
}

Result<> AnyWorld::try_load_file(const std::filesystem::path& path) {
  return detail::attempt([&] { load_file(path); });
}

}  // namespace throng
