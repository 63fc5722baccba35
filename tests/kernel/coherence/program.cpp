#include "kernel/coherence/program.hpp"

#include <algorithm>
#include <cstring>

namespace physics {
namespace {

/// The first of these have no output but reductions, and need no name.
constexpr uint quiet_kernels = 12;
constexpr uint nameless_kernels = 14;
constexpr uint all_kernels = 15;
constexpr std::size_t row_bytes = sizeof(Heat) + sizeof(Charge) + sizeof(Cargo) + 2 * sizeof(Entity) + sizeof(Glow);

template <class T>
std::vector<std::byte> copy_of(const T* value) {
  return value != nullptr ? std::vector(bytes_of(*value).begin(), bytes_of(*value).end()) : std::vector<std::byte>();
}

template <class T>
std::vector<std::pair<std::uint64_t, std::vector<std::byte>>> events_in(const World& world) {
  std::vector<std::pair<std::uint64_t, std::vector<std::byte>>> all;
  for (const Event<T>& event : world.events<T>()) all.emplace_back(event.tick, copy_of(&event.value));
  return all;
}

void restructure(World& world, Entity entity, uint kind, uint value, Entity other) {
  if (kind == 1) world.destroy(entity);
  if (kind == 2) world.spawn(Heat{value}, Charge{}, Peer{entity});
  if (kind == 3) world.add(entity, Asleep{});
  if (kind == 4) world.remove<Asleep>(entity);
  if (kind == 5) world.add(entity, Charge{uvec3(value)}, Peer{other});
  if (kind == 6) world.remove<Charge>(entity);
  if (kind == 7) world.add(entity, Cargo{{value}});
  if (kind == 8) world.remove<Cargo, Parent>(entity);
  if (kind == 9) world.add(entity, Heat{value});
  if (kind == 10) (void)world.try_add(entity, Parent{other});
}

}  // namespace

Program::Program(Context& gpu, unsigned seed, bool exact_floats)
    : gpu_(gpu),
      random_(seed),
      plain_{World({.seed = seed})},
      mixed_{World(gpu, {.seed = seed, .exact_floats = exact_floats})} {
  declare(plain_);
  declare(mixed_);
  gpu_.begin_frame();
  for (int crowd = 0; crowd < 5; ++crowd) spawn_crowd(1 + below(300));
  if (below(3) == 0) spawn_crowd(4000 + below(200));
  for (int system = 0; system < 4; ++system) change_systems();
}

Program::~Program() { (void)gpu_.try_end_frame(); }

void Program::declare(Twin& twin) const {
  World& world = twin.world;
  world.add_reference<Parent>();
  world.add_rule<Glow>("glow", world.filter<Heat, Without<Charge>>());
  world.set_resource(Weather{1});
  world.set_resource(Total{});
  if (ruled_) world.add_rule("shade", [](const Charge& charge) { return Shade{charge.value.y}; });
  if (indexed_) twin.index = world.add_index<Heat>("by heat", world.filter<Without<Asleep>>());
  if (!watched_) return;
  world.add_finalizer<Charge>("watch", [&twin](const Changes& changes) {
    for (const Entity entity : changes.entities()) {
      std::uint64_t seen = entity.index * 2 + (changes.changed<Charge>() ? 1 : 0);
      if (changes.removed<Charge>()) seen += changes.removed_value<Charge>(entity).value.y;
      if (changes.added<Charge>()) seen += twin.world.get<Charge>(entity).value.z;
      twin.finalized = twin.finalized * 1'000'003 + seen;
    }
  });
}

void Program::act() {
  const uint lot = below(100);
  if (lot < 14) return tick();
  if (lot < 19) return change_systems();
  if (lot < 37) return start_any_kernel(std::nullopt);
  if (lot < 67) return void(change_without_waiting());
  if (lot < 71) return give_commands();
  if (lot < 72) return spawn_crowd(below(400));
  if (lot < 74) return both([](World& world) { world.trim(); });
  if (lot < 76) return reload();
  if (lot < 78) return measure_steady_state();
  if (lot < 86) return read();
  if (lot < 94) return ask();
  if (lot < 99) return next_frame();
  compare_all();
}

void Program::start_kernel(uint which, const std::optional<std::string>& name, Side side,
                           const KernelOptions& options) {
  const auto start = [&](const auto& kernel, auto... arguments) {
    launch_kernel(kernel, plain_.world, name, on_cpu, arguments..., options);
    launch_kernel(kernel, mixed_.world, name, side, arguments..., options);
  };
  switch (which) {
    case 0:
      return start(kernels::warm, number());
    case 1:
      return start(kernels::couple);
    case 2:
      return start(kernels::stow);
    case 3:
      return start(kernels::drain);
    case 4:
      return start(kernels::envy);
    case 5:
      return start(kernels::trade);
    case 6:
      return start(kernels::inherit);
    case 7:
      return start(kernels::copy_peer);
    case 8:
      return start(kernels::stir);
    case 9:
      return start(kernels::shine);
    case 10:
      return start(kernels::survey);
    case 11:
      return start(kernels::share);
    case 12:
      return start(kernels::gossip);
    case 13:
      return start(kernels::churn, number());
    default:
      return start(kernels::notice);
  }
}

void Program::start_any_kernel(const std::optional<std::string>& name) {
  const KernelOptions options{.sync_before = below(5) == 0, .latency = below(4)};
  const Side side = below(10) < gpu_tenths_ ? on_gpu : on_cpu;
  start_kernel(below(name ? all_kernels : nameless_kernels), name, side, options);
}

void Program::change_systems() {
  const std::string name = "system " + std::to_string(below(6));
  if (below(8) != 0) return start_any_kernel(name);
  both([&](World& world) {
    world.add_system(name, [](Heat& heat, Optional<Cargo> cargo, Resource<Total&> total) {
      heat.value += cargo.has() ? cargo.get().crates[299] : ++total->count;
    });
  });
}

void Program::tick() {
  both([](World& world) { world.step(); });
  ASSERT_EQ(events_in<Rumour>(mixed_.world), events_in<Rumour>(plain_.world));
  ASSERT_EQ(events_in<Total>(mixed_.world), events_in<Total>(plain_.world));
  ASSERT_EQ(events_in<Bins>(mixed_.world), events_in<Bins>(plain_.world));
  ASSERT_EQ(mixed_.finalized, plain_.finalized);
  if (below(2) == 0) next_frame();
}

void Program::spawn_crowd(uint count) {
  const std::vector<Entity> all = plain_.world.select<>();
  std::vector<Heat> heats(count);
  std::vector<Peer> peers(count);
  std::vector<Parent> parents(count);
  for (uint i = 0; i < count; ++i) {
    heats[i].value = number();
    if (all.empty()) continue;
    peers[i].entity = all[below(all.size())];
    parents[i].entity = all[below(all.size())];
  }
  const uint kind = below(count > 1000 ? 2 : 5);
  const Charge charge{uvec3(number())};
  both([&](World& world) {
    if (kind == 0) world.spawn_many(count, heats, charge, peers);
    if (kind == 1) world.spawn_many(count, heats, peers, parents);
    if (kind == 2) world.spawn_many(count, heats, charge, Cargo{});
    if (kind == 3) world.spawn_many(count, charge, peers, parents, Asleep{});
    if (kind == 4) world.spawn_many(count, Cargo{});
  });
}

uint Program::change_value() {
  const uint value = number();
  const uint kind = below(4);
  const Entity entity = kind == 0 ? pick<Heat>() : kind == 1 ? pick<Charge>() : pick<Cargo>();
  const uint word = below(kind == 1 ? 3 : 300);
  if (!entity) return 0;
  both([&](World& world) {
    if (kind == 0) world.set(entity, Heat{value});
    if (kind == 1) world.patch_bytes(entity, world.component<Charge>(), word * 4, bytes_of(value));
    if (kind == 2) world.patch_bytes(entity, world.component<Cargo>(), word * 4, bytes_of(value));
    if (kind == 3) world.set_resource(Weather{value});
  });
  return 1;
}

uint Program::change_structure() {
  const uint value = number();
  const uint kind = below(11);
  std::vector<Entity> crowd = plain_.world.select<>();
  if (crowd.empty()) return 0;
  const Entity other = crowd[below(crowd.size())];
  // Last rows are where chunks empty, and where moves chain.
  if (below(2) == 0) std::ranges::shuffle(crowd, random_);
  crowd.erase(crowd.begin(), crowd.end() - std::min<std::size_t>(crowd.size(), below(6) == 0 ? 40 : 1 + below(3)));
  uint changed = 0;
  for (const Entity entity : crowd) {
    changed += 1 + static_cast<uint>(std::ranges::distance(plain_.world.holders<Parent>(entity)));
  }
  both([&](World& world) {
    if (kind == 0) return world.destroy(crowd);
    for (const Entity entity : crowd) {
      restructure(world, entity, kind, value, other);
    }
  });
  return changed;
}

/// Only the finalizer's removed values may come back, and nothing goes up until a kernel needs it.
uint Program::change_without_waiting() {
  const WorldStatistics before = statistics();
  const uint changed = below(5) < 2 ? change_value() : change_structure();
  const WorldStatistics moved = statistics() - before;
  EXPECT_LE(moved.bytes_read_back, watched_ ? changed * sizeof(Charge) : 0);
  EXPECT_LE(moved.waits, watched_ ? changed : 0);
  EXPECT_EQ(moved.bytes_uploaded + moved.bookkeeping_bytes, 0u);
  return changed;
}

void Program::give_commands() {
  for (uint left = below(12); left > 0; --left) {
    const Entity entity = pick<>();
    const uint kind = below(5);
    const uint value = number();
    both([&](World& world) {
      const Commands commands = world.commands();
      if (kind == 0) commands.destroy(entity);
      if (kind == 1) commands.add(entity, Asleep{});
      if (kind == 2) commands.remove<Asleep, Peer>(entity);
      if (kind == 3) commands.remove<Charge>(entity);
      if (kind >= 3) commands.add(entity, Charge{uvec3(value)});
    });
  }
  if (below(2) == 0) both([](World& world) { world.sync(); });
}

/// Both worlds go back to a snapshot that either made, with the output that was on its way.
void Program::reload() {
  if (snapshot_.empty() || below(2) == 0) {
    both([](World& world) { world.sync(); });
    snapshot_ = (below(4) == 0 ? plain_ : mixed_).world.save();
    if (below(2) == 0) return;
  }
  compare_all();
  both([&](World& world) { world.load(snapshot_); });
  for (Question& question : questions_) question.reloaded = true;
}

void Program::measure_steady_state() {
  const auto run_all = [&] {
    const WorldStatistics before = statistics();
    for (uint which = 0; which < quiet_kernels; ++which) start_kernel(which, std::nullopt, on_gpu, {});
    return statistics() - before;
  };
  run_all();
  const Statistics before = gpu_.statistics();
  ASSERT_EQ(run_all(), WorldStatistics{});
  const Statistics steady = gpu_.statistics() - before;
  ASSERT_EQ(steady.bytes_uploaded + steady.bookkeeping_bytes + steady.bytes_read_back, 0u);

  // A change costs at most its own row and the one that fills its gap, and their entities and slots.
  uint changed = 0;
  for (uint left = 1 + below(4); left > 0; --left) changed += change_without_waiting();
  const WorldStatistics moved = run_all();
  ASSERT_EQ(moved.waits + moved.bytes_read_back, 0u);
  ASSERT_LE(moved.bytes_uploaded, changed * 2 * row_bytes);
  ASSERT_LE(moved.bookkeeping_bytes, changed * 4 * sizeof(Entity));
}

void Program::read() {
  World& plain = plain_.world;
  World& mixed = mixed_.world;
  const Entity entity = pick<>();
  const WorldStatistics before = statistics();
  const uint kind = below(6);
  if (kind == 0) {
    ASSERT_EQ(copy_of(mixed.find<Heat>(entity)), copy_of(plain.find<Heat>(entity)));
    ASSERT_LE((statistics() - before).bytes_read_back, 4096 * sizeof(Heat));
  }
  if (kind == 1) {
    ASSERT_EQ(copy_of(mixed.find<Cargo>(entity)), copy_of(plain.find<Cargo>(entity)));
  }
  if (kind == 2) {
    ASSERT_EQ(copy_of(mixed.find_resource<Peak>()), copy_of(plain.find_resource<Peak>()));
  }
  if (kind == 3 && plain.has<Charge>(entity)) both([&](World& world) { world.edit<Charge>(entity).value.y *= 3; });
  if (kind == 4) both([](World& world) { world.edit_resource<Total>().heat += 5; });
  if (kind == 5 && plain_.index && mixed_.index && plain.has<Heat>(entity)) {
    const Heat key = plain.get<Heat>(entity);
    ASSERT_TRUE(std::ranges::equal(mixed_.index->find(key), plain_.index->find(key)));
  }
  ASSERT_LE((statistics() - before).waits, 1u);
}

void Program::ask() {
  World& world = mixed_.world;
  const uint kind = below(5);
  if (kind == 0) return world.prefetch<Heat, Total>();
  if (kind == 1) return world.prefetch<Charge, Cargo>(world.filter<Without<Peer>>());
  Question& question = questions_.emplace_back();
  question.entities =
      kind == 2 ? plain_.world.select<Charge, Without<Asleep>>() : std::vector{pick<>(), pick<Charge>()};
  question.answers.resize(question.entities.size());
  if (kind != 2) {
    question.request = reader_.request(world.values<Charge>(), question.entities, std::span(question.answers));
    return;
  }
  question.answered.resize(question.entities.size());
  question.request = reader_.request_all(world.values<Charge>(world.filter<Without<Asleep>>()),
                                         std::span(question.answers), std::span(question.answered));
}

void Program::next_frame() {
  for (Question& question : questions_) {
    for (std::size_t i = question.expected.size(); i < question.entities.size(); ++i) {
      const auto* charge = plain_.world.find<Charge>(question.entities[i]);
      question.expected.push_back(charge != nullptr ? std::optional(*charge) : std::nullopt);
    }
  }
  const WorldStatistics before = statistics();
  gpu_.end_frame();
  EXPECT_EQ((statistics() - before).waits, 0u);
  if (below(3) == 0) change_structure();
  if (below(2) == 0) gpu_.wait();
  gpu_.begin_frame();

  std::erase_if(questions_, [&](const Question& question) {
    if (reader_.status(question.request) == RequestStatus::pending) return false;
    for (std::size_t i = 0; i < question.entities.size() && !::testing::Test::HasFailure(); ++i) {
      const Entity entity = question.entities[i];
      const std::optional<Charge>& expected = question.expected[i];
      const bool lives = expected && !question.reloaded && plain_.world.has<Charge>(entity);
      EXPECT_EQ(reader_.status(question.request, i), lives ? RequestStatus::delivered : RequestStatus::dropped);
      EXPECT_TRUE(question.answers[i].value == (lives ? expected.value_or(Charge{}) : Charge{}).value);
      EXPECT_TRUE(question.answered.empty() || question.answered[i] == (lives ? entity : Entity{}));
      answers_checked += lives ? 1 : 0;
    }
    return true;
  });
}

void Program::compare_all() {
  ASSERT_EQ(mixed_.world.select<>(), plain_.world.select<>());
  ASSERT_EQ(mixed_.world.hash(), plain_.world.hash());
  ASSERT_EQ(mixed_.finalized, plain_.finalized);
}

}  // namespace physics
