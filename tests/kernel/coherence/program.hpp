#pragma once

#include <list>
#include <optional>
#include <random>
#include <vector>

#include <gmock/gmock.h>

#include "physics.kernels.hpp"

namespace physics {

using namespace throng;

/// One random program, played at once on a world with no context and on one whose kernels each take a random side.
/// It checks what the second shows against the first, and the bytes that it moves against what was changed.
class Program {
 public:
  /// With `exact_floats`, the second world's CPU interprets the kernels that the first runs as compiled.
  Program(Context& gpu, unsigned seed, bool exact_floats = false);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  void act();
  void compare_all();

  [[nodiscard]] WorldStatistics statistics() const { return mixed_.world.statistics(); }
  std::uint64_t answers_checked = 0;

 private:
  struct Twin {
    World world;
    std::optional<Index<Heat>> index;
    std::uint64_t finalized = 0;  ///< A digest of all that the finalizer has seen.
  };
  /// What a request is for, and what the CPU's world says that it should get.
  struct Question {
    Request request;
    std::vector<Entity> entities;
    std::vector<std::optional<Charge>> expected;  ///< Empty until the frame ends.
    std::vector<Charge> answers;
    std::vector<Entity> answered;
    bool reloaded = false;
  };

  template <class Change>
  void both(const Change& change) {
    change(plain_.world);
    change(mixed_.world);
  }
  uint below(std::size_t end) { return static_cast<uint>(random_() % end); }
  uint number() { return static_cast<uint>(random_()); }
  /// Null if no entity has these.
  template <class... Parts>
  Entity pick() {
    const std::vector<Entity> all = plain_.world.select<Parts...>();
    return all.empty() ? Entity{} : all[below(all.size())];
  }

  void declare(Twin& twin) const;
  void start_kernel(uint which, const std::optional<std::string>& name, Side side, const KernelOptions& options);
  void start_any_kernel(const std::optional<std::string>& name);
  void change_systems();
  void tick();

  void spawn_crowd(uint count);
  /// Each returns how many entities it may have changed.
  uint change_value();
  uint change_structure();
  uint change_without_waiting();
  void give_commands();
  void reload();
  void measure_steady_state();

  void read();
  void ask();
  void next_frame();

  Context& gpu_;
  std::mt19937 random_;
  // Each of these makes the CPU read, so some programs go without.
  const bool watched_ = below(3) == 0;
  const bool indexed_ = below(3) == 0;
  const bool ruled_ = below(4) == 0;
  const uint gpu_tenths_ = 5 + below(6);
  Twin plain_;
  Twin mixed_;
  std::vector<std::byte> snapshot_;
  std::list<Question> questions_;
  Reader reader_{gpu_};
};

}  // namespace physics
