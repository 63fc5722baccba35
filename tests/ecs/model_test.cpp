#include <cstdlib>
#include <random>

#include <fmt/core.h>

#include "ecs/fixture.hpp"
#include "ecs/naive_world.hpp"
#include "support/heap.hpp"

namespace throng::test {
namespace {

struct Guard {
  Entity target;
};
THRONG_FIELDS(Guard, target);

struct Depth {
  int value = 0;
};
THRONG_FIELDS(Depth, value);

/// Wide, so that chunks hold 8 rows and a small world has many of them.
struct Ballast {
  std::array<int, 10'000> unused;
};
THRONG_FIELDS(Ballast, unused);

/// Does the same random things to a world and to a `NaiveWorld`, and compares them.
class ModelRun {
 public:
  explicit ModelRun(unsigned seed) : random_(seed), world_(world_with(seed % 2 == 0 ? 0 : 2)) {
    world_.add_reference<Parent>({OnTargetDestroyed::destroy_holder});
    world_.add_reference<Ally>({.allow_cycles = true});
    world_.add_reference<Guard>({OnTargetDestroyed::refuse});
    world_.add_rule<Moving>("moving", world_.filter<A, Without<Frozen>>());
    world_.add_rule<Depth>("depth", world_.filter<B>());
    if (seed % 4 == 0) world_.add_rule<Ballast>("ballast", world_.filter<Depth, Moving>());
    world_.add_rule(
        "sum", [](const A& a, Optional<B> b, Has<Moving>) { return Sum{a.value + (b.has() ? b.get().value : 0)}; });
    world_.add_finalizer<A, Name>("report", [this](const Changes& changes) { note(changes); });
    world_.set_resource(Sum{});
    world_.add_system("grow",
                      [](A& a, Via<Ally, B> ally, Has<Moving>) { a.value += ally.has() ? ally.get().value : 1; });
    world_.add_system("total", [](std::span<const A> all, Resource<Sum&> total) {
      for (const A& a : all) total->value += a.value;
    });
    world_.add_system("depth",
                      [](Depth& depth, Up<Parent, Depth> up) { depth.value = up.has() ? up.get().value + 1 : 0; });
    world_.add_system("breed", [](Entity self, const B& b, Commands commands) {
      if (b.value == 0) commands.add(self, Ally{0, commands.spawn(Parent{self}, A{1})}, B{1});
    });
    world_.add_system("copy", [this](Entity self, const B& b, Changed<B>) { copies_[self] = b.value; },
                      {.schedule = "watch", .parallel = false});
  }

  void act() {
    const int choice = below(100);
    if (choice == 0) return spawn_and_destroy_many();
    if (choice < 20) return spawn(below(6) == 0 ? 9 : 1);
    if (choice < 80) return change(choice);
    if (choice < 86) return destroy();
    if (choice < 94) return give_commands();
    if (choice < 98) return step();
    roll_back();
  }

  void compare() {
    ASSERT_EQ(world_.size(), naive_.entities.size());
    ASSERT_EQ(world_.resource<Sum>().value, naive_.total);
    std::vector<std::vector<Entity>> buckets(5);
    for (const auto& [entity, values] : naive_.entities) {
      ASSERT_EQ(values_of(entity), values);
      ASSERT_EQ((world_.has<Moving, Sum>(entity)), naive_.moving(entity));
      ASSERT_EQ(world_.has<Depth>(entity), values.contains(Piece::b));
      if (values.contains(Piece::b) && !naive_.moving(entity)) buckets[values.at(Piece::b)].push_back(entity);
    }
    for (int key = 0; key < 5; ++key) ASSERT_EQ(listed(by_b_.find({key})), buckets[key]);
    const Entity some = any_entity();
    ASSERT_EQ(world_.contains(some), naive_.entities.contains(some));
    if (!some) return;
    ASSERT_EQ(listed(world_.holders<Parent>(some)), naive_.holders(some, Piece::parent));
    ASSERT_EQ(listed(world_.holders<Ally>(some)), naive_.holders(some, Piece::ally));
  }

 private:
  int below(std::size_t limit) { return static_cast<int>(random_() % limit); }
  Piece any_piece() { return static_cast<Piece>(below(30) == 0 ? 7 : below(7)); }

  /// Sometimes null or dead.
  Entity any_entity() {
    if (naive_.entities.empty() || below(40) == 0) return {};
    if (below(15) == 0) return *std::next(ever_.begin(), below(ever_.size()));
    return std::next(naive_.entities.begin(), below(naive_.entities.size()))->first;
  }

  std::uint64_t any_value(Piece piece) {
    return NaiveWorld::is_reference(piece) ? NaiveWorld::as_value(any_entity()) : piece == Piece::frozen ? 0 : below(5);
  }

  template <class Use>
  static void with_value(Piece piece, std::uint64_t value, Use use) {
    if (piece == Piece::a) use(A{static_cast<int>(value)});
    if (piece == Piece::b) use(B{static_cast<int>(value)});
    if (piece == Piece::frozen) use(Frozen{});
    if (piece == Piece::name) use(Name::of(value));
    if (piece == Piece::parent) use(Parent{NaiveWorld::as_entity(value)});
    if (piece == Piece::ally) use(Ally{0, NaiveWorld::as_entity(value)});
    if (piece == Piece::guard) use(Guard{NaiveWorld::as_entity(value)});
  }

  template <class Target>
  void add(Target&& target, Entity entity, Piece piece, std::uint64_t value) {
    if (piece == Piece::scripted) target.add_bytes(entity, scripted_, bytes_of(value));
    with_value(piece, value, [&](auto part) { target.add(entity, std::move(part)); });
  }

  template <class Target>
  void remove(Target&& target, Entity entity, Piece piece) {
    if (piece == Piece::scripted) target.remove(entity, scripted_);
    with_value(piece, 0, [&]<class T>(const T&) { target.template remove<T>(entity); });
  }

  NaiveWorld::Values values_of(Entity entity) const {
    NaiveWorld::Values values;
    if (const A* a = world_.find<A>(entity)) values[Piece::a] = a->value;
    if (const B* b = world_.find<B>(entity)) values[Piece::b] = b->value;
    if (world_.has<Frozen>(entity)) values[Piece::frozen] = 0;
    if (const Name* name = world_.find<Name>(entity)) values[Piece::name] = std::stoull(name->text);
    if (world_.has(entity, scripted_))
      values[Piece::scripted] = static_cast<int>(world_.get_bytes(entity, scripted_)[0]);
    if (const auto* parent = world_.find<Parent>(entity)) values[Piece::parent] = NaiveWorld::as_value(parent->target);
    if (const auto* ally = world_.find<Ally>(entity)) values[Piece::ally] = NaiveWorld::as_value(ally->target);
    if (const auto* guard = world_.find<Guard>(entity)) values[Piece::guard] = NaiveWorld::as_value(guard->target);
    return values;
  }

  /// Whether the call is accepted. Now and then each of its allocations fails first, which must change nothing.
  bool accepted(FunctionRef<void()> call) {
    const bool starve = below(8) == 0;
    const std::uint64_t before = starve ? world_.hash() : 0;
    for (std::uint64_t nth = starve ? 0 : UINT64_MAX;; nth += 1 + nth / 4) {
      const Result<> outcome = detail::attempt([&] { fail_allocation(nth, call); });
      if (outcome || outcome.error().code() != ErrorCode::out_of_memory) return static_cast<bool>(outcome);
      EXPECT_EQ(world_.hash(), before);
    }
  }

  void born(Entity entity) {
    EXPECT_TRUE(ever_.insert(entity).second);
    naive_.entities[entity];
  }

  void spawn(std::size_t count) {
    const Piece piece = any_piece();
    const std::uint64_t value = any_value(piece);
    std::vector<Entity> made(count);
    const bool done = accepted([&] {
      if (piece == Piece::scripted) {
        world_.spawn_bytes(made, std::array{scripted_}, std::array{bytes_of(value)});
      }
      with_value(piece, value, [&](auto part) {
        made.size() > 1 ? world_.spawn_many(made, part) : void(made[0] = world_.spawn(std::move(part)));
      });
    });
    ASSERT_EQ(done, !naive_.dead_target(piece, value));
    for (const Entity entity : std::span(made).first(done ? made.size() : 0)) {
      born(entity);
      naive_.add(entity, piece, value);
    }
  }

  void change(int choice) {
    const Entity entity = any_entity();
    const Piece piece = any_piece();
    const std::uint64_t value = any_value(piece);
    if (choice < 55 || piece == Piece::scripted) {
      ASSERT_EQ(accepted([&] { add(world_, entity, piece, value); }), naive_.add(entity, piece, value));
    } else if (choice < 70) {
      const auto set = [&] { with_value(piece, value, [&](auto part) { world_.set(entity, std::move(part)); }); };
      ASSERT_EQ(accepted(set), naive_.has(entity, piece) && naive_.add(entity, piece, value));
    } else {
      ASSERT_EQ(accepted([&] { remove(world_, entity, piece); }), naive_.remove(entity, piece));
    }
  }

  void destroy() {
    std::vector<Entity> some(1 + below(2) * below(naive_.entities.size() / 8 + 1));
    for (Entity& entity : some) entity = any_entity();
    const bool done = accepted([&] { some.size() == 1 ? world_.destroy(some[0]) : world_.destroy(some); });
    ASSERT_EQ(done, naive_.destroy({some.begin(), some.end()}));
    if (below(10) == 0) world_.trim();
  }

  /// Enough at once to be erased column by column.
  void spawn_and_destroy_many() {
    const std::size_t before = naive_.entities.size();
    for (int kinds = 0; kinds < 3; ++kinds) spawn(20);
    std::vector<Entity> some;
    for (const auto& [entity, values] : naive_.entities) {
      if (!naive_.guarded(naive_.with_descendants({entity}), {})) some.push_back(entity);
    }
    std::ranges::shuffle(some, random_);
    some.resize(std::min(some.size(), naive_.entities.size() - before));
    ASSERT_EQ(accepted([&] { world_.destroy(some); }), naive_.destroy({some.begin(), some.end()}));
  }

  void give_commands() {
    sync(true);
    const NaiveWorld before = naive_;
    const Commands commands = world_.commands();
    std::vector<Entity> doomed;
    bool sound = true;
    Entity entity;
    for (int left = below(25); left > 0; --left) {
      if (below(2) == 0) entity = any_entity();
      const Piece piece = any_piece();
      const std::uint64_t value = any_value(piece);
      if (const int verb = below(10); verb < 2) {
        born(entity = commands.spawn());
      } else if (verb < 6) {
        add(commands, entity, piece, value);
        sound = naive_.add_by_command(entity, piece, value, doomed) && sound;
      } else if (verb < 7 && piece != Piece::scripted) {
        with_value(piece, value, [&](auto part) { commands.set(entity, std::move(part)); });
        sound = (!naive_.has(entity, piece) || naive_.add_by_command(entity, piece, value, doomed)) && sound;
      } else if (verb < 9) {
        remove(commands, entity, piece);
        naive_.remove(entity, piece);
      } else {
        commands.destroy(entity);
        if (naive_.entities.contains(entity)) doomed.push_back(entity);
      }
    }
    // A value that a command removes is the one that the row held, not one that an earlier command gave.
    for (auto& [key, value] : naive_.first_removed) value = before.get(key.first, key.second);
    sound = naive_.destroy_by_command(doomed) && sound;
    sync(sound);
  }

  void step() {
    const std::vector<Entity> parents = world_.select<B>();
    const NaiveWorld before = naive_;
    for (const auto& [entity, values] : before.entities) {
      const Entity ally = before.target(entity, Piece::ally);
      const std::uint64_t gain = before.has(ally, Piece::b) ? before.get(ally, Piece::b) : 1;
      if (before.moving(entity)) naive_.add(entity, Piece::a, values.at(Piece::a) + gain);
      naive_.total += static_cast<int>(naive_.get(entity, Piece::a));
    }
    world_.step();
    for (const Entity entity : parents) {
      int depth = 0;
      for (Entity at = entity; before.has(at = before.target(at, Piece::parent), Piece::b);) ++depth;
      ASSERT_EQ(world_.get<Depth>(entity).value, depth);
      if (before.get(entity, Piece::b) != 0) continue;
      const Entity child = world_.get<Ally>(entity).target;
      born(child);
      naive_.add(child, Piece::parent, NaiveWorld::as_value(entity));
      naive_.add(child, Piece::a, 1);
      naive_.add(entity, Piece::ally, NaiveWorld::as_value(child));
      naive_.add(entity, Piece::b, 1);
    }
    sync(true);
  }

  void roll_back() {
    sync(true);
    if (below(2) == 0 || snapshot_.empty()) {
      snapshot_ = world_.save();
      saved_ = {naive_, ever_, copies_, world_.hash()};
      return;
    }
    ASSERT_TRUE(accepted([&] { world_.load(snapshot_); }));
    std::uint64_t hash = 0;
    std::tie(naive_, ever_, copies_, hash) = saved_;
    ASSERT_EQ(world_.hash(), hash);
  }

  static std::string words(bool added, bool changed, std::optional<std::uint64_t> removed) {
    return fmt::format("[{}{}{}]", added ? "+" : "", changed ? "*" : "", removed ? fmt::format("-{}", *removed) : "");
  }

  void note(const Changes& changes) {
    EXPECT_TRUE(std::ranges::is_sorted(changes.entities()));
    for (const Entity entity : changes.entities()) {
      EXPECT_EQ(changes.destroyed(), !world_.contains(entity));
      std::optional<std::uint64_t> a;
      std::optional<std::uint64_t> name;
      if (changes.removed<A>()) a = changes.removed_value<A>(entity).value;
      if (changes.removed<Name>()) name = std::stoull(changes.removed_value<Name>(entity).text);
      reported_[entity] += words(changes.added<A>(), changes.changed<A>(), a) +
                           words(changes.added<Name>(), changes.changed<Name>(), name);
    }
  }

  std::string expected_words(Entity entity, Piece piece) {
    const bool had = naive_.at_sync.contains(entity) && naive_.at_sync[entity].contains(piece);
    const bool removed = had && naive_.first_removed.contains({entity, piece});
    const bool added = naive_.has(entity, piece) && (!had || removed);
    return words(added, had && !removed && naive_.written.contains({entity, piece}),
                 removed ? std::optional(naive_.first_removed[{entity, piece}]) : std::nullopt);
  }

  void sync(bool sound) {
    ASSERT_EQ(static_cast<bool>(world_.try_sync()), sound);
    std::map<Entity, std::string> expected;
    for (const auto* entities : {&naive_.at_sync, &naive_.entities}) {
      for (const auto& [entity, values] : *entities) {
        const std::string text = expected_words(entity, Piece::a) + expected_words(entity, Piece::name);
        if (text != "[][]") expected[entity] = text;
      }
    }
    ASSERT_EQ(std::exchange(reported_, {}), expected);
    naive_.at_sync = naive_.entities;
    naive_.written.clear();
    naive_.first_removed.clear();

    world_.step("watch");
    for (const auto& [entity, values] : naive_.entities) {
      if (values.contains(Piece::b)) {
        ASSERT_EQ(copies_[entity], values.at(Piece::b));
      }
      if (!naive_.moving(entity)) continue;
      ASSERT_EQ(world_.get<Sum>(entity).value, values.at(Piece::a) + naive_.get(entity, Piece::b));
    }
  }

  std::mt19937 random_;
  World world_;
  ComponentId scripted_ = world_.component(Schema::structure("Scripted", {{"bits", Schema::scalar(Scalar::uint64)}}));
  Index<B> by_b_ = world_.add_index<B>("by b", world_.filter<Without<Moving>>());
  NaiveWorld naive_;
  std::set<Entity> ever_;
  std::map<Entity, std::uint64_t> copies_;
  std::map<Entity, std::string> reported_;
  std::vector<std::byte> snapshot_;
  std::tuple<NaiveWorld, std::set<Entity>, std::map<Entity, std::uint64_t>, std::uint64_t> saved_;
};

}  // namespace

/// THRONG_TEST_SEEDS asks for a longer run.
TEST(Model, AgreesWithANaiveWorld) {
  const char* asked = std::getenv("THRONG_TEST_SEEDS");
  for (unsigned seed = 0; seed < (asked != nullptr ? std::stoul(asked) : 8); ++seed) {
    ModelRun run(seed);
    for (int action = 0; action < 500; ++action) {
      SCOPED_TRACE(fmt::format("seed {}, action {}", seed, action));
      run.act();
      if (action % 3 == 0) run.compare();
      ASSERT_FALSE(HasFailure());
    }
  }
}

}  // namespace throng::test
