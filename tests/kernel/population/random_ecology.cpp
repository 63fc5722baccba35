#include "kernel/population/random_ecology.hpp"

#include "ecs/world/world_state.hpp"

namespace ecology {

std::optional<Stop> Stop::any(Dice& dice) {
  if (dice.one_in(2)) return std::nullopt;
  if (dice.one_in(4)) return Stop{.on_count = true, .limit = dice.below(1000)};
  return Stop{.limit = UINT32_MAX >> (2 + dice.below(7))};
}

std::optional<throng::Condition> Stop::condition(const std::optional<Stop>& stop) {
  if (!stop) return std::nullopt;
  return stop->on_count ? throng::when(&Census::count) >= stop->limit : throng::when(&Census::seeds) < stop->limit;
}

bool Stop::holds(const Census& census) const { return on_count ? census.count >= limit : census.seeds < limit; }

RandomEcology::RandomEcology(World& world, unsigned seed, const Habits& habits, Tally& tally)
    : dice(seed), mixed(world), plain({.seed = world.seed()}), habits_(habits), tally_(tally) {
  const float cell_size = 1.0f + static_cast<float>(dice.below(3));
  for (World* each : {&plain, &mixed}) {
    each->set_resource(Census{});
    if (!habits.searches) continue;
    grids_.emplace_back(*each, throng::GridOptions{.cell_size = cell_size});
    grids_.emplace_back(*each, throng::GridOptions{.cell_size = 2, .filter = each->filter<throng::Without<Sick>>()});
  }
  mixed.record<Census>();
  apply(crowd(1 + dice.below(500)));
  if (dice.one_in(habits.large_odds)) apply(crowd(4000 + dice.below(5000)));
  if (dice.one_in(habits.host_odds / 4)) apply([](World& each, throng::Side) { each.spawn(Name{}); });
}

void RandomEcology::add_systems(unsigned model) {
  Dice shared(model);
  apply([](World& world, throng::Side side) {
    world.add_system("age", kernels::age, side);
    world.add_system("notice", kernels::notice, side, throng::KernelOptions{.schedule = "now and then"});
  });
  for (int system = 0; system < 3; ++system)
    start(any_deed(shared, habits_.steady), "system " + std::to_string(system));
  if (habits_.target == 0) return;
  apply(kernel(Deed::count, "census", {}));
  if (habits_.steady) return;
  const uint target = habits_.target / 2 + dice.below(habits_.target);
  apply([&](World& world, throng::Side side) { world.add_system("regulate", kernels::regulate, side, target); });
}

Deed RandomEcology::any_deed(Dice& from, bool steady) const {
  using enum Deed;
  if (habits_.searches && from.one_in(2))
    return std::array{roam, mingle, mimic, settle, oust}[from.below(steady ? 3 : 5)];
  if (steady || from.one_in(5)) return std::array{stalk, count, drift}[from.below(3)];
  // The CPU applies the last one's commands, so it comes half as often.
  return std::array{replace, die, breed, flip, moult, hunt, raise, adopt, swarm, announce}[from.below(19) / 2];
}

RandomEcology::Change RandomEcology::kernel(Deed deed, const std::optional<std::string>& name,
                                            const throng::KernelOptions& options) {
  const uint chance = dice.one_in(3) ? dice.below(4) : dice.below(100);
  const uint coin = dice.below(2);
  const float radius = static_cast<float>(dice.below(5)) / 2;
  return [this, deed, name, options, chance, coin, radius](World& world, throng::Side side) {
    const auto launch = [&](const auto& chosen, const auto&... arguments) {
      launch_kernel(chosen, world, name, side, arguments..., options);
    };
    const std::size_t grid = (&world == &plain ? 0 : 2) + coin;
    switch (deed) {
      case Deed::replace:
        return launch(kernels::replace, chance * 2);
      case Deed::die:
        return launch(kernels::die, chance);
      case Deed::breed:
        return launch(kernels::breed, chance);
      case Deed::flip:
        return launch(kernels::flip);
      case Deed::moult:
        return launch(kernels::moult, chance * 2);
      case Deed::hunt:
        return launch(kernels::hunt, chance * 2);
      case Deed::raise:
        return launch(kernels::raise, chance);
      case Deed::adopt:
        return launch(kernels::adopt, chance);
      case Deed::swarm:
        return launch(kernels::swarm, coin);
      case Deed::announce:
        return launch(kernels::announce, chance);
      case Deed::regulate:
        return launch(kernels::regulate, 200 + chance * 4);
      case Deed::settle:
        return launch(kernels::settle, chance);
      case Deed::oust:
        return launch(kernels::oust, grids_[grid], chance * 2);
      case Deed::stalk:
        return launch(kernels::stalk);
      case Deed::count:
        return launch(kernels::count);
      case Deed::drift:
        return launch(kernels::drift, chance);
      case Deed::roam:
        return launch(kernels::roam, chance * 2);
      case Deed::mingle:
        return launch(kernels::mingle, grids_[grid], radius);
      case Deed::mimic:
        return launch(kernels::mimic, grids_[grid], radius);
    }
  };
}

RandomEcology::Change RandomEcology::crowd(uint count) {
  const uint kind = dice.below(habits_.searches ? 10 : 4);
  const uint first = dice.below(1 << 20);
  const Prey prey{pick()};
  std::vector<Spot> spots(kind < 4 ? 0 : count);
  for (Spot& spot : spots) spot = spot_of(dice.below(1 << 20));
  return [=](World& world, throng::Side) {
    if (kind == 0) populate(world, count, first);
    if (kind == 1) populate(world, count, first, prey);
    if (kind == 2) populate(world, count, first, prey, coat_of(first), Sick{});
    if (kind == 3) populate(world, count / 4 + 1, first, Store{});
    if (kind >= 4 && kind % 2 == 0) populate(world, count, first, spots);
    if (kind >= 4 && kind % 2 == 1) populate(world, count, first, spots, coat_of(first), prey);
  };
}

RandomEcology::Change RandomEcology::any_direct_change() {
  const Entity entity = pick();
  const uint kind = entity ? dice.below(habits_.searches ? 8 : 7) : 0;
  const uint value = dice.below(1 << 24);
  if (kind == 0) return crowd(1 + dice.below(50));
  return [=](World& world, throng::Side) {
    if (kind == 1) world.destroy(entity);
    if (kind == 2) world.add(entity, coat_of(value));
    if (kind == 3) world.remove<Sick>(entity);
    if (kind == 4) world.add(entity, Life{value});
    if (kind == 5) world.commands().spawn(Life{value}, Prey{entity});
    if (kind == 6) world.each([](Life& life, Has<Sick> /*sick*/) { life.seed *= 3; });
    if (kind == 7) world.add(entity, spot_of(value));
  };
}

void RandomEcology::apply(const Change& change, throng::Side side) {
  change(plain, on_cpu);
  change(mixed, side);
}

Entity RandomEcology::pick() {
  const std::vector<Entity> all = plain.select<>();
  return all.empty() ? Entity{} : all[dice.below(all.size())];
}

void RandomEcology::keep_size_in_range() {
  const uint size = plain.count<Life>();
  while (plain.count<Life>() > most_entities) {
    const uint chance = dice.one_in(4) ? 256 : 230;
    apply([&](World& world, throng::Side side) { world.run(kernels::die, side, chance); });
  }
  if (size < 400 && size != 0 && dice.one_in(8))
    apply([](World& world, throng::Side side) { world.run(kernels::swarm, side, 9u); });
  if (size == 0 && dice.one_in(3)) apply(crowd(1 + dice.below(100)));
}

void RandomEcology::start(Deed deed, const std::optional<std::string>& name) {
  const throng::KernelOptions options{.sync_before = dice.one_in(4), .latency = dice.one_in(habits_.host_odds)};
  const throng::Side side = dice.one_in(habits_.host_odds) ? on_cpu : on_gpu;
  apply(kernel(deed, name, options), side);
}

void RandomEcology::meddle() {
  switch (dice.below(8)) {
    case 0: {
      const Deed deed = any_deed(dice, habits_.steady);
      return start(deed, "system " + std::to_string(dice.below(4)));
    }
    case 1:
      return start(any_deed(dice, false), std::nullopt);
    case 2:
      return apply(any_direct_change());
    case 3:
      return read();
    case 4:
      return reload();
    case 5:
      return apply([](World& world, throng::Side) { world.trim(); });
    case 6:
      return apply([](World& world, throng::Side) { world.step("now and then"); });
    default:
      return compare();
  }
}

void RandomEcology::search() {
  apply(kernel(std::array{Deed::settle, Deed::oust, Deed::moult, Deed::flip}[dice.below(4)], std::nullopt, {}));
  apply(kernel(dice.one_in(2) ? Deed::mingle : Deed::mimic, std::nullopt, {}));
  tally_.searches += rows_are_ahead(mixed) && plain.count<Spot>() > 50 ? 1 : 0;
  if (!dice.one_in(4)) return;
  const auto near = [centre = spot_of(dice.below(1 << 20)).at](throng::Grid<Spot>& grid) {
    std::vector<std::pair<Entity, uint>> found;
    for (const auto other : grid.neighbours<Life>().within(centre, 4.0f))
      found.emplace_back(other.entity, other.get<Life>().seed);
    return found;
  };
  ASSERT_EQ(near(grids_[2]), near(grids_[0]));
}

void RandomEcology::read() {
  const auto cries = [](const World& world) {
    std::vector<std::pair<std::uint64_t, Entity>> all;
    for (const auto& [tick, cry] : world.events<Cry>()) all.emplace_back(tick, cry.entity);
    return all;
  };
  ASSERT_EQ(cries(mixed), cries(plain));
  ASSERT_EQ(mixed.resource<Census>().seeds, plain.resource<Census>().seeds);
  const Entity entity = pick();
  if (dice.one_in(2) || !plain.has<Life>(entity)) return;
  ASSERT_TRUE(dice.one_in(2) || mixed.contains(entity));
  ASSERT_EQ(mixed.get<Life>(entity).seed, plain.get<Life>(entity).seed);
}

void RandomEcology::reload() {
  if (plain.count<Name>() != 0) return;
  if (snapshot_.empty() || dice.one_in(2)) {
    apply([](World& world, throng::Side) { world.sync(); });
    snapshot_ = mixed.save();
  } else {
    apply([&](World& world, throng::Side) { world.load(snapshot_); });
  }
}

bool RandomEcology::tick_plain(const std::optional<Stop>& stop) {
  plain.step();
  const Census census = plain.resource<Census>();
  censuses_.push_back({plain.tick() - 1, census.count, census.seeds});
  return stop && stop->holds(census);
}

RandomEcology::Mark RandomEcology::mark() const {
  std::uint64_t host_syncs = 0;
  for (const throng::WaitInfo& wait : mixed.waits())
    host_syncs += wait.what.starts_with("commands, which the CPU applies") ? wait.count : 0;
  const auto& state = throng::detail::ecs::state_of(mixed);
  return {mixed.tick(), state.storage.clock, state.coherence->rows.version(), host_syncs};
}

/// Each system that the CPU records or runs moves the clock on, so the ticks that it does not account for were repeats.
void RandomEcology::count_ticks(const Mark& before) {
  const Mark now = mark();
  const std::uint64_t ticks = now.tick - before.tick;
  const auto systems = std::ranges::count(mixed.systems(), std::string(), &throng::SystemInfo::schedule);
  const std::uint64_t recorded = (now.clock - before.clock + systems - 1) / systems;
  tally_.ticks += ticks;
  if (habits_.steady) {
    tally_.repeated += ticks - std::min(ticks, recorded);
  } else {
    const std::uint64_t not_on_host = ticks - std::min(ticks, now.host_syncs - before.host_syncs);
    tally_.applied += std::min(not_on_host, now.device_syncs - before.device_syncs);
  }
}

void RandomEcology::compare_entities() const {
  ASSERT_EQ(mixed.tick(), plain.tick());
  ASSERT_EQ(mixed.size(), plain.size());
  ASSERT_EQ(mixed.select<>(), plain.select<>());
  ASSERT_EQ(mixed.hash(), plain.hash());
}

void RandomEcology::compare_history(std::uint64_t end) const {
  std::vector<std::array<std::uint64_t, 3>> history;
  for (const auto& [tick, census] : mixed.history<Census>()) {
    if (tick < end) history.push_back({tick, census.count, census.seeds});
  }
  ASSERT_EQ(history, censuses_);
}

void RandomEcology::restart_history() {
  mixed.record<Census>();
  censuses_.clear();
}

void RandomEcology::compare() const {
  compare_entities();
  compare_history();
}

}  // namespace ecology
