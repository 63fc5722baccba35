#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <glm/mat2x2.hpp>
#include <glm/vec3.hpp>
#include <xxhash.h>

#include "throng/ecs/world.hpp"
#include "throng/kernel/array.hpp"

#include "ecs/snapshot/container.hpp"
#include "ecs/world/world_state.hpp"
#include "fuzz/target.hpp"

// An input is a snapshot whose checksum need not match. The checksum's first byte chooses the world that loads it.
namespace throng::fuzz {
namespace {

constexpr std::size_t compressed_at = 12;
constexpr std::size_t payload_size_at = 16;
constexpr std::size_t checksum_at = 24;

enum class Reader : char { blank, same, newer, count };

namespace older {
enum class Mood { calm, angry };
THRONG_ENUM(Mood, calm, angry);
struct Unit {
  int health = 0;
  std::array<glm::vec2, 2> path{};
  Mood mood = Mood::angry;
  double weight = 0;
  Bool armed;
};
THRONG_FIELDS(Unit, health, path, mood, weight, armed);
}  // namespace older

namespace newer {
enum class Mood : std::uint64_t { asleep, calm, angry };
THRONG_ENUM(Mood, asleep, calm, angry);
struct Unit {
  Mood mood = Mood::asleep;
  std::array<glm::vec3, 3> path{};
  std::uint64_t health = 0;
  int weight = 0;
  float armed = 0;
};
THRONG_FIELDS(Unit, mood, path, health, weight, armed);
}  // namespace newer

struct Count {
  int value = 0;
};
THRONG_FIELDS(Count, value);

struct Twice {
  int value = 0;
};
THRONG_FIELDS(Twice, value);

struct Pose {
  glm::quat turn{1, 0, 0, 0};
  glm::mat2 shear{1};
};
THRONG_FIELDS(Pose, turn, shear);

struct Parent {
  Entity target;
};
THRONG_FIELDS(Parent, target);

struct Ally {
  int trust = 0;
  Entity target;
};
THRONG_FIELDS(Ally, trust, target);

struct Idle {};
THRONG_COMPONENT(Idle);

struct Name {
  void save(SnapshotWriter& writer) const { writer.write_text(text); }
  static Name load(SnapshotReader& reader) { return {reader.read_text()}; }

  std::string text;
};
THRONG_COMPONENT(Name);

/// It grows so much that a few saved rows fill several chunks.
Schema wide_schema(Reader reader) {
  return Schema::structure("Wide", {{"n", schema_of<int>()}}, reader == Reader::newer ? 256u << 10 : 4, 4);
}

World make_world(Reader reader) {
  World world({.executor = make_executor(0)});
  world.component<Name>();
  if (reader == Reader::blank) return world;
  reader == Reader::same ? world.component<older::Unit>() : world.component<newer::Unit>();
  world.component(wide_schema(reader));
  world.add_reference<Parent>({OnTargetDestroyed::destroy_holder});
  world.add_index<Count>("by count");
  world.add_rule("twice", [](const Count& count) { return Twice{count.value % 1000 * 2}; });
  world.add_system("turn", [](Pose& pose, Changed<Count>) { pose.turn.x = 1; });
  world.add_system("inherit", [](Count& count, Up<Parent, Count> above) { count.value ^= above.has() ? 1 : 0; });
  world.add_finalizer<Count>("watch", [](const Changes& /*changes*/) {});
  return world;
}

void populate(World& world) {
  world.add_reference<Ally>({.allow_cycles = true});
  const Entity chief = world.spawn(older::Unit{.health = 70}, Name{"a name that is on the heap"});
  const Entity gone = world.spawn();
  const Entity first = world.spawn(Count{2}, Idle{}, Parent{chief});
  const Entity second = world.spawn(Count{3}, Pose{}, Parent{first}, Ally{1, chief});
  world.spawn(Count{4}, Idle{}, Parent{chief});
  world.add(chief, Ally{2, second});
  world.destroy(gone);
  world.set_resource(Count{11});
  world.set_resource(Name{"world"});
  world.step();
}

/// What a kernel with a latency of one tick leaves behind.
void queue_output(World& world) {
  using Kind = detail::ecs::OutputRecord::Kind;
  detail::ecs::WorldState& state = detail::ecs::state_of(world);
  detail::ecs::System system;
  system.label = "system 'kernel'";
  detail::ecs::KernelOutput& output = state.outputs.draft(system, 1);
  const auto put = [&]<class T>(Kind kind, const T& value) {
    output.add(kind, state.registry.at(world.component<T>()), &value);
  };
  const Entity provisional{1u << 31, 0x80000005u};
  output.add(Kind::spawn, provisional);
  put(Kind::value, older::Unit{});
  put(Kind::value, Idle{});
  output.add(Kind::add, {2, 1});
  put(Kind::value, Ally{3, provisional});
  output.add(Kind::set, {3, 1});
  put(Kind::value, Parent{provisional});
  output.add(Kind::remove, {3, 1});
  put(Kind::type, Pose{});
  put(Kind::event, Count{9});
  output.add(Kind::destroy, {4, 1});
  state.outputs.send();
  state.outputs.draft(system, 0).add(Kind::event, state.registry.at(world.component<Count>()), &provisional);
  state.outputs.send();
  require(world.events<Count>().size() == 1, "an event has not landed");
  state.outputs.draft(system, 2).failure.emplace(ErrorCode::limit_exceeded, "it had no room");
  state.outputs.send();
}

std::vector<std::byte> resealed(std::string_view input) {
  const std::span<const std::byte> given = std::as_bytes(std::span(input));
  std::vector<std::byte> bytes(given.begin(), given.end());
  if (bytes.size() < detail::ecs::snapshot_header_size) return bytes;
  const std::span<const std::byte> stored = given.subspan(detail::ecs::snapshot_header_size);
  const auto put = [&](std::size_t at, std::uint64_t value) { std::memcpy(&bytes[at], &value, sizeof(value)); };
  if (input[compressed_at] == 0) put(payload_size_at, stored.size());
  put(checksum_at, XXH3_64bits_withSeed(stored.data(), stored.size(), XXH3_64bits(bytes.data(), checksum_at)));
  return bytes;
}

void check_entities(const World& world) {
  const std::vector<Entity> entities = world.select<>();
  require(entities.size() == world.size(), "a query misses entities");
  for (const Entity entity : entities) {
    require(world.contains(entity), "a query gives a dead entity");
    for (const ComponentId id : world.components(entity)) {
      const ComponentInfo info = world.info(id);
      if (info.schema) require(world.get_bytes(entity, id).size() == info.size, "a value has the wrong size");
      if (!info.reference) continue;
      for (const Entity holder : world.holders(id, entity)) require(world.has(holder, id), "a holder holds nothing");
    }
  }
}

/// Steps may fail, as when a saved command names a derived component, but both worlds must go the same way.
void go_on(World& world) {
  static_cast<void>(world.try_step());
  static_cast<void>(world.try_step());
  const std::vector<Entity> entities = world.select<>();
  for (std::size_t i = 1; i < entities.size(); i += 2) static_cast<void>(world.try_destroy(entities[i]));
  require(world.contains(world.spawn(Name{"late"})), "a new entity is dead");
  static_cast<void>(world.try_step());
  check_entities(world);
}

}  // namespace

std::vector<std::string> seeds() {
  World world = make_world(Reader::same);
  std::vector<std::vector<std::byte>> snapshots{world.save()};
  queue_output(world);
  snapshots.push_back(world.save());
  world = make_world(Reader::same);
  populate(world);
  snapshots.push_back(world.save());
  queue_output(world);
  snapshots.push_back(world.save());
  snapshots.push_back(detail::ecs::compress_snapshot(snapshots.back()));
  for (int n = 0; n < 3; ++n) world.add_bytes(world.spawn(), world.component(wide_schema(Reader::same)), bytes_of(n));
  snapshots.push_back(world.save());
  const SharedArray<older::Unit> units(world, "units", 2);
  detail::ecs::state_of(world).timeline.random_runs["roll"] = 3;
  snapshots.push_back(world.save());

  std::vector<std::string> all;
  for (const std::vector<std::byte>& snapshot : snapshots) {
    for (const Reader reader : {Reader::blank, Reader::same, Reader::newer}) {
      all.emplace_back(reinterpret_cast<const char*>(snapshot.data()), snapshot.size());
      all.back()[checksum_at] = static_cast<char>(reader);
    }
  }
  return all;
}

bool accepts(std::string_view input) {
  const unsigned choice = input.size() > checksum_at ? static_cast<unsigned char>(input[checksum_at]) : 0;
  const auto reader = static_cast<Reader>(choice % static_cast<unsigned>(Reader::count));
  World world = make_world(reader);
  world.spawn(Name{"one that was here before"});
  const std::uint64_t before = world.hash();
  const std::size_t known = world.components().size();
  if (const Result<> loaded = world.try_load(resealed(input)); !loaded) {
    const std::string_view message = loaded.error().what();
    require(message.starts_with("cannot load"), message);
    require(std::ranges::none_of(message, [](char c) { return c > 0 && c < ' '; }), "an error is not plain text");
    require(world.hash() == before && world.components().size() == known, "a refused load changed the world");
    return false;
  }

  check_entities(world);
  World twin = make_world(reader);
  twin.load(world.save());
  require(twin.hash() == world.hash(), "a saved world loads as another");
  go_on(world);
  go_on(twin);
  require(twin.hash() == world.hash(), "a saved world goes on differently");
  twin.load(world.save());
  require(twin.hash() == world.hash(), "a world that went on loads as another");
  // An array that is made now gets what the snapshot has for it, or nothing changes.
  const std::uint64_t without = world.hash();
  if (!detail::attempt([&] { SharedArray<newer::Unit>(world, "units", 2); })) {
    require(world.hash() == without, "a refused array changed the world");
  }
  return true;
}

}  // namespace throng::fuzz
