#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <gtest/gtest.h>

#include "throng/kernel/grid.hpp"

#include "mayflies.kernels.hpp"
#include "soak/dice.hpp"

namespace soak {

/// The entities' part: mayflies that a GPU kernel ages and destroys, with a reference, a tag and a grid.
class Swarm {
 public:
  static constexpr std::uint32_t longest_life = 16;

  explicit Swarm(throng::World& world) : world_(world), grid_(world, {.cell_size = 2}) {
    world.add_reference<Perch>();
    world.add_system("live", kernels::live, throng::on_gpu);
    perch_ = world.spawn(Sturdy{});
  }

  void before_step(std::size_t size) {
    std::erase_if(flies_, [this](Entity fly) { return !world_.contains(fly); });
    if (dice_.below(8) == 0) world_.destroy(std::exchange(perch_, world_.spawn(Sturdy{})));
    while (flies_.size() < size) hatch();
    if (flies_.empty()) return;
    const Entity fly = flies_[dice_.below(flies_.size())];
    world_.has<Asleep>(fly) ? world_.remove<Asleep>(fly) : world_.add(fly, Asleep{});
  }

  void after_step() {
    for (const auto& death : world_.events<Husk>()) ASSERT_EQ(death.value.last_tick, death.tick);
    deaths += world_.events<Husk>().size();
    const std::vector<Entity> husks = world_.select<Husk>();
    ASSERT_EQ(husks.size(), world_.events<Husk>().size());
    world_.destroy(husks);
    ASSERT_EQ(world_.count<Mayfly>(), births_ - deaths);
  }

  void look_around(throng::Side side) { world_.run(kernels::look_around, side, grid_); }

  void check() {
    look_around(throng::on_gpu);
    std::vector<vec2> spots;
    world_.each([&](const Spot& spot) { spots.push_back(spot.value); });
    world_.each([&](const Mayfly& fly, const Spot& spot, const Company& company) {
      EXPECT_EQ(fly.ticks_left, static_cast<uint>(fly.last_tick + 1 - world_.tick()));
      EXPECT_EQ(company.perch_is_there, fly.first_perch == perch_ ? 1U : 0U);
      EXPECT_EQ(company.neighbours,
                std::ranges::count_if(spots, [&](vec2 other) { return glm::distance(other, spot.value) < 1.5f; }));
    });
  }

  std::uint64_t deaths = 0;

 private:
  void hatch() {
    const uint life = 1 + dice_.below(longest_life);
    const Mayfly fly{life, static_cast<uint>(world_.tick() + life - 1), perch_};
    flies_.push_back(world_.spawn(fly, Perch{perch_}, Spot{vec2(dice_.below(8), dice_.below(8))}, Company{}));
    ++births_;
  }

  throng::World& world_;
  throng::Grid<Spot> grid_;
  Entity perch_;
  std::vector<Entity> flies_;
  Dice dice_;
  std::uint64_t births_ = 0;
};

}  // namespace soak
