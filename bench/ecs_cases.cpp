#include <cmath>

#include "throng/ecs/world.hpp"

#include "ecs_workload.hpp"
#include "harness.hpp"

namespace throng::bench {

THRONG_FIELDS(Health, value);

namespace {

/// Not a constant, so that neither loop is compiled for one value.
float time_step() {
  volatile float step = 0.5f;
  return step;
}

/// A world that has held `count` entities.
struct Population {
  explicit Population(std::uint32_t count = million, std::uint32_t workers = 0)
      : world({.executor = make_executor(workers)}), entities(count) {
    spawn_one_by_one();
  }

  void spawn_one_by_one() {
    std::uint32_t number = 0;
    for (Entity& entity : entities) entity = world.spawn(position_of(number++), common_velocity);
  }

  void expect(std::size_t count) const { require(world.count<Position, Velocity>() == count, "the count is wrong"); }

  World world;
  std::vector<Entity> entities;
};

Seconds iterate_arrays() {
  std::vector<glm::vec3> positions(million, glm::vec3(0));
  const std::vector<glm::vec3> velocities(million, common_velocity.value);
  const float dt = time_step();
  float steps = 0;
  const Seconds time = median(201, [&] {
    ++steps;
    return timed([position = positions.data(), velocity = velocities.data(), dt] {
      const float step = dt;
      for (std::size_t i = 0; i < million; ++i) position[i] += velocity[i] * step;
    });
  });
  require(positions.back().y == steps, "the last position is wrong");
  return time;
}

Seconds iterate_world(std::uint32_t count, std::uint32_t workers) {
  Population all(count, workers);
  all.world.add_system("integrate", [dt = time_step()](Position& p, const Velocity& v) { p.value += v.value * dt; });
  float steps = 0;
  const Seconds time = median(count > million ? 21 : 201, [&] {
    ++steps;
    return timed([&] { all.world.step(); });
  });
  require(all.world.get<Position>(all.entities.back()).value.y == steps, "the last position is wrong");
  return time;
}

Seconds spawn_entities(std::uint32_t count, bool bulk) {
  Population all(count);
  return median(count > million ? 5 : ecs_samples, [&] {
    all.world.destroy_all();
    const Seconds time =
        timed([&] { bulk ? all.world.spawn_many(count, position_of(1), common_velocity) : all.spawn_one_by_one(); });
    all.expect(count);
    return time;
  });
}

Seconds get_at_random() {
  const Population all;
  const std::vector<Entity> order = random_choice(all.entities, million, true);
  return median(ecs_samples, [&] {
    std::uint64_t total = 0;
    const Seconds time = timed([&] {
      std::uint64_t sum = 0;
      for (const Entity entity : order) sum += static_cast<std::uint32_t>(all.world.get<Position>(entity).value.x);
      total = sum;
    });
    require(total == sum_of_positions(), "the sum is wrong");
    return time;
  });
}

/// Puts the rows back in the order of their ids, as a sample's changes leave them otherwise.
void start_again(Population& all) {
  std::erase_if(all.entities, [&](Entity entity) { return !all.world.contains(entity); });
  const std::size_t missing = million - all.entities.size();
  all.entities.resize(million);
  all.world.spawn_many(std::span(all.entities).last(missing));
  std::ranges::sort(all.entities, std::greater());
  all.world.destroy(all.entities);
  all.spawn_one_by_one();
}

Seconds add_and_remove(bool deferred) {
  Population all;
  return median(ecs_samples, [&] {
    start_again(all);
    const std::vector<Entity> half = random_choice(all.entities, million / 2, false);
    const auto time_with = [&](auto&& target) {
      const Seconds adding = timed([&] {
        for (const Entity entity : half) target.add(entity, Health{100});
        all.world.sync();
      });
      require(all.world.count<Health>() == half.size(), "some were not added");
      return adding + timed([&] {
               for (const Entity entity : half) target.template remove<Health>(entity);
               all.world.sync();
             });
    };
    const Seconds time = deferred ? time_with(all.world.commands()) : time_with(all.world);
    require(all.world.count<Health>() == 0, "some were not removed");
    return time;
  });
}

Seconds destroy_half() {
  Population all;
  return median(ecs_samples, [&] {
    start_again(all);
    const std::vector<Entity> half = random_choice(all.entities, million / 2, true);
    const Seconds time = timed([&] {
      for (const Entity entity : half) all.world.destroy(entity);
    });
    all.expect(million / 2);
    return time;
  });
}

Seconds build_index(std::uint32_t workers) {
  Population all(million, workers);
  all.world.run([](Entity self, Position& p) { p.value.y = std::floor(static_cast<float>(self.index) / 16384); });
  return median(5, [&] {
    const auto index = all.world.add_index<Position>("by position");
    return timed([&] { require(index.find(position_of(7)).size() == 16, "a bucket is wrong"); });
  });
}

}  // namespace

void add_ecs_cases() {
  add_case("plain/iterate_1M", iterate_arrays);
  add_case("ecs/iterate_1M", [] { return iterate_world(million, 0); });
  add_case("ecs/spawn_1M", [] { return spawn_entities(million, false); });
  add_case("ecs/spawn_bulk_1M", [] { return spawn_entities(million, true); });
  add_case("ecs/get_random_1M", get_at_random);
  add_case("ecs/add_remove_1M", [] { return add_and_remove(false); });
  add_case("ecs/add_remove_by_commands_1M", [] { return add_and_remove(true); });
  add_case("ecs/destroy_1M", destroy_half);
  add_case("ecs/index_build_1M", [] { return build_index(0); });
  add_case("ecs/index_build_1M_8_workers", [] { return build_index(8); });
  add_case("ecs/iterate_10M", [] { return iterate_world(10 * million, 0); });
  add_case("ecs/iterate_10M_8_workers", [] { return iterate_world(10 * million, 8); });
  add_case("ecs/spawn_10M", [] { return spawn_entities(10 * million, false); });
  add_case("ecs/spawn_bulk_10M", [] { return spawn_entities(10 * million, true); });
}

}  // namespace throng::bench
