#include <cmath>
#include <memory>

#include "throng/ecs/world.hpp"

#include "ecs_workload.hpp"
#include "harness.hpp"
#include "motion.kernels.hpp"

namespace throng::bench {

THRONG_FIELDS(Health, value);

namespace {

/// Not a constant, so that neither loop is compiled for one value.
float time_step() {
  volatile float step = 0.5f;
  return step;
}

/// What the GPU has to do with a world's two columns when a sample starts.
struct Mirroring {
  const Setup* setup = nullptr;  ///< Null for a world with no context.
  /// Kernels have just written both. Otherwise one has just used both, and what it wrote has been read back.
  bool ahead = false;
};

/// A world that has held `count` entities.
struct Population {
  explicit Population(std::uint32_t count = million, std::uint32_t workers = 0, Mirroring mirroring = {})
      : gpu(mirroring.setup != nullptr ? std::make_unique<Context>(mirroring.setup->context) : nullptr),
        world(gpu ? World(*gpu, {.executor = make_executor(workers)}) : World({.executor = make_executor(workers)})),
        entities(count),
        ahead(mirroring.ahead) {
    spawn_one_by_one();
  }

  /// Moves every entity one step on the GPU, if there is one.
  void step_on_gpu() {
    if (!gpu) return;
    world.run(motion::kernels::integrate, on_gpu, 1.0f);
    if (ahead) {
      world.run(motion::kernels::brake, on_gpu, 1.0f);
    } else {
      world.each([](const Position& /*fetched*/) {});
    }
    gpu->wait();
  }

  /// Checks that the GPU has followed a sample's changes, by one more step, which makes `steps`.
  void expect_on_gpu(float steps) {
    if (!gpu) return;
    step_on_gpu();
    bool right = true;
    for (std::uint32_t number = 0; number < entities.size(); ++number) {
      const glm::vec3 expected = position_of(number).value + common_velocity.value * steps;
      right = right && (!world.contains(entities[number]) || world.get<Position>(entities[number]).value == expected);
    }
    require(right, "a position is wrong");
  }

  void spawn_one_by_one() {
    std::uint32_t number = 0;
    for (Entity& entity : entities) entity = world.spawn(position_of(number++), common_velocity);
  }

  void expect(std::size_t count) const { require(world.count<Position, Velocity>() == count, "the count is wrong"); }

  std::unique_ptr<Context> gpu;
  World world;
  std::vector<Entity> entities;
  bool ahead;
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

Seconds spawn_entities(std::uint32_t count, bool bulk, Mirroring mirroring = {}) {
  Population all(count, 0, mirroring);
  all.step_on_gpu();
  return median(count > million ? 5 : ecs_samples, [&] {
    all.world.destroy_all();
    const Seconds time =
        timed([&] { bulk ? all.world.spawn_many(count, position_of(1), common_velocity) : all.spawn_one_by_one(); });
    all.expect(count);
    all.expect_on_gpu(1);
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
  all.step_on_gpu();
}

Seconds add_and_remove(bool deferred, Mirroring mirroring = {}) {
  Population all(million, 0, mirroring);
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
    all.expect_on_gpu(2);
    return time;
  });
}

Seconds destroy_half(Mirroring mirroring = {}) {
  Population all(million, 0, mirroring);
  return median(ecs_samples, [&] {
    start_again(all);
    const std::vector<Entity> half = random_choice(all.entities, million / 2, true);
    const Seconds time = timed([&] {
      for (const Entity entity : half) all.world.destroy(entity);
    });
    all.expect(million / 2);
    all.expect_on_gpu(2);
    return time;
  });
}

/// A step in which a random fifth are destroyed, and each spawns an heir with its values.
Seconds turn_over(Mirroring mirroring = {}) {
  Population all(million, 0, mirroring);
  std::uint64_t steps = 0;
  const auto dies = [&steps](Entity entity) {
    return (entity.index + steps * million) * 0x9E3779B97F4A7C15 >> 32 < UINT32_MAX / 5;
  };
  all.world.add_system("turn over", [dies](Entity self, const Position& p, const Velocity& v, Commands commands) {
    if (!dies(self)) return;
    commands.destroy(self);
    commands.spawn(p, v);
  });
  return median(ecs_samples, [&] {
    ++steps;
    all.step_on_gpu();
    all.entities = all.world.select<Position>();
    const auto sum = [&] {
      double total = 0;
      all.world.each([&](const Position& p) { total += static_cast<double>(p.value.x); });
      return total;
    };
    const double before = sum();
    const Seconds time = timed([&] { all.world.step(); });
    all.expect(million);
    require(std::ranges::all_of(all.entities, [&](Entity one) { return all.world.contains(one) != dies(one); }),
            "the wrong ones died");
    require(sum() == before, "an heir's position is wrong");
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

void add_ecs_cases(const Setup& setup) {
  add_case("plain/iterate_1M", iterate_arrays);
  add_case("ecs/iterate_1M", [] { return iterate_world(million, 0); });
  add_case("ecs/spawn_1M", [] { return spawn_entities(million, false); });
  add_case("ecs/spawn_bulk_1M", [] { return spawn_entities(million, true); });
  add_case("ecs/get_random_1M", get_at_random);
  add_case("ecs/add_remove_1M", [] { return add_and_remove(false); });
  add_case("ecs/add_remove_by_commands_1M", [] { return add_and_remove(true); });
  add_case("ecs/destroy_1M", [] { return destroy_half(); });
  add_case("ecs/turnover_by_commands_1M", [] { return turn_over(); });
  add_case("ecs/index_build_1M", [] { return build_index(0); });
  add_case("ecs/index_build_1M_8_workers", [] { return build_index(8); });
  add_case("ecs/iterate_10M", [] { return iterate_world(10 * million, 0); });
  add_case("ecs/iterate_10M_8_workers", [] { return iterate_world(10 * million, 8); });
  add_case("ecs/spawn_10M", [] { return spawn_entities(10 * million, false); });
  add_case("ecs/spawn_bulk_10M", [] { return spawn_entities(10 * million, true); });
  if (!setup.has_device) return;
  add_case("ecs/mirrored_spawn_1M", [=] { return spawn_entities(million, false, {&setup}); });
  add_case("ecs/mirrored_turnover_by_commands_1M", [=] { return turn_over({&setup}); });
  for (const bool ahead : {false, true}) {
    const std::string prefix = ahead ? "ecs/ahead_" : "ecs/mirrored_";
    add_case(prefix + "destroy_1M", [=] { return destroy_half({&setup, ahead}); });
    add_case(prefix + "add_remove_1M", [=] { return add_and_remove(false, {&setup, ahead}); });
    add_case(prefix + "add_remove_by_commands_1M", [=] { return add_and_remove(true, {&setup, ahead}); });
  }
}

}  // namespace throng::bench
