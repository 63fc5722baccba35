#pragma once

#include <array>
#include <functional>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "kernel/population/seeds.hpp"
#include "kernel/population/twins.hpp"

namespace ecology {

/// Random choices that are the same with every standard library.
class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}
  uint below(std::size_t end) { return static_cast<uint>(random_() % end); }
  bool one_in(uint odds) { return odds != 0 && below(odds) == 0; }

 private:
  std::mt19937 random_;
};

/// The kernels that a random program chooses from.
enum class Deed {
  replace,
  die,
  breed,
  flip,
  moult,
  hunt,
  raise,
  adopt,
  swarm,
  announce,
  regulate,
  settle,
  oust,
  stalk,
  count,
  drift,
  roam,
  mingle,
  mimic
};

/// What kind of program to make up.
struct Habits {
  bool steady = false;    ///< Its systems give no commands, though the kernels that run between ticks do.
  bool searches = false;  ///< It has grids.
  /// One kernel in so many runs on the CPU, and one has a latency. With zero, none does.
  uint host_odds = 16;
  /// If not zero, a system draws the population towards this size.
  uint target = 0;
  uint large_odds = 2;  ///< One population in so many starts with several chunks.
};

/// A condition on the census, which the test can also evaluate by itself.
struct Stop {
  [[nodiscard]] static std::optional<Stop> any(Dice& dice);
  [[nodiscard]] static std::optional<throng::Condition> condition(const std::optional<Stop>& stop);
  [[nodiscard]] bool holds(const Census& census) const;

  bool on_count = false;  ///< It is met by a count of at least `limit`, and otherwise by a sum of seeds below it.
  uint limit = 0;
};

/// Makes up a program at random, and plays it on a world with a GPU and on one that has only a CPU. That one takes
/// single steps alone, and defines what is right.
class RandomEcology {
 public:
  /// Something to do to each world, with its kernel on that side.
  using Change = std::function<void(World&, throng::Side)>;
  /// How far the world with the GPU had come before a call.
  struct Mark {
    std::uint64_t tick, clock, device_syncs, host_syncs;
  };

  /// Populates `world`, which must be new.
  RandomEcology(World& world, unsigned seed, const Habits& habits, Tally& tally);

  /// Ecologies with the same `model` get the same kernels, with parameters of their own.
  void add_systems(unsigned model);
  [[nodiscard]] Deed any_deed(Dice& from, bool steady) const;
  /// Adds it as a system, or with no name runs it.
  [[nodiscard]] Change kernel(Deed deed, const std::optional<std::string>& name, const throng::KernelOptions& options);
  [[nodiscard]] Change any_direct_change();
  void apply(const Change& change, throng::Side side = on_gpu);

  /// Populations die out, and grow tenfold in one run.
  void keep_size_in_range();
  /// Any one thing that a program can do between ticks.
  void meddle();
  /// Changes the population on the device, and searches it at once.
  void search();

  /// One tick of the CPU's world. Returns whether that meets the condition.
  bool tick_plain(const std::optional<Stop>& stop = {});
  [[nodiscard]] bool is_overgrown() const { return plain.size() > most_entities; }
  [[nodiscard]] Mark mark() const;
  /// Adds the ticks since `before` to the tally. It does not make the CPU catch up.
  void count_ticks(const Mark& before);

  void compare_entities() const;
  /// Of the ticks before `end`.
  void compare_history(std::uint64_t end = UINT64_MAX) const;
  /// Empties both.
  void restart_history();
  void compare() const;

  Dice dice;
  World& mixed;
  World plain;

 private:
  static constexpr uint most_entities = 12'000;

  Entity pick();
  [[nodiscard]] Change crowd(uint count);
  void start(Deed deed, const std::optional<std::string>& name);
  void read();
  void reload();

  Habits habits_;
  Tally& tally_;
  /// Two for each world: of all that have a spot, and of those that are not sick.
  std::vector<throng::Grid<Spot>> grids_;
  std::vector<std::array<std::uint64_t, 3>> censuses_;
  std::vector<std::byte> snapshot_;
};

}  // namespace ecology
